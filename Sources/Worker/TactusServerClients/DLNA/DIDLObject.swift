import TactusCore
import TactusMedia
import TactusServerProtocol
import TactusText
import TactusXML

/// An item or a container in DIDL-Lite, the format in which a DLNA server lists its content.
struct DIDLObject {
    static let audioClass = "object.item.audioItem"

    private let element: XMLElement

    /// Parses the `Result` argument of a `Browse` or a `Search`.
    static func parseAll(in result: String?) throws -> [DIDLObject] {
        guard let result else { return [] }
        var options = XMLParser.Options()
        options.prefixes = [
            "purl.org/dc/elements/1.1/": "dc", "urn:schemas-upnp-org:metadata-1-0/upnp/": "upnp",
        ]
        guard let root = try? XMLParser.parse(Array(result.utf8), options: options) else {
            throw TactusError.invalidServerReply
        }
        return root.children.filter { $0.name == "item" || $0.name == "container" }.map { DIDLObject(element: $0) }
    }

    var id: String { element.attributes["id"] ?? "" }
    var title: String? { element.findText("dc:title") }

    var mayContainMusic: Bool {
        element.name == "container" && !hasClass("object.container.album.photoAlbum")
            && !hasClass("object.container.genre.movieGenre")
    }

    /// Whether the object's class is `name`, or is derived from it.
    func hasClass(_ name: String) -> Bool { element.findText("upnp:class")?.hasPrefix(name) == true }

    /// Returns the track, or nil unless the object is a recording that the server at `serverURL` offers over HTTP.
    func makeTrack(serverURL: String) -> ListedTrack? {
        guard hasClass(Self.audioClass), !hasClass(Self.audioClass + ".audioBroadcast"),
            let original = findOriginalResource(), let url = original.text,
            let resource = Self.makeReference(to: url, serverURL: serverURL)
        else { return nil }
        let artists = element.children(named: "upnp:artist")
        let albumArtist = artists.first { $0.attributes["role"] == "AlbumArtist" }?.text
        let performer = artists.first { [nil, "Performer"].contains($0.attributes["role"]) }?.text
        let creator = element.findText("dc:creator")
        var track = Track(
            path: Path("." + Path(url.cut(at: "?").head).fileExtension), title: title, artist: creator ?? performer,
            album: element.findText("upnp:album"),
            duration: original.getAttribute("duration").flatMap { Timestamp.parseSeconds($0.utf8) })
        // minidlna has the track's artist in `dc:creator`, and the album's in `upnp:artist`.
        track.albumArtist = albumArtist ?? element.findText("upnp:albumArtist") ?? performer
        track.genre = element.findText("upnp:genre")
        track.date = element.findText("dc:date")?.year.map { String($0) }
        track.number = element.findText("upnp:originalTrackNumber").flatMap { Int($0) }
        track.disc = element.findText("upnp:originalDiscNumber").flatMap { Int($0) }
        track[.composer] =
            (artists + element.children(named: "upnp:author")).first { $0.attributes["role"] == "Composer" }?.text
        let cover = element.findText("upnp:albumArtURI").flatMap { Self.makeReference(to: $0, serverURL: serverURL) }
        return ListedTrack(ids: ServerTrackIDs(resource: resource, cover: cover, album: nil), track: track)
    }

    /// Returns the first HTTP resource that is not marked as transcoded, or else the first that is.
    private func findOriginalResource() -> XMLElement? {
        let resources = element.children(named: "res").filter { resource in
            let info = resource.attributes["protocolInfo"] ?? ""
            return info.hasPrefix("http-get:") && !info.contains(":image/")
        }
        return resources.first { $0.attributes["protocolInfo"]?.contains("DLNA.ORG_CI=1") == false } ?? resources.first
    }

    /// Returns `url` relative to the origin of `serverURL`, or whole if only its port differs. Returns nil for a URL
    /// on another host, or one that is not HTTP.
    private static func makeReference(to url: String, serverURL: String) -> String? {
        guard url.utf8.count <= 2000, let absolute = URI.resolve(url, relativeTo: serverURL),
            absolute.hasPrefix("http://") || absolute.hasPrefix("https://"),
            URI.getHost(of: absolute) == URI.getHost(of: serverURL)
        else { return nil }
        guard let origin = URI.resolve("/", relativeTo: serverURL), absolute.hasPrefix(origin) else { return absolute }
        let path = "/" + absolute.dropFirst(origin.count)
        // A reference that starts with two slashes would name a host.
        return path.hasPrefix("//") ? absolute : path
    }
}
