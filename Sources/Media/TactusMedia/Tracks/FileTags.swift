/// The metadata of an audio file. The values of a multi-valued tag are joined with "; ".
package struct FileTags: Tagged, Equatable, Codable, Sendable {
    /// The ReplayGain values of a file. Gains are in decibels, and a peak of 1 is full scale.
    package struct ReplayGain: Equatable, Codable, Sendable {
        package var trackGain: Double?
        package var trackPeak: Double?
        package var albumGain: Double?
        package var albumPeak: Double?

        package init() {}

        package var isEmpty: Bool { trackGain == nil && albumGain == nil }

        /// Parses values such as "-3.26 dB" or "-3,26 dB".
        ///
        /// - Parameter text: Returns the value of the tag or CUE remark named `key`.
        package init(_ text: (_ key: String) -> String?) {
            func number(_ key: String, within range: ClosedRange<Double>) -> Double? {
                let digits = text(key)?.prefix { !$0.isLetter && $0 != " " }.map { $0 == "," ? "." : $0 }
                return digits.flatMap { Double(String($0)) }.flatMap { range.contains($0) ? $0 : nil }
            }
            // An Opus gain is in units of 1/256 dB, and its reference level is 5 dB below that of ReplayGain.
            func opusGain(_ key: String) -> Double? { number(key, within: -16000...14000).map { $0 / 256 + 5 } }
            trackGain = number("REPLAYGAIN_TRACK_GAIN", within: -64...64) ?? opusGain("R128_TRACK_GAIN")
            albumGain = number("REPLAYGAIN_ALBUM_GAIN", within: -64...64) ?? opusGain("R128_ALBUM_GAIN")
            trackPeak = number("REPLAYGAIN_TRACK_PEAK", within: 1e-6...100)
            albumPeak = number("REPLAYGAIN_ALBUM_PEAK", within: 1e-6...100)
        }
    }

    package var title: String?
    package var artist: String?
    package var album: String?
    package var albumArtist: String?
    package var genre: String?
    package var date: String?
    package var otherTags: [Tag: String] = [:]
    package var track: Int?
    package var disc: Int?
    package var isCompilation = false
    package var hasCover = false
    package var replayGain = ReplayGain()
    /// The text of an embedded CUE sheet.
    package var cueSheet: String?
    /// The embedded lyrics in each language, as plain text or LRC. They are read only on request.
    package var lyrics: [String] = []
    /// The chapters, sorted by start.
    package var chapters: [Chapter] = []

    /// The duration in seconds according to the headers, which may be an estimate.
    package var duration: Double?
    package var rate: Int?
    package var channels: Int?
    package var bits: Int?

    package init() {}

    package var year: Int? { date?.year }
}
