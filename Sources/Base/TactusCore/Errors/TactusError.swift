/// The type-erased, `Codable` form of any error, which keeps its code and messages across process boundaries.
package struct TactusError: UserFacingError, Hashable, Codable {
    package let code: ErrorCode
    package let message: Message
    package let terminalAdvice: String?
    package let screenAdvice: Message?
    /// The screen's message, where it differs from `message`.
    private let plainMessage: Message?

    /// - Parameter advice: The value of `terminalAdvice`. The default is that of an error interpolated in `message`.
    package init(
        _ message: Message, code: ErrorCode = .failed, screenMessage: Message? = nil, advice: String? = nil,
        screenAdvice: Message? = nil
    ) {
        self.code = code
        self.message = message
        self.screenAdvice = screenAdvice
        plainMessage = screenMessage == message ? nil : screenMessage
        terminalAdvice = advice ?? message.nestedAdvice
    }

    package init(_ error: any Error) {
        if let error = error as? any UserFacingError {
            self.init(
                error.message, code: error.code, screenMessage: error.screenMessage, advice: error.terminalAdvice,
                screenAdvice: error.screenAdvice)
        } else if error is CancellationError {
            self.init("the request was cancelled", code: .cancelled)
        } else {
            self.init(Message(verbatim: String(describing: error)))
        }
    }

    package var screenMessage: Message { plainMessage ?? message }

    /// Returns the error for an invalid command, option or argument.
    package static func usage(_ message: Message) -> TactusError { TactusError(message, code: .usage) }
}

/// Throws an error with the code `unsupported` unless `version`, which was read from `file`, is in `supported`.
package func checkFormatVersion(_ version: Int, supported: ClosedRange<Int>, of file: Path) throws(TactusError) {
    guard !supported.contains(version) else { return }
    throw TactusError(
        "\(file) has format version \(version), and this version of Tactus reads up to \(supported.upperBound)",
        code: .unsupported)
}

extension Result {
    /// The error of a failure, or nil for a success.
    package var error: Failure? { if case .failure(let error) = self { error } else { nil } }
}
