import TactusMedia
import TactusWorkerProtocol

/// One of the mirrors of Radio Browser, or the owner's own instance.
package struct RadioBrowserServer: Codable, Hashable, Sendable {
    /// The URL that precedes `/json/`.
    package let url: String
    package let scope: NetworkScope

    package init(url: String, scope: NetworkScope) {
        self.url = url
        self.scope = scope
    }
}

/// The job that lists the host names of all mirrors.
package struct ListMirrors: NetworkJob {
    package typealias Reply = [String]

    package let server: RadioBrowserServer

    package init(server: RadioBrowserServer) { self.server = server }
}

/// The job that lists the most popular working stations that pass `filter`. Each stream is listed once.
package struct FindStations: NetworkJob {
    package typealias Reply = [DirectoryStation]

    /// The most stations of one request. `preferredCountryCode` adds a second request.
    package static let maxCount = 150

    package let server: RadioBrowserServer
    package let filter: StationFilter
    /// The country whose stations come first, unless `filter` has a country.
    package let preferredCountryCode: String?

    package init(server: RadioBrowserServer, filter: StationFilter, preferredCountryCode: String?) {
        self.server = server
        self.filter = filter
        self.preferredCountryCode = preferredCountryCode
    }
}

/// The job that fetches the station that has `key`. Its reply is nil if the directory has none.
package struct LookUpStation: NetworkJob {
    package typealias Reply = DirectoryStation?

    package let server: RadioBrowserServer
    package let key: String

    package init(server: RadioBrowserServer, key: String) {
        self.server = server
        self.key = key
    }
}

/// The job that lists the languages or the genres that have the most stations.
package struct ListStationCategories: NetworkJob {
    /// The raw values are the API's paths.
    package enum Kind: String, Codable, Sendable {
        case languages
        case genres = "tags"
    }

    package typealias Reply = [String]

    package static let maxCount = 120

    package let server: RadioBrowserServer
    package let kind: Kind

    package init(server: RadioBrowserServer, kind: Kind) {
        self.server = server
        self.kind = kind
    }
}
