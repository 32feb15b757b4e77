/// Text in the form of a translation key and its arguments, so that it can be translated after it crosses a process
/// boundary.
///
/// The literal `"cannot play \(path): \(error)"` has the key `cannot play %s: %s`. An interpolated message or error is
/// translated too. Any other value is shown verbatim, with the credentials of URLs redacted.
package struct Message: Hashable, Codable, Sendable, CustomStringConvertible, ExpressibleByStringInterpolation {
    package struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var segments = [""]
        fileprivate var arguments: [Message] = []
        fileprivate var nestedAdvice: String?

        package init(literalCapacity: Int, interpolationCount: Int) {}

        package mutating func appendLiteral(_ literal: String) { segments[segments.count - 1] += literal }

        package mutating func appendInterpolation(_ message: Message) {
            arguments.append(message)
            segments.append("")
        }

        package mutating func appendInterpolation(_ text: String) { appendInterpolation(Message(verbatim: text)) }
        package mutating func appendInterpolation(_ path: Path) { appendInterpolation("\(path)" as String) }
        package mutating func appendInterpolation(_ number: Int) { appendInterpolation(String(number)) }

        @_disfavoredOverload
        package mutating func appendInterpolation(_ value: Any) {
            guard let error = value as? any UserFacingError else {
                return appendInterpolation(String(describing: value))
            }
            nestedAdvice = error.terminalAdvice
            appendInterpolation(error.message)
        }
    }

    /// The fixed text before, between and after the arguments.
    private let segments: [String]
    package let arguments: [Message]
    /// Whether the text is data, such as a file name, and so has no key.
    private let isVerbatim: Bool
    /// The `terminalAdvice` of an interpolated error, which an error with this message inherits.
    private(set) var nestedAdvice: String?

    package init(stringInterpolation: StringInterpolation) {
        segments = stringInterpolation.segments
        arguments = stringInterpolation.arguments
        nestedAdvice = stringInterpolation.nestedAdvice
        isVerbatim = false
    }

    package init(stringLiteral text: String) { self.init(key: text) }

    /// Makes a message with no arguments from a key that is not a literal, such as the result of `strerror`.
    package init(key: String) {
        segments = [key]
        arguments = []
        isVerbatim = false
    }

    /// Makes a message that is never translated.
    package init(verbatim text: String) {
        segments = [text.redactingURLs]
        arguments = []
        isVerbatim = true
    }

    /// The English text with `%s` for each argument, or nil for verbatim text.
    package var key: String? { isVerbatim ? nil : segments.joined(separator: "%s") }

    /// The English text.
    package var description: String { joined(with: arguments.map(\.description)) }

    /// Returns the English text with `argumentTexts` in place of the arguments.
    package func joined(with argumentTexts: [String]) -> String {
        zip(argumentTexts, segments.dropFirst()).reduce(segments.first ?? "") { $0 + $1.0 + $1.1 }
    }
}

/// Marks a literal for `Scripts/update-languages`, which collects its key for translation.
package func translatable(_ message: Message) -> Message { message }
