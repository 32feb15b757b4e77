import TactusCore
import TactusMedia
import TactusViewModels

extension MPDCommand {
    /// The commands that browse, search and update the library.
    static let database: [MPDCommand] = [
        MPDCommand("lsinfo", .browse, 0...1) { try $0.listDirectory($1.first ?? "") },
        MPDCommand("listall", .browse, 0...1) { try $0.listTree($1.first ?? "", withTags: false) },
        MPDCommand("listallinfo", .browse, 0...1) { try $0.listTree($1.first ?? "", withTags: true) },
        MPDCommand("find", .browse, 1...maxArgumentCount) { try $0.writeMatches($1, isFolded: false) },
        MPDCommand("search", .search, 1...maxArgumentCount) { try $0.writeMatches($1, isFolded: true) },
        MPDCommand("findadd", .editQueue, 1...maxArgumentCount, queryPermission: .browse) {
            try $0.addMatches($1, isFolded: false)
        },
        MPDCommand("searchadd", .editQueue, 1...maxArgumentCount, queryPermission: .search) {
            try $0.addMatches($1, isFolded: true)
        },
        MPDCommand("searchaddpl", .editPlaylists, 2...maxArgumentCount) { session, arguments in
            var query = Array(arguments.dropFirst())
            let position = query.popOption("position")
            try session.add(session.findTracks(query, isFolded: true), toPlaylist: arguments[0], at: position)
        },
        MPDCommand("count", .browse, 1...maxArgumentCount) { try $0.writeCounts($1) },
        MPDCommand("list", .browse, 1...maxArgumentCount) { try $0.listValues($1) },
        MPDCommand("update", .scan, 0...1) { try $0.startUpdate($1.first) },
        MPDCommand("rescan", .scan, 0...1) { try $0.startUpdate($1.first) },
    ]
}

extension MPDSession {
    /// Starts a scan of all roots. `uri` is only validated, since scanning unchanged directories is fast.
    fileprivate func startUpdate(_ uri: String?) throws {
        guard !Path(uri ?? "").components.contains("..") else { throw MPDError(.argument, "Malformed path") }
        let job = try client.callServer { server in
            server.library.scan()
            return server.tracker.updateJob
        }
        guard let job else { throw MPDError(.notFound, "No music directory") }
        try connection.write("updating_db", job)
    }

    fileprivate func listDirectory(_ uri: String) throws {
        if let listing = try callProviders(for: uri, { try await $0.list(uri) }) {
            for track in listing.tracks { try write(CatalogueTrack(track)) }
            for directory in listing.directories { try connection.write("directory", directory.uri) }
            return
        }
        let isTopLevel = Path(uri).components.isEmpty
        let providerRoots = isTopLevel ? try client.callServer { $0.providers.roots } : []
        try read { database in
            if let song = try database.song(uri) { return try write(song, uriMapper: database.uriMapper) }
            guard let directories = try database.directories(uri) else { throw MPDError.noSuchDirectory }
            if let directory = directories.first {
                try database.forEach(in: directory) { try write($0, uriMapper: database.uriMapper) }
                let otherRoots = try directories.dropFirst().filter(database.isListed(root:))
                for path in try database.catalogue.subdirectories(of: directory) + otherRoots {
                    try connection.write("directory", database.uriMapper.uri(of: path))
                }
                for playlist in try database.catalogue.playlists() where playlist.path.parent == directory {
                    try connection.write("playlist", database.uriMapper.uri(of: playlist.path))
                    try connection.write("Last-Modified", formatTimestamp(playlist.modifiedSeconds))
                }
            }
            for root in providerRoots { try connection.write("directory", root.uri) }
            if isTopLevel { try listPlaylists(in: database) }
        }
    }

    /// Runs `listall` or `listallinfo`. The top level omits the providers, whose trees may be unbounded.
    fileprivate func listTree(_ uri: String, withTags: Bool) throws {
        let providerTracks = try findProviderTracks(at: uri)
        try read { database in
            let uriMapper = database.uriMapper
            func list(_ song: CatalogueTrack) throws {
                try withTags
                    ? write(song, uriMapper: uriMapper) : connection.write("file", uriMapper.uri(of: song.track))
            }
            if let providerTracks { return try providerTracks.lazy.map(CatalogueTrack.init).forEach(list) }
            if let song = try database.song(uri) { return try list(song) }
            guard var pending = try database.directories(uri) else { throw MPDError.noSuchDirectory }
            pending.reverse()
            while let directory = pending.popLast() {
                guard try database.isListed(root: directory) else { continue }
                try connection.write("directory", uriMapper.uri(of: directory).nonEmpty)
                try database.forEach(in: directory, list)
                pending += try database.catalogue.subdirectories(of: directory).reversed()
            }
        }
    }

    /// Calls `body` for each match of the query `arguments`. If `isFolded` (`search`), providers are searched too. A
    /// provider's error is thrown only if nothing matches, so an offline server does not hide local matches.
    private func forEachMatch(
        _ arguments: [String], isFolded: Bool, _ body: (CatalogueTrack, SongURIMapper) throws -> Void
    ) throws {
        let query = try SongQuery(arguments, isFolded: isFolded)
        let text = query.filter.tagConditions.map(\.text).joined(separator: " ")
        let searchesProviders = isFolded && !text.isEmpty && query.filter.requiredBase?.nonEmpty == nil
        let result =
            searchesProviders ? try client.callServer { try await $0.library.searchAddedProviders(for: text) } : nil
        let hasMatch = try read { database in
            try query.run(in: database, providerTracks: result?.tracks ?? []) { try body($0, database.uriMapper) }
        }
        if !hasMatch, let error = result?.error { throw MPDError(.system, error.description) }
    }

    fileprivate func writeMatches(_ arguments: [String], isFolded: Bool) throws {
        try forEachMatch(arguments, isFolded: isFolded) { try write($0, uriMapper: $1) }
    }

    fileprivate func addMatches(_ arguments: [String], isFolded: Bool) throws {
        var arguments = arguments
        let position = arguments.popOption("position")
        try add(findTracks(arguments, isFolded: isFolded), at: position)
    }

    fileprivate func findTracks(_ arguments: [String], isFolded: Bool) throws -> TrackList {
        var tracks = TrackList()
        try forEachMatch(arguments, isFolded: isFolded) { song, _ in tracks.append(song.track) }
        return tracks
    }
}
