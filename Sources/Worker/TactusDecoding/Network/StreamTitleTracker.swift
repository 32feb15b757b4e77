/// The current title of a stream, from ICY metadata, the stream's own tags, in-band ID3 tags, or the station's name.
final class StreamTitleTracker {
    /// The `icy-name` values that Icecast and Shoutcast send for a station that has configured none.
    private static let placeholderNames = ["no name", "unspecified name", "unnamed server"]

    /// The latest title. It is nil before the first one arrives, and empty after the stream has cleared it.
    private(set) var current: String?

    private let demuxer: Demuxer
    private let input: NetworkInput
    /// The `icy-name` header, or an empty string if the station has configured none.
    let stationName: String
    private var icyBlock: [UInt8] = []
    private var icyTitle = ""
    private var tagTitle = ""

    init(of demuxer: Demuxer, from input: NetworkInput) {
        self.demuxer = demuxer
        self.input = input
        let header = input.segments.textDecoder.decode(input.stream.transfer.headers["icy-name"] ?? [])
        let name = StreamTitleParser.makeDisplayTitle(header)
        stationName = Self.placeholderNames.contains(name.lowercased()) ? "" : name
        demuxer.onTimedTag = { [unowned input] in input.segments.readTags(in: $0) }
    }

    /// Updates `current` from the metadata that has arrived since the last call.
    func update() {
        let streamNames = ["artist", "title"].compactMap(demuxer.takeMetadata)
        if case let names = input.segments.pendingNames.take() ?? streamNames, !names.isEmpty {
            tagTitle = StreamTitleParser.makeDisplayTitle(names.joined(separator: " - "))
        }
        if input.stream.icyMetadata != icyBlock {
            icyBlock = input.stream.icyMetadata
            // A block with only other fields, such as `StreamUrl`, leaves the title as it is.
            let title = StreamTitleParser.parseICYBlock(icyBlock, textDecoder: input.segments.textDecoder)
            icyTitle = title.map(StreamTitleParser.makeDisplayTitle) ?? icyTitle
        }
        current = [icyTitle, tagTitle, stationName].first { !$0.isEmpty } ?? current.map { _ in "" }
    }
}
