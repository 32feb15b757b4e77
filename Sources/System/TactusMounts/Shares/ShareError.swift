import TactusCore

/// The reason why a share is unavailable.
package struct ShareError: UserFacingError, Codable, Equatable, Sendable {
    package enum Kind: String, Codable, Sendable {
        case unreachable
        case unresolvedHost
        case loginRejected
        case accountDisabled
        case passwordExpired
        case notFound
        case notExported
        case unsupportedVersion
        case unreadable
    }

    /// Substrings of the messages of mount.cifs and mount.nfs. Any other message means `unreachable`.
    private static let kindsByMessage: KeyValuePairs<String, Kind> = [
        "could not resolve address": .unresolvedHost,
        "Failed to resolve server": .unresolvedHost,
        "error(13)": .loginRejected,
        "error(127)": .passwordExpired,
        "error(128)": .accountDisabled,
        "No such file or directory": .notFound,
        "access denied": .notExported,
        "Operation not permitted": .notExported,
        // mount.cifs reports EHOSTDOWN when the server closes the connection during dialect negotiation.
        "error(112)": .unsupportedVersion,
        "not supported": .unsupportedVersion,
    ]

    package let kind: Kind
    /// The mount helper's message, in English. It may be empty.
    package let detail: String

    package init(_ kind: Kind, detail: String = "") {
        self.kind = kind
        self.detail = detail
    }

    /// Classifies `mountOutput`, which contains the standard error of `mount`.
    init(mountOutput: String) {
        let messages = mountOutput.split(separator: "\n").compactMap { (line: Substring) -> String? in
            guard let range = line.firstRange(of: "mount error") ?? line.firstRange(of: "mount.nfs") else { return nil }
            return String(line.suffix(from: range.lowerBound))
        }
        let message = (messages.last ?? "").printable
        self.init(Self.kindsByMessage.first { message.contains($0.key) }?.value ?? .unreachable, detail: message)
    }

    /// Whether the server rejected the login. A server counts these failures towards an account lockout.
    package var isAuthenticationFailure: Bool { [.loginRejected, .accountDisabled, .passwordExpired].contains(kind) }

    /// Whether the error may clear without user action, as when the server is only switched off.
    package var isTransient: Bool { kind == .unreachable || kind == .unresolvedHost }

    package var message: Message {
        switch kind {
        case .unreachable: translatable("the server does not answer")
        case .unresolvedHost: translatable("the server’s name was not found")
        case .loginRejected: translatable("the user name or password was refused")
        case .accountDisabled: translatable("the account is disabled on the server")
        case .passwordExpired: translatable("the password has expired")
        case .notFound: translatable("the server has no such folder")
        case .notExported: translatable("the server does not allow access from this address")
        case .unsupportedVersion: translatable("the server needs SMB 2.1, NFS 3 or later switched on")
        case .unreadable: translatable("the folder is not readable")
        }
    }

    package var terminalAdvice: String? { screenAdvice?.description }

    package var screenAdvice: Message? {
        switch kind {
        case .unresolvedHost: translatable("Try its IP address")
        case .unreadable: translatable("Check the server’s user mapping")
        default: nil
        }
    }
}
