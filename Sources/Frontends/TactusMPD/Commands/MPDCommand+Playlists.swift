import TactusCore
import TactusMedia
import TactusPlaylists
import TactusUserData
import TactusViewModels

extension MPDCommand {
    /// The commands for stored playlists.
    static let playlists: [MPDCommand] = [
        MPDCommand("listplaylists", .browse) { session, _ in try session.read(session.listPlaylists) },
        MPDCommand("listplaylist", .browse, 1...1) { session, arguments in
            let uriMapper = SongURIMapper(roots: try session.library().roots)
            for track in try session.readPlaylist(arguments[0]) {
                try session.connection.write("file", uriMapper.uri(of: track))
            }
        },
        MPDCommand("listplaylistinfo", .browse, 1...1) { session, arguments in
            let tracks = try session.readPlaylist(arguments[0])
            try session.read { database in
                for track in tracks { try session.write(database.song(for: track), uriMapper: database.uriMapper) }
            }
        },
        MPDCommand("load", .editQueue, 1...3) { session, arguments in
            let range = try arguments[optional: 1]?.parseRange() ?? .everything
            let roots = try session.library().roots
            let tracks = try session.readPlaylist(arguments[0])
            try session.add(
                TrackList(tracks[range.clamped(to: tracks.indices)].lazy.filter(roots.allowQueueing)),
                at: arguments[optional: 2])
        },
        MPDCommand("save", .editPlaylists, 1...1) { session, arguments in
            let tracks = try session.getQueue().entries.tracks
            try session.editPlaylist(arguments[0], expecting: .new) { try $0.append(tracks) }
        },
        MPDCommand("playlistadd", .editPlaylists, 2...3) { session, arguments in
            let tracks = try session.findTracks(at: arguments[1])
            try session.add(tracks, toPlaylist: arguments[0], at: arguments[optional: 2])
        },
        MPDCommand("playlistclear", .editPlaylists, 1...1) {
            try $0.editPlaylist($1[0]) { try $0.replaceEntries(with: []) }
        },
        MPDCommand("playlistdelete", .editPlaylists, 2...2) { session, arguments in
            let range = try arguments[1].parseRange()
            try session.editPlaylist(arguments[0]) { entries in
                guard range.lowerBound <= entries.count else { throw MPDError(.argument, "Bad range") }
                entries.remove(range.clamped(to: 0..<entries.count))
            }
        },
        MPDCommand("playlistmove", .editPlaylists, 3...3) { session, arguments in
            let from = try arguments[1].parseUnsigned()
            let to = try arguments[2].parseUnsigned()
            try session.editPlaylist(arguments[0]) { entries in
                guard from == to || max(from, to) < entries.count else { throw MPDError(.argument, "Bad range") }
                entries.move(from, to: to)
            }
        },
        MPDCommand("rename", .editPlaylists, 2...2) { try $0.library().savedLists.rename($1[0], to: $1[1]) },
        MPDCommand("rm", .editPlaylists, 1...1) { try $0.library().savedLists.delete($1[0]) },
    ]
}

extension MPDSession {
    /// The name of the read-only playlist that lists the radio stations.
    private static let radioPlaylistName = "[Radio]"
    private static let favouritesPlaylistName = "[Favourites]"
    /// The other read-only playlists. `listplaylists` shows only the favourites, but each can be loaded.
    private static let virtualPlaylists: [String: BrowseQuery] = [
        favouritesPlaylistName: .favourites, "[Recently played]": .history, "[Recently added]": .recentlyAdded,
    ]

    func listPlaylists(in database: SongDatabase) throws {
        let radio = try database.snapshot.stations().isEmpty ? [] : [(Self.radioPlaylistName, 0)]
        let saved = database.snapshot.savedPlaylists.map { ($0.name, $0.modifiedSeconds) }
        let hasFavourites = database.snapshot.hasFavourites() && !saved.contains { $0.0 == Self.favouritesPlaylistName }
        for (name, modified) in saved + radio + (hasFavourites ? [(Self.favouritesPlaylistName, 0)] : []) {
            try connection.write("playlist", name)
            try connection.write("Last-Modified", formatTimestamp(modified))
        }
    }

