import FoundationEssentials
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The contents of `player.json`: all player state except the queue. The property names are its keys.
struct Checkpoint: Equatable, Codable, Sendable {
    static let fileName: Path = "player.json"

    var version = 1
    var volume: Int
    var isMuted = false
    var modes = PlayModes()
    var state = NowPlaying.State.stopped
    /// The id of an entry in the saved queue.
    var entry: Int?
    var position = 0.0
    /// The sound card that `auto` chose.
    var card: String?
    /// The audiobook positions. Only the most recent are encoded; `BookFile` holds the rest.
    var bookmarks = ResumePositionStore()

    static func read(from directory: Path) throws -> Checkpoint {
        let bytes = try Files.read(directory / fileName)
        guard let checkpoint = JSONStructure.decode(Self.self, from: bytes, maxDelimiterCount: 1_000_000) else {
            throw TactusError.damagedFile
        }
        try checkFormatVersion(checkpoint.version, supported: 1...1, of: fileName)
        return checkpoint
    }

    /// Returns the contents of `player.json`.
    func encode() throws -> [UInt8] {
        var small = self
        small.bookmarks = bookmarks.split(latest: BookFile.booksInCheckpoint).latest
        return Array(try JSONEncoder().encode(small))
    }

    func write(to directory: Path) throws { try Files.replace(directory / Self.fileName, with: encode()) }
}
