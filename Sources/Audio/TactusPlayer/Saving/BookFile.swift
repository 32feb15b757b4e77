import FoundationEssentials
import TactusCore
import TactusMedia

/// The contents of `books.json`: all audiobook positions, once there are more than a `Checkpoint` holds.
///
/// The file is rewritten only when the set of most recent books changes. For those, the checkpoint takes precedence.
struct BookFile: Codable, Sendable {
    static let fileName: Path = "books.json"
    static let booksInCheckpoint = 20

    var version = 1
    var bookmarks: ResumePositionStore

    static func read(from directory: Path) throws -> ResumePositionStore {
        let bytes = try Files.read(directory / fileName, limit: 64 << 20)
        guard let file = JSONStructure.decode(Self.self, from: bytes, maxDelimiterCount: 4_000_000) else {
            throw TactusError.damagedFile
        }
        try checkFormatVersion(file.version, supported: 1...1, of: fileName)
        return file.bookmarks
    }

    func encode() throws -> [UInt8] { Array(try JSONEncoder().encode(self)) }

    func write(to directory: Path) throws { try Files.replace(directory / Self.fileName, with: encode()) }
}
