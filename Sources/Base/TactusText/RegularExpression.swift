import CGLib
import Glibc
import TactusCore

/// A Perl-compatible regular expression with time limits, for untrusted patterns. It is not thread-safe.
package final class RegularExpression {
    /// PCRE's match limit, which applies at each start position in the subject.
    private static let maxMatchSteps = 20_000
    private static let maxSubjectLength = 4096

    package let text: String
    private let regex: OpaquePointer
    private var remainingTime: Duration

    /// - Parameter budget: The total time that all calls of `matches` may take.
    package init(_ text: String, ignoresCase: Bool, budget: Duration) throws(TactusError) {
        // A leading verb could raise `LIMIT_MATCH`.
        let invalidPattern = TactusError("that is not a regular expression", code: .invalidData)
        guard !text.hasPrefix("(*"), !text.utf8.contains(0) else { throw invalidPattern }
        var error: UnsafeMutablePointer<GError>?
        defer { g_clear_error(&error) }
        let flags = GRegexCompileFlags(G_REGEX_DOTALL.rawValue | (ignoresCase ? G_REGEX_CASELESS.rawValue : 0))
        guard let regex = g_regex_new("(*LIMIT_MATCH=\(Self.maxMatchSteps))" + text, flags, GRegexMatchFlags(0), &error)
        else {
            throw invalidPattern
        }
        self.text = text
        self.regex = regex
        remainingTime = budget
    }

    deinit { g_regex_unref(regex) }

    package func matches(_ value: String) throws(TactusError) -> Bool {
        let start = Duration.uptime
        var error: UnsafeMutablePointer<GError>?
        defer { g_clear_error(&error) }
        let subject =
            value.utf8.count > Self.maxSubjectLength
            ? String(value.unicodeScalars.prefix(Self.maxSubjectLength)) : value
        let isMatch = g_regex_match_full(regex, subject, -1, 0, GRegexMatchFlags(0), nil, &error) != 0
        remainingTime -= .uptime - start
        guard error == nil, remainingTime > .zero else {
            throw TactusError("the regular expression takes too long", code: .limitExceeded)
        }
        return isMatch
    }
}
