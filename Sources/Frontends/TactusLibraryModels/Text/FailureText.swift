import TactusCore
import TactusLocalization

/// The description of an error for a user: what happened, and what to do about it.
package struct FailureText: Equatable {
    package let title: String
    /// The error's own advice, or else the usual remedy for its code. Nil if the user can do nothing.
    package let advice: String?

    package init(_ error: any Error) {
        let error = TactusError(error)
        title = TactusError(error.screenMessage).screenText
        advice = (error.screenAdvice ?? Self.getDefaultAdvice(for: error.code))?.localized
    }

    private static func getDefaultAdvice(for code: ErrorCode) -> Message? {
        switch code {
        case .unavailable, .timedOut: translatable("Check the connection, and try again")
        case .failed: translatable("Try again")
        default: nil
        }
    }
}
