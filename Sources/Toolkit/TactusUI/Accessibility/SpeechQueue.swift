import TactusCore

/// The utterances of a screen reader. A response to input interrupts speech, and an unprompted utterance waits for it.
@MainActor
final class SpeechQueue {
    /// The origin of an unprompted utterance. Only the latest one of each origin waits, so the queue is bounded.
    enum Origin { case announcement, alert, screen }

    /// Emits when the last utterance has ended or been stopped.
    let completions = Signal<Void>()
    private(set) var isSpeaking = false
    /// The most recent utterance.
    private(set) var lastText: String?

    private let synthesizer: any SpeechSynthesizer
    private let getLanguage: () -> String
    private let task = TaskSlot()
    private var pendingUtterances: [(text: String, origin: Origin)] = []

    init(synthesizer: any SpeechSynthesizer, getLanguage: @escaping () -> String) {
        self.synthesizer = synthesizer
        self.getLanguage = getLanguage
    }

    /// Discards the current and pending utterances, and speaks `text`.
    func interrupt(with text: String) {
        pendingUtterances = []
        start(text)
    }

    /// Speaks `text` after the current utterance.
    func enqueue(_ text: String, origin: Origin) {
        guard !text.isEmpty else { return }
        guard isSpeaking else { return start(text) }
        pendingUtterances.removeAll { $0.origin == origin }
        if text != lastText { pendingUtterances.append((text, origin)) }
    }

    func stop() {
        task.cancel()
        pendingUtterances = []
        advance()
    }

    private func start(_ text: String) {
        isSpeaking = true
        lastText = text
        task.start { [weak self, synthesizer, language = getLanguage()] in
            defer { if !Task.isCancelled { self?.advance() } }
            try await synthesizer.speak(text, language: language)
        }
    }

    private func advance() {
        guard pendingUtterances.isEmpty else { return start(pendingUtterances.removeFirst().text) }
        isSpeaking = false
        completions.emit()
    }
}
