import Synchronization
import TactusCore

/// The table of the uploads that a client may resume. It is thread-safe.
///
/// Removing an incomplete file frees its blocks, which can take seconds, so the UI thread must not call this class.
final class ResumableUploads: Sendable {
    /// The identity of an upload. A request resumes one only if every member is equal.
    struct Key: Equatable, Sendable {
        let clientID: String
        /// The value of the parameter `upload`, which the client chooses.
        let id: String
        let destination: UploadDestination
    }

    /// The time after the last upload at which the incomplete ones are discarded.
    static let lifetime = Duration.seconds(3600)
    private static let maxCount = 16

    /// The uploads, oldest first. A stored one is kept for a client that missed the response.
    private let entries = Mutex<[(key: Key, file: UploadFile)]>([])

    /// Returns the file of `key`, unless it was stored and has since been deleted.
    func findFile(for key: Key) -> UploadFile? {
        guard let file = entries.withLock({ $0.last { $0.key == key }?.file }) else { return nil }
        return file.storedPath.map(Files.exists) == false ? nil : file
    }

    /// Adds `file`. Beyond `maxCount` it evicts a stored file, or else the oldest incomplete one.
    func insert(_ file: UploadFile, for key: Key) {
        let existing = entries.withLock { $0 }
        let evicted = existing.first { $0.file.storedPath != nil } ?? existing.first
        entries.withLock { entries in
            entries.removeAll { $0.key == key || existing.count >= Self.maxCount && $0.key == evicted?.key }
            entries.append((key, file))
        }
    }

    func remove(_ key: Key) { entries.withLock { $0.removeAll { $0.key == key } } }

    func removeAll() { entries.withLock { $0 = [] } }
}
