/// An error with a code, a technical message for logs and terminals, and a non-technical one for the screen.
///
/// The screen has no terminal, so the name of a command, a flag or a setting belongs in `terminalAdvice`.
package protocol UserFacingError: Error, CustomStringConvertible {
    var code: ErrorCode { get }
    /// The cause, with the values involved.
    var message: Message { get }
    /// The non-technical cause, for the screen. The default is `message`.
    var screenMessage: Message { get }
    /// The remedy that is shown in a terminal, such as a command to run.
    var terminalAdvice: String? { get }
    /// The remedy that is shown on the touchscreen.
    var screenAdvice: Message? { get }
}

extension UserFacingError {
    package var code: ErrorCode { .failed }
    package var screenMessage: Message { message }
    package var terminalAdvice: String? { message.nestedAdvice }
    package var screenAdvice: Message? { nil }

    /// The English message and advice, for a terminal, a log or a protocol.
    package var description: String {
        let text = message.description
        return terminalAdvice.map { text + (text.hasSuffix(".") ? " " : ". ") + $0 } ?? text
    }
}