    func add(_ tracks: TrackList, toPlaylist name: String, at position: String?) throws {
        // As in MPD, a `position` of `UInt32.max` means append.
        let index = (try position?.parseUnsigned()).flatMap { $0 == UInt32.max ? nil : $0 }
        try editPlaylist(name, expecting: index == nil ? .either : .existing) { entries in
            guard index ?? 0 <= entries.count else { throw MPDError(.argument, "Bad position") }
            try entries.insert(tracks, before: index ?? entries.count)
        }
    }

    fileprivate func editPlaylist(
        _ name: String, expecting expectation: SavedLists.Expectation = .existing,
        _ change: (inout PlaylistText) throws -> Void
    ) throws {
        guard name != Self.radioPlaylistName else {
            throw MPDError(.permission, "Stations are changed with 'tactus radio'")
        }
        let savedLists = try library().savedLists
        guard Self.virtualPlaylists[name] == nil || savedLists.playlists.contains(where: { $0.name == name }) else {
            throw MPDError(.permission, "This list is changed on the device, or with 'tactus favourite'")
        }
        try savedLists.edit(name, expecting: expectation, change)
    }

    /// Returns the tracks of the playlist `name`, which is the first of:
    /// - a saved playlist, with every entry, so that positions are valid for edits;
    /// - the URL of a playlist on a web server;
    /// - a read-only playlist;
    /// - the URI of a playlist file or a CUE sheet in the library, without the entries outside the roots.
    fileprivate func readPlaylist(_ name: String) throws -> TrackList {
        let library = try library()
        guard client.policy.allows(.browse, to: .guest) || Track(station: name) != nil else {
            throw MPDError.accessDenied
        }
        if let saved = try read({ $0.snapshot.savedPlaylists }).first(where: { $0.name == name }) {
            let entries = try library.savedLists.readPlaylist(at: saved.path).entries
            let hiddenSources = client.policy.scope(of: .guest) == nil ? client.policy.hiddenSources(for: .guest) : []
            return try read { database in
                try entries.reduce(into: TrackList()) { tracks, entry in
                    let track = entry.providerTrack ?? entry.track ?? Track(path: Path(entry.location))
                    guard !hiddenSources.contains(provider: track.provider),
                        !(track.path.isOnServer && hiddenSources.contains(.servers))
                    else { return }
                    tracks.append(try database.song(for: track).track)
                }
            }
        }
        if let url = try read({ try $0.resolveStreamURI(name) }) {
            // Fetching a URL requires the permission to queue it.
            guard client.policy.allows(.editQueue, to: .guest), client.policy.isVisible(url, to: .guest) else {
                throw MPDError.accessDenied
            }
            do { return try library.fetchPlaylist(at: url) } catch {
                throw MPDError(.notFound, "No such playlist: \(error)")
            }
        }
        if name == Self.radioPlaylistName { return TrackList(try read { try $0.snapshot.stations() }) }
        if let query = Self.virtualPlaylists[name] {
            return try client.callServer { try await $0.library.tracks(in: query) }
        }
        let policy = client.policy
        let file = try read { database in
            let paths = try database.paths(for: name)
            let playlistPaths = try database.catalogue.playlists().map(\.path)
            return try paths.first {
                try playlistPaths.contains($0)
                    || ($0.fileExtension == "cue" && policy.isVisible($0, to: .guest)
                        && database.catalogue.hasDirectory($0.parent))
            }
        }
        let tracks = file.map { library.resolveTracks(at: [$0]).tracks } ?? []
        guard !tracks.isEmpty || (file != nil && file?.fileExtension != "cue") else { throw MPDError.noSuchPlaylist }
        return tracks.filter { library.roots.allowQueueing($0) && policy.isVisible($0.path, to: .guest) }
    }
}

extension [LibraryRoot] {
    /// Returns false for a local file outside these roots.
    fileprivate func allowQueueing(_ track: Track) -> Bool {
        !track.isLocalFile || locate(track.path.normalized) != nil
    }
}
