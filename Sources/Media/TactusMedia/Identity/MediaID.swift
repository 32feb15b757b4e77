import TactusCore

/// The name of a `MediaProvider`, in lower-case ASCII letters and digits. It is the scheme of the provider's ids.
package struct ProviderID: Hashable, Codable, Sendable, RawRepresentable, ExpressibleByStringLiteral {
    package static let local: ProviderID = "local"
    package static let radio: ProviderID = "radio"

    package let rawValue: String

    package init(rawValue: String) { self.rawValue = rawValue }
    package init(stringLiteral name: String) { rawValue = name }
}

/// The identity of a track or a container: a provider, and a key that only that provider interprets.
///
/// An id can be stored and shown to clients, so a key must not contain a credential.
package struct MediaID: Hashable, Sendable, CustomStringConvertible {
    private static let separator = Array("://".utf8)

    package let provider: ProviderID
    package let key: String

    package init(provider: ProviderID, key: String) {
        self.provider = provider
        self.key = key
    }

    /// Parses the text form, `description`. Text without a scheme is the key of a local id.
    package init(_ text: String) {
        guard let (scheme, rest) = Self.splitScheme(Array(text.utf8)) else {
            self.init(provider: .local, key: text)
            return
        }
        self.init(
            provider: ProviderID(rawValue: scheme), key: String(decoding: PercentEncoding.decode(rest), as: UTF8.self))
    }

    /// Interprets a user-supplied location. An `http` or `https` URL is a radio station, and `name://key` belongs
    /// to the provider `name`. Returns nil for a file path or a plain name.
    package init?(location: Path) {
        switch Self.splitScheme(location.bytes)?.scheme {
        case nil, ProviderID.local.rawValue, ProviderID.radio.rawValue: return nil
        case "http", "https": self.init(stationURL: location)
        default: self.init(location.description)
        }
    }

    /// Creates the id of the station at `stationURL`. The credentials in the URL are masked.
    init(stationURL: Path) { self.init(provider: .radio, key: stationURL.redacted.description) }

    /// The text form: `provider://key` with the key percent-encoded, or the bare key of a local id.
    package var description: String {
        provider == .local ? key : "\(provider.rawValue)://\(PercentEncoding.encode(key.utf8))"
    }

    private static func splitScheme(_ bytes: [UInt8]) -> (scheme: String, rest: ArraySlice<UInt8>)? {
        let scheme = bytes.prefix { $0.isDigit || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains($0) }
        let rest = bytes[scheme.endIndex...]
        guard !scheme.isEmpty, rest.starts(with: separator) else { return nil }
        return (String(decoding: scheme, as: UTF8.self), rest.dropFirst(separator.count))
    }
}

extension MediaID: Codable {
    package init(from decoder: any Decoder) throws { self.init(try String(from: decoder)) }
    package func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension MediaID {
    /// Creates a local id whose key is `fields`, percent-encoded and space-separated. `fields[0]` is the item type.
    init(localFields fields: [Path]) {
        self.init(provider: .local, key: fields.map { PercentEncoding.encode($0.bytes) }.joined(separator: " "))
    }

    /// The fields of a local id's key. There is always at least one.
    var localFields: [Path] {
        key.utf8.split(separator: UInt8(ascii: " "), omittingEmptySubsequences: false).map {
            Path(bytes: PercentEncoding.decode($0))
        }
    }
}
