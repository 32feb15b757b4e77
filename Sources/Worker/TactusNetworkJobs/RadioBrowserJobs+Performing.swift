import TactusCore
import TactusDecoding
import TactusMedia
import TactusPlaylists
import TactusRadioBrowserProtocol
import TactusText

extension ListMirrors: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> [String] {
        try server.fetchRows("servers", with: client).rows.compactMap { $0.getText("name") }
    }
}

extension FindStations: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> [DirectoryStation] {
        var stations: [DirectoryStation] = []
        if filter.countryCode == nil, let preferredCountryCode {
            stations = try fetchStations(countryCode: preferredCountryCode, with: client)
        }
        stations += try fetchStations(countryCode: filter.countryCode, with: client)
        var seenURLs: Set<String> = []
        return stations.filter { seenURLs.insert($0.streamURL).inserted }
    }

    private func fetchStations(countryCode: String?, with client: HTTPClient) throws -> [DirectoryStation] {
        let parameters: KeyValuePairs = [
            "name": filter.name, "countrycode": countryCode?.uppercased(),
            "language": filter.language?.lowercased(), "languageExact": filter.language.map { _ in "true" },
            "tag": filter.genre?.lowercased(), "tagExact": filter.genre.map { _ in "true" },
            "order": "clickcount", "reverse": "true", "hidebroken": "true", "limit": String(Self.maxCount),
        ]
        let (rows, scope) = try server.fetchRows("stations/search", parameters, with: client)
        return rows.prefix(Self.maxCount).compactMap { DirectoryStation($0, scope: scope) }
    }
}

extension LookUpStation: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> DirectoryStation? {
        guard DirectoryStation.isValidKey(key) else { return nil }
        let (rows, scope) = try server.fetchRows("stations/byuuid/" + key, with: client)
        return rows.lazy.compactMap { DirectoryStation($0, scope: scope) }.first { $0.key == key }
    }
}

extension ListStationCategories: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> [String] {
        let parameters: KeyValuePairs<String, String?> = [
            "order": "stationcount", "reverse": "true", "hidebroken": "true", "limit": String(Self.maxCount),
        ]
        let rows = try server.fetchRows(kind.rawValue, parameters, with: client).rows
        return rows.prefix(Self.maxCount).compactMap { $0.getText("name") }
    }
}

extension RadioBrowserServer {
    private static let maxReplySize = 2 << 20
    private static let maxDelimiterCount = 200_000
    /// The limit on one request. It is short, since another mirror is tried next.
    private static let timeout = Duration.seconds(8)

    /// Returns the array that the API has at `path`, and the scope of the URLs in it.
    ///
    /// - Parameter parameters: The query. One whose value is nil is left out.
    fileprivate func fetchRows(
        _ path: String, _ parameters: KeyValuePairs<String, String?> = [:], with client: HTTPClient
    ) throws -> (rows: [JSON], scope: NetworkScope) {
        let query = parameters.compactMap { name, value in value.map { name + "=" + URI.escape($0) } }
        let separator = query.isEmpty ? "" : "?"
        var request = HTTPRequest(url: "\(url)/json/\(path)\(separator)\(query.joined(separator: "&"))", scope: scope)
        request.maxSize = Self.maxReplySize
        request.timeout = Self.timeout
        let response = try client.send(request)
        guard JSONStructure.isWithinLimits(response.body, maxDelimiterCount: Self.maxDelimiterCount),
            let rows = try? JSON(parsing: response.body).array
        else { throw TactusError(translatable("the server is not a radio directory"), code: .invalidData) }
        return (rows, response.scope)
    }
}

extension DirectoryStation {
    private static let maxListLength = 5

    /// Converts a row of the API, which anyone can edit. Returns nil if it has no valid key, name or stream.
    fileprivate init?(_ row: JSON, scope: NetworkScope) {
        guard let key = row["stationuuid"].string, Self.isValidKey(key), let name = row.getText("name"),
            let streamURL = row.getURL("url_resolved") ?? row.getURL("url")
        else { return nil }
        func getList(_ field: String) -> [String] {
            let values = row.getText(field)?.split(separator: ",") ?? []
            return values.prefix(Self.maxListLength).compactMap { String($0).trimmed.nonEmpty }
        }
        self.init(key: key, name: name, streamURL: streamURL, scope: scope)
        logoURL = row.getURL("favicon")
        countryCode = row.getText("countrycode").flatMap { $0.count == 2 ? $0.uppercased() : nil }
        languages = getList("language")
        genres = getList("tags")
        codec = row.getText("codec").flatMap { $0 == "UNKNOWN" ? nil : $0 }
        bitRate = row["bitrate"].int.flatMap { (1..<100_000).contains($0) ? $0 : nil }
    }
}

extension JSON {
    private static let maxTextLength = 200

    /// Returns the start of the string `field` as one printable line, or nil if that is empty.
    fileprivate func getText(_ field: String) -> String? {
        self[field].string.flatMap { String($0.unicodeScalars.prefix(Self.maxTextLength)).printable.trimmed.nonEmpty }
    }

    /// Returns `field` without its fragment, or nil unless it is an `http` or `https` URL.
    fileprivate func getURL(_ field: String) -> String? {
        self[field].string.flatMap { Track(station: String($0.unicodeScalars.prefix { $0 != "#" }))?.path.description }
    }
}
