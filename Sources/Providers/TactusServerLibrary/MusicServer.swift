import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// A music server that the owner has added. It holds no secret, so it is part of a backup.
package struct MusicServer: Codable, Equatable, Sendable {
    package enum Kind: Codable, Equatable, Sendable {
        case subsonic(user: String)
        /// A DLNA server, with its unique device name.
        case dlna(deviceID: String)
    }

    package static let document = UserStore.Document<[MusicServer]>("servers", empty: [])
    static let maxNameLength = 40
    /// The values of the setting `library.source` that name no server.
    private static let reservedNames = ["all", "local"]

    /// The name, which is a component of the virtual paths of the server's music.
    package let name: String
    /// The base URL of a Subsonic server, or the URL of a DLNA server's description.
    package var url: String
    package let kind: Kind

    package var user: String? { if case .subsonic(let user) = kind { user } else { nil } }

    /// The root of the server's music. Its volume stays the same when a DLNA server's address changes.
    package var root: LibraryRoot {
        let identity =
            switch kind {
            case .subsonic(let user): [name, url, user]
            case .dlna(let deviceID): [name, deviceID]
            }
        return LibraryRoot(server: name, volume: "server-" + identity.joined(separator: "\n").sha256.prefix(16))
    }

    /// Whether `name` can be one component of a path, and a value of `library.source`.
    static func isValidName(_ name: String) -> Bool {
        (1...maxNameLength).contains(name.unicodeScalars.count) && name == name.printable.trimmed
            && !name.utf8.contains(UInt8(ascii: "/")) && name.utf8.first != UInt8(ascii: ".")
            && !reservedNames.contains(name.lowercased())
    }

    /// Returns the URL that the user means by `address`, which may lack its scheme.
    package static func parseURL(_ address: String) throws(TactusError) -> String {
        let text = address.trimmed
        let scheme = text.contains("://") ? text.cut(at: ":").head.lowercased() : nil
        let url = scheme.map { $0 + text.dropFirst($0.count) } ?? "http://" + text
        guard ["http", "https"].contains(scheme ?? "http"), URI.getHost(of: url)?.isEmpty == false,
            !url.contains(where: \.isWhitespace)
        else { throw .usage(translatable("a server's address looks like http://nas:4533")) }
        guard !url.dropFirst("https://".count).prefix(while: { $0 != "/" }).contains("@") else {
            throw .usage(translatable("the address must not contain a user name or a password"))
        }
        return url
    }

    /// Returns the base URL for `address`, which may have been copied from the server's web page or its API.
    static func parseSubsonicURL(_ address: String) throws(TactusError) -> String {
        var url = try parseURL(address).prefix { $0 != "?" && $0 != "#" }
        for suffix in ["/", "/rest", "/app"] where url.hasSuffix(suffix) && url.count > "https://".count + suffix.count
        {
            url = url.dropLast(suffix.count)
        }
        return String(url)
    }
}
