import TactusAccess
import TactusAutomation
import TactusCatalogue
import TactusConfig
import TactusCore
import TactusInput
import TactusPlayer
import TactusPodcastProvider
import TactusRadioDirectory
import TactusServerLibrary
import TactusUserData

/// A read-only check of the files in a state directory, for `tactus doctor`. Every call blocks.
package struct StateInspector: Sendable {
    private struct VersionHeader: Decodable {
        let version: Int
    }

    /// A placeholder that decodes from any JSON value, to check a document whose type is unknown.
    private struct IgnoredValue: Codable, Equatable {
        init() {}
        init(from decoder: any Decoder) {}
    }

    /// Small JSON files whose readers use a default in place of a damaged one.
    private static let optionalFileNames: [Path] = [
        "equalisers.json", "guide.json", "panel-trial.json", "server-accounts.json", "shares.json",
    ]

    private let stateDirectory: Path

    package init(stateDirectory: Path) { self.stateDirectory = stateDirectory }

    /// Reads every known document of `store`, which records the faults that it finds.
    static func checkFiles(in store: UserStore) {
        store.checkFiles()
        AutomationCoordinator.checkFiles(in: store)
        PINLockout.checkFiles(in: store)
        PairedClientStore.checkFiles(in: store)
        store.check(Podcast.document)
        store.check(DirectoryState.document)
        ServerLibrary.checkFiles(in: store)
    }

    /// Returns the faults of all files except the settings, which have their own check.
    package func findFaults() -> [StorageFault] {
        let userStore = UserStore(stateDirectory: stateDirectory)
        // The untyped check runs first, since a later check of the same document replaces its result.
        for name in userStore.names(startingWith: "") where name != "stickers" {
            userStore.check(UserStore.Document(name, empty: IgnoredValue()))
        }
        Self.checkFiles(in: userStore)
        let playerFaults = Player.checkFiles(in: stateDirectory).map {
            StorageFault(unreadable: $0.file, error: $0.error)
        }
        return userStore.files.faults + playerFaults + findOptionalFileFaults()
    }

    /// Returns the relative name of every file that this release cannot read, the settings and the catalogue included.
    /// Unlike the other checks it may write, since it checkpoints the catalogue.
    package func findUnreadableFiles() -> [Path] {
        var files = findFaults().filter { $0.kind == .unreadable }.map(\.file)
        let overrides = Overrides(stateDirectory: stateDirectory)
        if overrides.readValues() == nil { files.append(overrides.file) }
        let catalogue = LibraryOptions.catalogue(in: stateDirectory)
        if !CatalogueFile.checkpointAndValidate(catalogue) { files.append(catalogue) }
        return Set(files).filter(Files.exists).compactMap { $0.relative(to: stateDirectory) }.sorted()
    }

    /// Returns the faults of the calibration and of the other files that no store reports.
    func findOptionalFileFaults() -> [StorageFault] {
        let calibrationFile = Calibration.file(in: stateDirectory)
        let files: [Path] = [calibrationFile] + Self.optionalFileNames.map { stateDirectory / $0 }
        return files.filter(Files.exists).compactMap { (file: Path) -> StorageFault? in
            do {
                if file == calibrationFile { _ = try Calibration(loading: file) }
                let bytes = try Files.read(file, limit: 1 << 20)
                guard let header = JSONStructure.decode(VersionHeader.self, from: bytes, maxDelimiterCount: 50_000)
                else {
                    throw TactusError(translatable("\(file) is damaged"))
                }
                try checkFormatVersion(header.version, supported: 1...1, of: file)
                return nil
            } catch {
                return StorageFault(unreadable: file, error: error)
            }
        }
    }

    /// Returns the files that a store has renamed to `*.unreadable*`.
    package func findRenamedFiles() -> [Path] {
        [stateDirectory, stateDirectory / "user"].flatMap { directory in
            ((try? Files.list(directory)) ?? []).filter { $0.description.contains(".unreadable") }.map {
                directory / $0
            }
        }
    }
}
