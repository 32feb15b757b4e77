import TactusCore

/// The scheduler of unattended updates. While the device is not in use, it checks `update.url` about once a day,
/// installs a newer bundle, and restarts. It exists only while `update.automatic` is on.
@MainActor
package final class AutomaticUpdater {
    private static let pollInterval = Duration.seconds(600)
    private static let checkInterval = Duration.seconds(20 * 3600)
    private static let retryInterval = Duration.seconds(3600)
    /// The number of trial boots of one release. The first may have failed only because the power was cut.
    private static let maxAttemptCount = 2

    private let task = TaskSlot()

    /// - Parameter isMaintenanceTime: Returns whether a restart would disturb nobody.
    package init(updater: Updater, clock: any Scheduler, isMaintenanceTime: @escaping @MainActor () -> Bool) {
        task.start {
            var nextCheckTime = clock.now
            while true {
                try await clock.sleep(for: Self.pollInterval)
                guard isMaintenanceTime(), updater.status.isCommitted else { continue }
                do {
                    // A candidate that was never installed must not stop later updates.
                    if [.idle, .available].contains(updater.status.phase), clock.now >= nextCheckTime {
                        nextCheckTime = clock.now + Self.checkInterval
                        try await Self.installNewerRelease(with: updater)
                    }
                    try Task.checkCancellation()
                    if updater.status.phase == .restartRequired, isMaintenanceTime() { try await updater.restart() }
                } catch let error where !(error is CancellationError) {
                    Log.warning("cannot update automatically: \(error)")
                    nextCheckTime = clock.now + Self.retryInterval
                } catch {
                    try Task.checkCancellation()
                }
            }
        }
    }

    private static func installNewerRelease(with updater: Updater) async throws {
        try await updater.checkURL(skipsRefusedBundle: !isEligible(updater.record))
        try Task.checkCancellation()
        guard updater.status.phase == .available else { return }
        guard isEligible(updater.record) else { return updater.cancel() }
        try await updater.updateRecord { $0.automaticAttemptCount += 1 }
        try await updater.install()
    }

    /// Returns whether the last download may be installed: it was not refused or rolled back, nor tried too often.
    private static func isEligible(_ record: UpdateRecord) -> Bool {
        guard let release = record.download?.release else { return false }
        return release != record.rejectedRelease && record.automaticAttemptCount < maxAttemptCount
    }
}
