import TactusControl
import TactusCore
import TactusLibraryModels
import TactusMedia
import TactusPlaylists

/// A station in the body of `GET stations` or `POST stations`.
struct StationReply: Reply {
    let name: String
    let address: String
    @Nullable var subtitle: String?

    init(_ track: Track, subtitle: String? = nil) {
        name = track.displayTitle
        address = track.path.description.redacted
        self.subtitle = subtitle
    }
}

/// The body of `GET stations`.
struct StationListReply: Reply {
    /// Whether `name` is a URL, for which no directory was asked.
    let isAddress: Bool
    let stations: [StationReply]
    /// The id of the list that holds `stations`, or of the directory's top level if `name` is empty.
    @Nullable var list: String? = nil
}

extension RequestHandler {
    /// Handles `GET stations`, which searches the station directory.
    func findStations() async throws -> StationListReply {
        try session.require(.editPlaylists)
        let name = try request.parseText("name").trimmed
        guard session.library.hasStationDirectory, let query = StationEditor.makeDirectoryQuery(for: name) else {
            return StationListReply(isAddress: true, stations: [])
        }
        let items = try await session.library.items(of: query, in: 0..<Int.max)
        let stations = items.compactMap { item in item.track.map { StationReply($0, subtitle: item.subtitle) } }
        return StationListReply(isAddress: false, stations: stations, list: query.id?.description)
    }

    /// Handles `POST stations`.
    func addStation() async throws -> StationReply {
        try session.require(.editPlaylists)
        let address = try await resolveURL(request.parseText("address"))
        let name = try request.parseOptionalText("name")?.trimmed.nonEmpty
        if try request.parseFlag("test", default: false) {
            return StationReply(try await StationEditor(library: session.library).addStation(at: address, name: name))
        }
        guard var station = Track(station: address) else {
            throw APIError(400, translatable("a station's address begins with http:// or https://"))
        }
        station.title = name
        try await session.library.apply(.addStation(station))
        return StationReply(station)
    }
}
