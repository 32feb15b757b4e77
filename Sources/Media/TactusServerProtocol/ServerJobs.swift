import TactusCore
import TactusWorkerProtocol

extension ErrorCode {
    /// The server accepts only the password itself, which would cross the network unencrypted.
    package static let plainPasswordRequired = ErrorCode("plain_password_required")
}

/// The job that checks a password, and replies with the credential that the Subsonic server accepts.
package struct SignIn: NetworkJob {
    package typealias Reply = SubsonicAccount.Credential

    package let url: String
    package let user: String
    package let password: String
    /// Whether the password may be sent to another host over HTTP, if the server has no token authentication.
    package let allowsPlainPassword: Bool

    package init(url: String, user: String, password: String, allowsPlainPassword: Bool) {
        self.url = url
        self.user = user
        self.password = password
        self.allowsPlainPassword = allowsPlainPassword
    }
}

/// An event on the device that a Subsonic server is told of.
package enum ServerReport: Codable, Equatable, Sendable {
    case starSong(id: String, isStarred: Bool)
    case starAlbum(id: String, isStarred: Bool)
    /// A play that started at `seconds` after 1970.
    case scrobble(id: String, seconds: Int)
}

/// The job that sends one `ServerReport`. Its reply is false if the server rejects the report, so that a retry is
/// useless.
package struct SendReport: NetworkJob {
    package typealias Reply = Bool

    package let report: ServerReport
    package let account: SubsonicAccount

    package init(_ report: ServerReport, to account: SubsonicAccount) {
        self.report = report
        self.account = account
    }
}

/// The identity of a DLNA media server, from its device description.
package struct DLNADevice: Codable, Equatable, Sendable {
    package let name: String
    /// The URL of the description, which changes with the server's address.
    package let url: String
    /// The unique device name.
    package let id: String

    package init(name: String, url: String, id: String) {
        self.name = name
        self.url = url
        self.id = id
    }
}

/// The job that finds the DLNA servers on the local network with an SSDP search.
package struct DiscoverDLNAServers: NetworkJob {
    package typealias Reply = [DLNADevice]

    package init() {}
}

/// The job that reads the device description at `url`.
package struct DescribeDLNAServer: NetworkJob {
    package typealias Reply = DLNADevice

    package let url: String

    package init(url: String) { self.url = url }
}
