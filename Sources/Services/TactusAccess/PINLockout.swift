import TactusCore
import TactusUserData

/// The rate limiter for PIN attempts. The failure count is persisted, so that a restart does not reset it.
@MainActor package final class PINLockout {
    private nonisolated static let document = UserStore.Document("wrong-pins", empty: 0)
    private static let maxFailureCount = 5
    private static let lockDuration = Duration.seconds(60)

    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private var failureCount: Int
    /// The time of the last attempt. Start-up counts as one, since the length of a power cut is unknown.
    private var lastAttemptTime: Duration

    package init(documents: DocumentCache, scheduler: any Scheduler) {
        self.documents = documents
        self.scheduler = scheduler
        failureCount = documents.load(Self.document).clamped(to: 0...Self.maxFailureCount)
        lastAttemptTime = scheduler.now
    }

    /// Decodes the stored count, so that `store.files.faults` lists a damaged file. Blocks.
    package nonisolated static func checkFiles(in store: UserStore) { store.check(document) }

    /// Whether `maxFailureCount` is reached and `lockDuration` has not elapsed since the last attempt.
    package var isLocked: Bool {
        failureCount >= Self.maxFailureCount && scheduler.now < lastAttemptTime + Self.lockDuration
    }

    package func recordAttempt(isCorrect: Bool) {
        let newCount = isCorrect ? 0 : min(failureCount + 1, Self.maxFailureCount)
        if newCount != failureCount { documents.save(newCount, as: Self.document) }
        failureCount = newCount
        lastAttemptTime = scheduler.now
    }
}
