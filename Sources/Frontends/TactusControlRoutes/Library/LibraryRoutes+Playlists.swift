import TactusControl
import TactusCore
import TactusMedia
import TactusReplyMapping
import TactusUserData

extension LibraryRoutes {
    /// Adds the `playlist` routes.
    func addPlaylistRoutes() {
        let library = session.library
        addCachedList("playlist list") { _ in try await provider.query { try $0.playlists().map(PlaylistReply.init) } }
        routes.register("playlist show") { request -> [PlaylistEntryReply] in
            let page = try request.parsePage()
            let file = try await findPlaylist(named: request.arguments.dropFirst())
            let (tracks, errors) = try await provider.contents(ofPlaylist: file, reload: page.lowerBound == 0).page(
                page)
            let trackRows: [PlaylistEntryReply] = tracks.map { .track(TrackReply($0)) }
            return trackRows + errors.map { .problem(FileErrorReply($0)) }
        }
        routes.register("playlist play") { request -> AdditionReply in
            let file = try await findPlaylist(named: request.arguments[...])
            return try await session.play(library.resolveTracks(at: [file]), for: request)
        }
        routes.register("playlist save") { request -> Void in
            let replaces = request.texts.dropFirst().contains("replace")
            try await saveQueue(as: request.parseName(), replaces: replaces)
        }
        routes.register("playlist add") { request -> AdditionReply in
            let name = try request.parseName()
            let resolved = try await library.resolveTracks(at: Array(request.arguments.dropFirst())).requiringTracks()
            try await library.apply(.playlist(name, .append(resolved.tracks)))
            return AdditionReply(resolved)
        }
        addEditRoute("playlist remove") { .remove(try $0.parsePosition(at: 1)) }
        addEditRoute("playlist move") { .move(try $0.parsePosition(at: 1), to: try $0.parsePosition(at: 2)) }
        addEditRoute("playlist rename") { .rename(to: $0.texts.dropFirst().first ?? "") }
        addEditRoute("playlist delete") { _ in .delete }
    }

    private func addEditRoute(
        _ name: String, _ parse: @escaping @MainActor (ControlRequest) throws -> LibraryChange.PlaylistEdit
    ) {
        routes.register(name) { request -> Void in
            try await session.library.apply(.playlist(request.parseName(), parse(request)))
        }
    }

    /// Saves the queue in list order. Throws if the playlist `name` exists and `replaces` is false.
    private func saveQueue(as name: String, replaces: Bool) async throws {
        let tracks = session.queue.queue.tracks
        guard !tracks.isEmpty else { throw TactusError("the queue is empty, so there is nothing to save.") }
        try await provider.perform { access in
            do {
                try access.savedLists.edit(name, expecting: replaces ? .either : .new) {
                    try $0.replaceEntries(with: tracks)
                }
            } catch SavedLists.NameError.exists {
                throw TactusError(
                    "there is already a playlist named '\(name)'. Choose another name, or add --replace.",
                    code: .alreadyExists)
            }
        }
    }

    /// Returns the file of the playlist whose name or absolute path is `words`, joined by spaces.
    private func findPlaylist(named words: ArraySlice<Path>) async throws -> Path {
        let name = Path(bytes: Array(words.map(\.bytes).joined(separator: " ".utf8)))
        if name.isAbsolute { return name }
        return try await provider.perform { access in
            try access.read { try $0.playlists() }
                .findElement(named: name.description, by: \.name, kind: "playlist", listedBy: "tactus playlist list")
                .path
        }
    }
}

extension ControlRequest {
    fileprivate func parsePosition(at index: Int) throws -> Int {
        guard let position = texts.dropFirst(index).first.flatMap({ Int($0) }) else {
            throw TactusError("expected a position, as 'tactus playlist show' gives it.")
        }
        return position
    }
}
