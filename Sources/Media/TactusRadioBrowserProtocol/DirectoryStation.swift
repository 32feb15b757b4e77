import TactusMedia

/// A station as Radio Browser lists it. Its texts are printable, and its URLs are `http` or `https` URLs.
package struct DirectoryStation: Codable, Equatable, Sendable {
    /// The station's UUID, which stays when its stream moves.
    package let key: String
    package let name: String
    /// The URL of the stream, without a fragment.
    package let streamURL: String
    /// The hosts to which `streamURL` and `logoURL` may lead.
    package let scope: NetworkScope
    package var logoURL: String?
    /// The ISO 3166-1 alpha-2 code, in upper case.
    package var countryCode: String?
    package var languages: [String] = []
    package var genres: [String] = []
    package var codec: String?
    /// The bit rate in kbit/s.
    package var bitRate: Int?

    package init(key: String, name: String, streamURL: String, scope: NetworkScope) {
        self.key = key
        self.name = name
        self.streamURL = streamURL
        self.scope = scope
    }

    package var track: Track { Track(streamURL: streamURL, directoryKey: key, title: name) }

    /// Whether `key` has only the characters of a UUID, so that it is safe in a URL.
    package static func isValidKey(_ key: String) -> Bool {
        (1...64).contains(key.utf8.count) && key.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-") }
    }
}

/// The conditions that the stations of a list must all meet.
package struct StationFilter: Codable, Hashable, Sendable {
    /// A part of the name.
    package var name: String?
    /// An ISO 3166-1 alpha-2 code.
    package var countryCode: String?
    package var language: String?
    package var genre: String?

    package init(name: String? = nil, countryCode: String? = nil, language: String? = nil, genre: String? = nil) {
        self.name = name
        self.countryCode = countryCode
        self.language = language
        self.genre = genre
    }
}
