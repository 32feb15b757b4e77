/// The identity of an error, which callers test instead of its text. A module adds its own codes in an extension.
package struct ErrorCode: RawRepresentable, Hashable, Codable, Sendable {
    package let rawValue: String

    package init(rawValue: String) { self.rawValue = rawValue }
    package init(_ rawValue: String) { self.rawValue = rawValue }

    /// An error that no caller needs to distinguish.
    package static let failed = ErrorCode("failed")
    /// An invalid command, option or argument.
    package static let usage = ErrorCode("usage")
    package static let kioskNotRunning = ErrorCode("kiosk_not_running")
    package static let notFound = ErrorCode("not_found")
    package static let alreadyExists = ErrorCode("already_exists")
    package static let permissionDenied = ErrorCode("permission_denied")
    /// A device, drive or server is absent, so a later attempt may succeed.
    package static let unavailable = ErrorCode("unavailable")
    package static let timedOut = ErrorCode("timed_out")
    package static let cancelled = ErrorCode("cancelled")
    package static let limitExceeded = ErrorCode("limit_exceeded")
    package static let invalidData = ErrorCode("invalid_data")
    package static let unsupported = ErrorCode("unsupported")

    /// The exit status of a command that fails with this code.
    package var exitStatus: Int32 {
        switch self {
        case .usage: 2
        case .kioskNotRunning: 3
        default: 1
        }
    }
}
