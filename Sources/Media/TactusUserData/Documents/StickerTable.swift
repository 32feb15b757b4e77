import FoundationEssentials
import TactusCore

/// The stickers of all songs, held as chunks of the JSON text that stores them. A dictionary for each song would take
/// twenty times the memory.
struct StickerTable {
    typealias Entries = [String: [String: String]]

    /// The size in bytes at which a new chunk starts. A lookup decodes one chunk.
    private static let chunkSize = 4096
    private static let maxDelimitersPerChunk = 50_000
    private static let comma = UInt8(ascii: ",")

    /// The chunks. Each holds whole members of one JSON object, without the braces.
    private var chunks: [[UInt8]] = []
    /// The index of each song's chunk, by the 64-bit hash of its URI.
    private var chunkIndexes: [Int: Int32] = [:]
    /// The approximate size of the encoded table.
    private(set) var byteCount = 0

    init() {}

    /// Parses `bytes`, which are the contents of `file`, in the format of `document`.
    init(_ bytes: [UInt8], from file: Path, document: UserStore.Document<Entries>) throws {
        var ranges: [Range<Int>] = []
        var chunkStart: Int?
        JSONStructure.forEachDelimiter(in: bytes) { byte, offset, depth in
            guard depth == 2 else { return true }
            let isEnd = byte == UInt8(ascii: "}")
            if byte == UInt8(ascii: "{") {
                chunkStart = offset + 1
            } else if let start = chunkStart, isEnd || byte == Self.comma && offset - start >= Self.chunkSize {
                ranges.append(start..<offset)
                chunkStart = offset + 1
            }
            return !isEnd
        }
        let memberStart = ranges.first?.lowerBound ?? 0
        let memberEnd = ranges.last?.upperBound ?? 0
        let otherEntries = try document.decode(Array(bytes[..<memberStart]) + bytes[memberEnd...], from: file)
        for range in ranges {
            let chunk = Array(bytes[range])
            guard let entries = Self.decode(chunk) else {
                throw TactusError(translatable("\(file) is damaged"), code: .invalidData)
            }
            guard !entries.isEmpty else { continue }
            for uri in entries.keys { chunkIndexes[uri.hashValue] = Int32(chunks.count) }
            chunks.append(chunk)
            byteCount += chunk.count
        }
        for (uri, stickers) in otherEntries { try setStickers(stickers, of: uri) }
    }

    /// The table as the JSON text of `stickers.json`.
    var encoded: [UInt8] {
        var bytes = Array(#"{"version":1,"value":{"#.utf8)
        bytes.reserveCapacity(byteCount + chunks.count + 32)
        for (index, chunk) in chunks.filter({ !$0.isEmpty }).enumerated() {
            if index > 0 { bytes.append(Self.comma) }
            bytes += chunk
        }
        bytes += "}}".utf8
        return bytes
    }

    /// The stickers of the song at `uri`, by name.
    func stickers(of uri: String) -> [String: String] {
        chunkIndexes[uri.hashValue].flatMap { Self.decode(chunks[Int($0)])?[uri] } ?? [:]
    }

    func forEachSong(_ body: (_ uri: String, _ stickers: [String: String]) -> Void) {
        for (index, chunk) in chunks.enumerated() {
            for (uri, stickers) in Self.decode(chunk) ?? [:] where chunkIndexes[uri.hashValue] == Int32(index) {
                body(uri, stickers)
            }
        }
    }

    /// Replaces the stickers of the song at `uri`. It throws, with nothing changed, if the table would grow past
    /// `maxByteCount`.
    mutating func setStickers(_ stickers: [String: String], of uri: String, maxByteCount: Int = .max) throws {
        if chunks.last?.count ?? .max >= Self.chunkSize { chunks.append([]) }
        let index = chunkIndexes[uri.hashValue].map { Int($0) } ?? chunks.count - 1
        var entries = Self.decode(chunks[index]) ?? [:]
        entries[uri] = stickers.isEmpty ? nil : stickers
        let chunk = Array(try JSONEncoder().encode(entries).dropFirst().dropLast())
        let growth = chunk.count - chunks[index].count
        guard growth <= 0 || byteCount + growth + chunks.count + 32 <= maxByteCount,
            JSONStructure.isWithinLimits(chunk, maxDelimiterCount: Self.maxDelimitersPerChunk - 2)
        else { throw UserStore.makeSizeError(for: "stickers") }
        chunks[index] = chunk
        chunkIndexes[uri.hashValue] = stickers.isEmpty ? nil : Int32(index)
        byteCount += growth
    }

    private static func decode(_ chunk: [UInt8]) -> Entries? {
        let object = [UInt8(ascii: "{")] + chunk + [UInt8(ascii: "}")]
        return JSONStructure.decode(Entries.self, from: object, maxDelimiterCount: maxDelimitersPerChunk)
    }
}
