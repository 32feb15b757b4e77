/// A text-to-speech engine for a ``ScreenReader``.
@MainActor
public protocol SpeechSynthesizer: AnyObject {
    /// Speaks plain `text`, and returns when it has been spoken. Cancelling the task must stop the speech.
    ///
    /// - Parameter language: A language code such as `en` or `de`.
    func speak(_ text: String, language: String) async throws
}
