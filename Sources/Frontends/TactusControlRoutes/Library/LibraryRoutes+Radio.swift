import TactusControl
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusPlaylists

extension LibraryRoutes {
    /// Adds the `radio` routes.
    func addRadioRoutes() {
        addCachedList("radio list") { _ in try await provider.query { try $0.listStations() } }
        routes.register("radio add") { request -> Void in
            let name = try request.parseName()
            var station = try request.argument(
                1, expected: "an address that starts with http:// or https://", Track.init(station:))
            station.title = name.trimmed.nonEmpty
            try await session.library.apply(.addStation(station))
        }
        routes.register("radio import") { request -> AdditionReply in
            var resolved = try await session.library.resolveTracks(at: request.arguments)
            resolved.errors += resolved.tracks.filter { $0.provider != .radio }.map {
                FileError($0.path, "a file, not a station")
            }
            resolved.tracks.removeAll { $0.provider != .radio }
            let stations = try resolved.requiringTracks().tracks
            try await provider.perform { try $0.addStations(stations) }
            return AdditionReply(resolved)
        }
        routes.register("radio remove") { request -> Void in
            let name = request.texts.joined(separator: " ")
            try await provider.perform { try $0.removeStation(named: name) }
        }
        routes.register("radio play") { request -> AdditionReply in
            let name = request.texts.joined(separator: " ")
            let station = try await provider.perform { try $0.findStation(named: name) }
            return try await session.play(ResolvedTracks(tracks: [station]), for: request)
        }
    }
}

extension BrowseQueryExecutor {
    fileprivate func listStations() throws -> [StationReply] {
        let savedURLs = Set(savedLists.stations.map(\.path))
        return try stations().map { StationReply($0, isSaved: savedURLs.contains($0.path)) }
    }
}

extension LocalLibraryAccess {
    /// Returns the station whose title or URL is `name`. An unknown URL gives a new station.
    fileprivate func findStation(named name: String) throws -> Track {
        let stations = try read { try $0.stations() }
        if let station = Track(station: name) { return stations.first { $0.path == station.path } ?? station }
        return try stations.findElement(named: name, by: \.displayTitle, kind: "station", listedBy: "tactus radio list")
    }

    fileprivate func removeStation(named name: String) throws {
        let url = try findStation(named: name).path
        guard savedLists.stations.contains(where: { $0.path == url }) else {
            throw TactusError(
                "'\(name)' is not a saved station",
                advice: "One that a playlist file names goes when it is taken out of that file.")
        }
        try savedLists.remove(station: url)
    }
}
