import TactusCatalogue
import TactusCore

/// The asynchronous interface to an `EpisodeDatabase`. The file and the thread are created by the first request.
final class EpisodeStore: @unchecked Sendable {
    private let file: Path
    private let queue = BackgroundQueue(name: "podcasts")
    /// The open database. Only `queue` accesses it.
    private var database: EpisodeDatabase?

    init(file: Path) { self.file = file }

    /// Runs `work` in the background. If the database is corrupt, it is replaced by an empty one and `work` runs again.
    @MainActor
    func run<Value: Sendable>(_ work: @escaping @Sendable (EpisodeDatabase) throws -> Value) async throws -> Value {
        try await queue.run { [self] in
            do { return try work(open()) } catch  where TactusError(error).code == .catalogueCorrupt {
                Log.warning("recreating \(file): \(error)")
                database = nil
                Self.removeDatabase(file)
                return try work(open())
            }
        }
    }

    /// Deletes the database `file` and its write-ahead log. It blocks.
    static func removeDatabase(_ file: Path) {
        for suffix in ["-wal", "-shm", ""] { try? Files.remove(file.appending(suffix: suffix)) }
    }

    private func open() throws -> EpisodeDatabase {
        let opened = try database ?? EpisodeDatabase(file)
        database = opened
        return opened
    }
}
