import TactusCore
import TactusMedia
import TactusServerProtocol

extension SubsonicClient: MusicServerClient {
    /// The largest page of albums that the API allows.
    private static let pageSize = 500
    private static let maxAlbumCount = 200_000
    /// A time in 2100 in milliseconds, with which `getIndexes` omits the index itself.
    private static let distantFuture = "4102444800000"

    var url: String { account.url }

    func fetchTracksVersion() throws -> String? {
        try ping()
        do {
            let lastModified = try call("getIndexes", [("ifModifiedSince", Self.distantFuture)]).indexes?.lastModified
            return lastModified.flatMap { $0 > 0 ? String($0) : nil }
        } catch {
            // The method is optional for a server that lists by tags. A lost connection fails the next request too.
            return nil
        }
    }

    /// Lists the songs by a search for the empty text, which takes few requests. Not every server lists all songs that
    /// way, so each album whose songs are incomplete is then requested by itself.
    func listTracks(_ consume: ([ListedTrack]) throws -> Void) throws {
        let (albumIDs, albums) = try listAlbums { try consume([]) }
        var songCounts: [String: Int] = [:]
        func add(_ songs: [SubsonicResponse.Song]) throws {
            for id in songs.compactMap(\.albumId?.value) { songCounts[id, default: 0] += 1 }
            let audioSongs = songs.filter { $0.isVideo != true }
            try consume(audioSongs.map { ListedTrack($0, on: $0.albumId.flatMap { albums[$0.value] }) })
        }
        var offset = 0
        var songHashes: Set<UInt64> = []
        while true {
            let page = try searchSongs(offset: offset)
            let newSongs = page.filter { songHashes.insert($0.id.value.utf8.stableHash).inserted }
            guard !newSongs.isEmpty else { break }
            try add(newSongs)
            offset += page.count
        }
        for id in albumIDs where songCounts[id, default: 0] < albums[id]?.songCount ?? 1 {
            try add(try call("getAlbum", [("id", id)]).album?.song ?? [])
        }
    }

    func fetchPlaylistsVersion() throws -> String? {
        try fetchPlaylists().map {
            "\($0.id.value) \($0.name?.value ?? "") \($0.changed ?? "") \($0.songCount ?? 0) \($0.duration ?? 0)"
        }
        .joined(separator: "\n")
    }

    func listPlaylists(_ consume: (String, [String]) throws -> Void) throws {
        for playlist in try fetchPlaylists() {
            let entries = try call("getPlaylist", [("id", playlist.id.value)]).playlist?.entry ?? []
            try consume(playlist.name?.value ?? playlist.id.value, entries.map(\.id.value))
        }
    }

    private func fetchPlaylists() throws -> [SubsonicResponse.Playlist] {
        do { return try call("getPlaylists").playlists?.playlist ?? [] } catch let error as APIError
            where !error.isLoginFailure
        {
            // The server has no playlists, or none for this user.
            return []
        }
    }

    /// Returns the ids of the albums in the server's order, and the albums by id.
    private func listAlbums(afterEachPage: () throws -> Void) throws -> ([String], [String: SubsonicResponse.Album]) {
        var ids: [String] = []
        var albums: [String: SubsonicResponse.Album] = [:]
        var offset = 0
        while ids.count <= Self.maxAlbumCount {
            let parameters = [("type", "alphabeticalByName"), ("size", "\(Self.pageSize)"), ("offset", "\(offset)")]
            guard let list = try call("getAlbumList2", parameters).albumList2 else {
                throw TactusError.invalidServerReply
            }
            let page = list.album ?? []
            let newIDs = page.filter { albums.updateValue($0, forKey: $0.id.value) == nil }.map(\.id.value)
            guard !newIDs.isEmpty else { return (ids, albums) }
            ids += newIDs
            offset += page.count
            try afterEachPage()
        }
        throw TactusError("the server has more than the limit of \(Self.maxAlbumCount) albums", code: .limitExceeded)
    }

    private func searchSongs(offset: Int) throws -> [SubsonicResponse.Song] {
        let parameters = [
            ("query", ""), ("artistCount", "0"), ("albumCount", "0"), ("songCount", "\(Self.pageSize)"),
            ("songOffset", "\(offset)"),
        ]
        do { return try call("search3", parameters).searchResult3?.song ?? [] } catch is APIError { return [] }
    }
}
