import Synchronization
import TactusCore
import TactusMedia

/// A change to the name of a saved playlist or of a station.
package enum Rename: Hashable, Codable, Sendable {
    case playlist(from: String, to: String)
    case station(address: Path, from: String, to: String)
}

extension SavedMediaReference {
    /// Returns the reference with the name that `rename` gives it, or unchanged if `rename` concerns another item.
    ///
    /// - Parameter lists: The store that gives the path of a saved playlist.
    package func applying(_ rename: Rename, in lists: SavedLists) -> SavedMediaReference {
        switch rename {
        case .playlist(let oldName, let newName):
            let hasOldPath = id == nil && location == lists.path(ofPlaylist: oldName)
            guard hasOldPath || localReference == .playlist(name: oldName, key: nil) else { return self }
            let newID = LocalReference.playlist(name: newName, key: nil).id
            return SavedMediaReference(title: newName, id: newID, location: lists.path(ofPlaylist: newName))
        case .station(let url, _, let newName):
            guard provider == .radio, location == url else { return self }
            return SavedMediaReference(Track(streamURL: url, title: newName))
        }
    }
}

/// A write-ahead journal of the renames that RFID bindings, alarms or settings may not have stored yet. The next
/// start-up uses it to complete a rename that a power cut interrupted. All methods block.
package final class RenameJournal: Sendable {
    private static let document = UserStore.Document<[Rename]>("renames", empty: [])

    private let file: Path
    private let files: RetryingFileStore
    private let lock = Mutex(())

    init(directory: Path, files: RetryingFileStore) {
        file = directory / "renames.json"
        self.files = files
    }

    /// The recorded renames, oldest first.
    var entries: [Rename] {
        (try? files.read(file, maxByteCount: UserStore.maxFileSize) { try Self.document.decode($0, from: file) }) ?? []
    }

    func append(_ renames: [Rename]) { update { $0 += renames } }

    /// Removes the oldest entry for each of `renames`.
    package func remove(_ renames: [Rename]) {
        var counts = Dictionary(renames.map { ($0, 1) }, uniquingKeysWith: +)
        update { entries in
            entries.removeAll { entry in
                counts[entry, default: 0] -= 1
                return counts[entry, default: 0] >= 0
            }
        }
    }

    /// Applies `change` to the journal. A failed write does not stop the rename, since `files` retries it.
    private func update(_ change: (inout [Rename]) -> Void) {
        lock.withLock { _ in
            let oldEntries = entries
            var newEntries = oldEntries
            change(&newEntries)
            guard newEntries != oldEntries else { return }
            try? files.write(newEntries.isEmpty ? nil : Self.document.encode(newEntries), to: file)
        }
    }
}
