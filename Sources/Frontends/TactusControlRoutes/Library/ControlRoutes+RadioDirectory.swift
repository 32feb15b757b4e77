import TactusControl
import TactusCore
import TactusMedia
import TactusRadioBrowserProtocol
import TactusRadioDirectory
import TactusServices

extension ControlRoutes {
    /// Adds `radio search`, whose arguments are an offset, a name, a country, a language and a genre, and `radio save`.
    package func addRadioDirectoryRoutes(provider: RadioDirectoryProvider, session: ServiceSession) {
        register("radio search") { request -> [DirectoryStationReply] in
            let texts = request.texts
            func getText(at index: Int) -> String? { texts.dropFirst(index).first?.trimmed.nonEmpty }
            request.isCancellable = true
            let page = try request.parsePage()
            let filter = StationFilter(
                name: getText(at: 1), countryCode: getText(at: 2), language: getText(at: 3), genre: getText(at: 4))
            return try await provider.findStations(filter).page(page).map { DirectoryStationReply($0) }
        }
        register("radio save") { request -> Void in
            let name = request.texts.joined(separator: " ")
            let match = try await provider.findStations(StationFilter(name: name)).findElement(
                named: name, by: \.station.name, kind: "station", listedBy: "tactus radio search")
            try await session.library.apply(.addStation(match.track))
        }
    }
}

extension DirectoryStationReply {
    fileprivate init(_ match: RadioDirectoryProvider.Match) {
        let station = match.station
        self.init()
        name = station.name
        // The directory is public, so its URLs hold no secret, and a masked one could not be played.
        url = station.track.path.description
        id = station.key
        country = station.countryCode
        languages = station.languages
        genres = station.genres
        codec = station.codec
        bitRate = station.bitRate
        logo = station.logoURL
        saved = match.savedTrack != nil
    }
}
