import TactusMedia
import TactusRadioBrowserProtocol

/// An item of the directory's browse tree, and its form as the key of a `MediaID`.
enum DirectoryNode: Equatable {
    case root, popular, countries, languages, genres
    case country(code: String)
    case language(String)
    case genre(String)
    case station(key: String)

    /// The nodes that have no parameter.
    private static let fixedNodes: [DirectoryNode] = [.root, .popular, .countries, .languages, .genres]

    /// Parses `key`. Returns nil if it names no node.
    init?(key: String) {
        let value = String(key.drop { $0 != "/" }.dropFirst())
        let parameterizedNodes: [DirectoryNode] =
            value.isEmpty ? [] : [.country(code: value), .language(value), .genre(value), .station(key: value)]
        guard let node = (Self.fixedNodes + parameterizedNodes).first(where: { $0.key == key }) else { return nil }
        self = node
    }

    var id: MediaID { MediaID(provider: .stationDirectory, key: key) }

    /// The filter of a node that lists stations. Nil for any other node.
    var filter: StationFilter? {
        switch self {
        case .popular: StationFilter()
        case .country(let code): StationFilter(countryCode: code)
        case .language(let name): StationFilter(language: name)
        case .genre(let name): StationFilter(genre: name)
        case .root, .countries, .languages, .genres, .station: nil
        }
    }

    private var key: String {
        switch self {
        case .root: ""
        case .popular: "popular"
        case .countries: "countries"
        case .languages: "languages"
        case .genres: "genres"
        case .country(let code): "country/" + code
        case .language(let name): "language/" + name
        case .genre(let name): "genre/" + name
        case .station(let key): "station/" + key
        }
    }
}
