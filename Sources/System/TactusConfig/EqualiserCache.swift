import Synchronization
import TactusCore
import TactusDSP

/// A persistent cache of each equaliser file's last valid content. It is used while the file is missing or damaged,
/// because dropping the file's preamp would raise the level. Its methods block on the disk.
final class EqualiserCache: Sendable {
    private struct Entry: Codable, Equatable {
        let path: String
        /// The equalisation, in the one-line format of `audio.eq`.
        let bands: String
    }

    private struct Contents: Codable, Equatable {
        var version = 1
        /// The cached files, from the least to the most recently changed.
        var entries: [Entry] = []
    }

    private static let maxEntryCount = 32

    private let file: Path
    /// The contents that the last write failed to save, or nil if `file` is up to date.
    private let unsavedContents = Mutex<Contents?>(nil)

    init(stateDirectory: Path) { file = stateDirectory / "equalisers.json" }

    func getEqualisation(for path: Path) -> Equalisation? {
        loadContents().entries.last { $0.path == path.description }.flatMap { Equalisation($0.bands) }
    }

    /// Records `equalisation` as the content of `path`. It writes only after a change or a failed write.
    func store(_ equalisation: Equalisation, for path: Path) {
        let entry = Entry(path: path.description, bands: equalisation.description)
        var contents = loadContents()
        guard !contents.entries.contains(entry) || unsavedContents.withLock({ $0 != nil }) else { return }
        contents.entries = contents.entries.filter { $0.path != entry.path }.suffix(Self.maxEntryCount - 1) + [entry]
        do {
            try Files.createDirectory(file.parent)
            try Files.replace(file, with: Array(contents.jsonText.utf8))
            unsavedContents.withLock { $0 = nil }
        } catch {
            Log.warning("cannot save the copy of \(path): \(error)")
            unsavedContents.withLock { [contents] in $0 = contents }
        }
    }

    private func loadContents() -> Contents {
        unsavedContents.withLock { $0 } ?? (try? Contents.read(jsonText: Files.read(file))) ?? Contents()
    }
}
