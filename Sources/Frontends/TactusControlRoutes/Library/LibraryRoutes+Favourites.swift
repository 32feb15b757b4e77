import TactusControl
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusPlaylists
import TactusReplyMapping

extension LibraryRoutes {
    /// Adds the routes for the favourites and the history.
    func addFavouriteRoutes() {
        let library = session.library
        routes.register("library history") { request -> [TrackReply] in
            try await library.items(of: .history, in: request.parsePage()).compactMap(\.track).map(TrackReply.init)
        }
        routes.register("library clear-history") { _ -> Void in try await library.apply(.clearHistory) }
        addPlayRoute("favourite play", query: .favourites, startMode: .inOrder(from: nil))
        routes.register("favourite list") { request -> [FavouriteReply] in
            try await library.items(of: .favourites, in: request.parsePage()).map(FavouriteReply.init)
        }
        for (name, isOn) in [("favourite add", true), ("favourite remove", false)] {
            routes.register(name) { request -> Void in
                let targets = try await findTargets(at: request.arguments, includesOfflineFavourites: !isOn)
                try await library.apply(.favourites(targets, isOn: isOn))
            }
        }
    }

    /// Returns the albums, tracks and stations at `locations`. A directory expands to its albums.
    ///
    /// - Parameter includesOfflineFavourites: Whether a favourite whose file no longer exists is found too.
    private func findTargets(at locations: [Path], includesOfflineFavourites: Bool) async throws -> [LibraryItem.Target]
    {
        // One catalogue query covers all locations. A worker resolves only those that the catalogue lacks.
        let knownTargets = try await provider.query { executor in try locations.map(executor.findTargets) }
        var offlineItems: [LibraryItem] = []
        if includesOfflineFavourites, knownTargets.contains(where: \.isEmpty) {
            offlineItems = try await session.library.items(of: .favourites, in: 0..<Int(Int32.max)).filter(\.isOffline)
        }
        let offlineItemsByPath = Dictionary(grouping: offlineItems) { $0.track?.path }
        var targets: [LibraryItem.Target] = []
        for (location, known) in zip(locations, knownTargets) {
            let found = known.isEmpty ? offlineItemsByPath[location]?.map(\.target) : known
            if let found { targets += found } else { targets += try await resolveTargets(at: location) }
        }
        return targets
    }

    /// Returns the tracks at the uncatalogued `location`, or one target if it is another provider's container.
    private func resolveTargets(at location: Path) async throws -> [LibraryItem.Target] {
        let resolved = try await session.library.resolveTracks(at: [location])
        guard let first = resolved.tracks.first else {
            let reason = resolved.errors.first?.description ?? "there is no music in \(location)"
            throw TactusError("\(reason). The favourites are unchanged.", code: .notFound)
        }
        if let id = MediaID(location: location), id.provider != .radio, first.id != id { return [.opens(.node(id))] }
        return resolved.tracks.map(LibraryItem.Target.plays)
    }
}

extension BrowseQueryExecutor {
    /// Returns the station at `location`, the catalogued tracks of that file, or the albums beneath that directory.
    fileprivate func findTargets(at location: Path) throws -> [LibraryItem.Target] {
        if let track = Track(station: location.description) { return [.plays(try station(at: track.path) ?? track)] }
        let tracks = try catalogue.tracks(inFile: location)
        return tracks.isEmpty ? try catalogue.albums(beneath: location).map(\.target) : tracks.map { .plays($0.track) }
    }
}
