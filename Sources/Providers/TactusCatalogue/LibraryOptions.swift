import TactusConfig
import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The configuration of the local library and its workers.
package struct LibraryOptions: Equatable, Sendable {
    /// The directory of the catalogue, the saved playlists and the saved stations.
    package var stateDirectory: Path
    /// The path of the worker program.
    package var worker = Worker.defaultProgram
    package var settings = Settings()
    /// The interval between scans of a root that inotify cannot watch, such as a share. Nil disables those scans.
    package var rescanInterval: Duration? = .seconds(15 * 60)
    /// The interval between scans of a root that is offline.
    package var offlineRetryInterval = Duration.seconds(30)
    /// The time without further changes after which a changed directory is scanned.
    package var debounceInterval = Duration.seconds(1)
    /// The time without a message after which a worker counts as hung.
    package var workerTimeout = Duration.seconds(30)

    /// Returns the path of the catalogue file in `directory`.
    package static func catalogue(in directory: Path) -> Path { directory / "catalogue.sqlite" }

    /// Returns the directory that contains a directory of listing files for each music server.
    package static func listings(in directory: Path) -> Path { directory / "servers" }

    /// Returns the directory of the listing files of the server at `root`.
    package func getListingDirectory(of root: LibraryRoot) -> Path {
        Self.listings(in: stateDirectory) / Path(root.volume)
    }

    package init(stateDirectory: Path) { self.stateDirectory = stateDirectory }
}
