import TactusCore
import TactusMedia
import TactusText

/// The address and the credentials of a music server, from which requests are made. It must never be logged.
package enum ServerEndpoint: Codable, Equatable, Sendable {
    case subsonic(SubsonicAccount)
    /// A DLNA server, with the URL of its device description and its unique device name.
    case dlna(url: String, deviceID: String)

    /// The owner chose the server, so its links may lead to the local network if it is there itself.
    package static let scope = NetworkScope.ofFirstHost

    /// Returns the input from which the original file of `track` is played.
    package func makeSource(for track: ServerTrackIDs) -> PlaybackSource {
        let url = makeURL(for: track.resource, method: "stream", parameters: [("format", "raw")])
        return .remoteFile(url, scope: Self.scope)
    }

    package func makeCover(for track: ServerTrackIDs) -> CoverArt? {
        track.cover.map { .url(makeURL(for: $0, method: "getCoverArt"), headers: [:], scope: Self.scope) }
    }

    /// Returns the URL of `id`. `method` and `parameters` apply only to a Subsonic server.
    private func makeURL(for id: String, method: String, parameters: [(String, String)] = []) -> Path {
        switch self {
        case .subsonic(let account): Path(account.makeURL(method, [("id", id)] + parameters))
        case .dlna(let url, _): Path(URI.resolve(id, relativeTo: url) ?? "")
        }
    }
}

/// The values by which a server identifies a track, its cover and its album.
package struct ServerTrackIDs: Codable, Equatable, Sendable {
    /// The song's id on a Subsonic server. On a DLNA server it is a URL without its origin, which may change.
    package let resource: String
    /// The cover, in the same form as `resource`.
    package let cover: String?
    /// The album's id on a Subsonic server.
    package let album: String?

    package init(resource: String, cover: String?, album: String?) {
        self.resource = resource
        self.cover = cover
        self.album = album
    }
}
