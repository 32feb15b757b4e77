import TactusCore

/// A station from the directory is an ordinary station whose URL ends in a fragment with its directory key. The key
/// thereby reaches every playlist, favourite, card and alarm, and other players ignore it.
extension Track {
    private static let directoryKeyPrefix = "#radio-browser-"

    /// Creates the station that has `directoryKey` in the directory. `streamURL` must have no fragment.
    package init(streamURL: String, directoryKey: String, title: String) {
        self.init(streamURL: Path(streamURL + Self.directoryKeyPrefix + directoryKey), title: title)
    }

    /// The key of a station in the directory. Nil for any other track.
    package var directoryKey: String? {
        directoryKeyPrefixRange.map { String(decoding: path.bytes[$0.upperBound...], as: UTF8.self) }
    }

    /// The URL of a station, without its directory key.
    package var streamURL: Path { directoryKeyPrefixRange.map { Path(bytes: path.bytes[..<$0.lowerBound]) } ?? path }

    private var directoryKeyPrefixRange: Range<Int>? {
        provider == .radio ? path.bytes.firstRange(of: Self.directoryKeyPrefix.utf8) : nil
    }
}
