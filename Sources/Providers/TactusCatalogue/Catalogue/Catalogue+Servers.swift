import TactusCore
import TactusMedia
import TactusServerProtocol

/// The queries for the virtual paths of music servers.
extension Catalogue {
    /// Returns the server's ids of the track at `path`, or nil if there is no such track.
    package func findServerIDs(ofTrackAt path: Path) throws -> ServerTrackIDs? {
        let id = try tracks(inFile: path).first?.id
        return try database.map("SELECT resource, cover, album FROM server_tracks WHERE track = \(id)") {
            ServerTrackIDs(resource: $0.string(), cover: $0.text(), album: $0.text())
        }.first
    }

    package func countTracks(in root: LibraryRoot) throws -> Int {
        let id = rootsByID.first { $0.value == root }?.key
        return try database.queryInteger("SELECT sum(tracks) FROM albums WHERE root = \(id)") ?? 0
    }

    /// Returns the tracks of the track, the directory or the playlist at `path`.
    package func tracks(atServerPath path: Path) throws -> TrackList {
        if try hasDirectory(path) { return try tracks(beneath: path) }
        guard let parent = try directory(at: path.parent) else { return [] }
        var result = TrackList(try tracks(inFile: path).map(\.track))
        try forEachTrack(
            """
            JOIN server_tracks s ON s.track = t.id JOIN server_playlist_entries e ON e.resource = s.resource
            WHERE e.folder = \(parent.id) AND e.name = \(path.name) AND +t.root = \(parent.rootID) ORDER BY e.position
            """
        ) { result.append($0.track) }
        return result
    }
}
