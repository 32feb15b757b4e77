import TactusCore
import TactusUI

/// A speech synthesizer that records its utterances.
@MainActor package final class RecordingSynthesizer: SpeechSynthesizer {
    package private(set) var utterances: [String] = []
    package private(set) var interruptedUtterances: [String] = []
    package private(set) var lastLanguage: String?
    /// The time that each utterance takes on `clock`.
    package var duration = Duration.zero
    /// The error that each utterance throws.
    package var error: (any Error)?

    private let clock: any Scheduler

    package init(clock: any Scheduler) { self.clock = clock }

    package func speak(_ text: String, language: String) async throws {
        if let error { throw error }
        utterances.append(text)
        lastLanguage = language
        defer { if Task.isCancelled { interruptedUtterances.append(text) } }
        if duration > .zero { try await clock.sleep(for: duration) }
    }
}
