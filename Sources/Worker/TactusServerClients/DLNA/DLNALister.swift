import TactusCore
import TactusMedia
import TactusServerProtocol
import TactusXML

/// The lister of a DLNA server's music. It searches if the server can, and otherwise browses every container.
final class DLNALister: MusicServerClient {
    private static let pageSize = 500
    private static let maxContainerCount = 500_000
    private static let rootID = "0"
    private static let playlistClass = "object.container.playlistContainer"

    private let client: DLNAClient
    /// The playlists that browsing has found, or nil if the server was not browsed.
    private var browsedPlaylists: [DIDLObject]?

    init(_ client: DLNAClient) { self.client = client }

    var url: String { client.device.url }

    /// Some servers never change their update id, or start it again at each restart, so the date is a part too.
    func fetchTracksVersion() throws -> String? {
        let updateID = (try? client.invoke("GetSystemUpdateID"))?.findText("Id")
        return updateID.map { "\($0) \(client.device.id) \(Int(rounding: WallClock.now) / 86_400)" }
    }

    func fetchPlaylistsVersion() throws -> String? { try fetchTracksVersion() }

    func listTracks(_ consume: ([ListedTrack]) throws -> Void) throws {
        var trackCount = 0
        func add(_ objects: [DIDLObject]) throws {
            let tracks = objects.compactMap { $0.makeTrack(serverURL: url) }
            trackCount += tracks.count
            try consume(tracks)
        }
        // An object with a `refID` is a second listing of a track, as under its artist or its genre.
        let criteria = "upnp:class derivedfrom \"\(DIDLObject.audioClass)\" and @refID exists false"
        // minidlna refuses the first search after it has created its database.
        for _ in 1...2 where trackCount == 0 {
            do { try search(criteria, add) } catch  where trackCount == 0 {
                Log.debug("the DLNA server refuses to search: \(error)")
            }
        }
        if trackCount == 0 { try browseAll(add) }
    }

    func listPlaylists(_ consume: (String, [String]) throws -> Void) throws {
        var playlists = browsedPlaylists ?? []
        if browsedPlaylists == nil {
            do { try search("upnp:class derivedfrom \"\(Self.playlistClass)\"") { playlists += $0 } } catch {
                // Without a search, only `listTracks` finds the playlists.
                try browseAll { _ in }
                playlists = browsedPlaylists ?? []
            }
        }
        for playlist in playlists where playlist.hasClass(Self.playlistClass) {
            var resources: [String] = []
            try browse(playlist.id) { resources += $0.compactMap { $0.makeTrack(serverURL: url)?.ids.resource } }
            if !resources.isEmpty { try consume(playlist.title ?? playlist.id, resources) }
        }
    }

    /// Passes the contents of every container to `consume`, except those of pictures and videos.
    private func browseAll(_ consume: ([DIDLObject]) throws -> Void) throws {
        var playlists: [DIDLObject] = []
        var visitedIDs: Set = [Self.rootID]
        var pending = [(id: Self.rootID, depth: 0)]
        while let (id, depth) = pending.popLast() {
            guard depth <= LibraryLimits.directoryDepth, visitedIDs.count <= Self.maxContainerCount else {
                throw TactusError(
                    "the server has more than the limit of \(Self.maxContainerCount) containers or \(LibraryLimits.directoryDepth) levels",
                    code: .limitExceeded)
            }
            try browse(id) { objects in
                for object in objects where object.mayContainMusic && visitedIDs.insert(object.id).inserted {
                    let isPlaylist = object.hasClass(Self.playlistClass)
                    if isPlaylist { playlists.append(object) }
                    // Playlists are read last, since minidlna numbers their tracks by their index in the playlist.
                    pending.insert((object.id, depth + 1), at: isPlaylist ? 0 : pending.count)
                }
                try consume(objects)
            }
        }
        browsedPlaylists = playlists
    }

    private func browse(_ id: String, _ consume: ([DIDLObject]) throws -> Void) throws {
        try readPages(of: "Browse", [("ObjectID", id), ("BrowseFlag", "BrowseDirectChildren")], consume)
    }

    private func search(_ criteria: String, _ consume: ([DIDLObject]) throws -> Void) throws {
        try readPages(of: "Search", [("ContainerID", Self.rootID), ("SearchCriteria", criteria)], consume)
    }

    /// Invokes `action` for each page. A server may return fewer objects than requested, and a total of 0 if it does
    /// not know the total.
    private func readPages(
        of action: String, _ arguments: [(name: String, value: String)], _ consume: ([DIDLObject]) throws -> Void
    ) throws {
        var index = 0
        var previousIDs: [String] = []
        while index <= LibraryLimits.tracks {
            let paging: [(name: String, value: String)] = [
                ("Filter", "*"), ("StartingIndex", "\(index)"), ("RequestedCount", "\(Self.pageSize)"),
                ("SortCriteria", ""),
            ]
            let response = try client.invoke(action, arguments + paging)
            let objects = try DIDLObject.parseAll(in: response.findText("Result"))
            // A server that ignores `StartingIndex` repeats its first page.
            guard !objects.isEmpty, objects.map(\.id) != previousIDs else { return }
            try consume(objects)
            previousIDs = objects.map(\.id)
            index += objects.count
            if let total = response.findText("TotalMatches").flatMap({ Int($0) }), total > 0, index >= total { return }
        }
        throw TactusError("the server has more than the limit of \(LibraryLimits.tracks) tracks", code: .limitExceeded)
    }
}
