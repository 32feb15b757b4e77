import TactusCatalogue
import TactusCore
import TactusMedia
import TactusUserData

/// The blocking interface to the local library, for background threads. It holds a copy of the roots and settings from
/// the time when `LocalProvider.access` was read.
package struct LocalLibraryAccess: Sendable {
    package let roots: [LibraryRoot]
    package let userStore: UserStore
    let options: LibraryOptions
    let catalogue: CatalogueFile

    package var savedLists: SavedLists { userStore.lists }

    var worker: LibraryWorkerClient {
        LibraryWorkerClient(options: options, roots: roots, catalogue: catalogue.pathIfOpen)
    }

    /// Runs `body` in one read transaction on a new connection.
    package func read<Value>(_ body: (BrowseQueryExecutor) throws -> Value) throws -> Value {
        try openConnection().read(body)
    }

    /// Converts files, directories, playlists, CUE sheets and stream URLs to tracks.
    package func resolveTracks(at paths: [Path]) -> ResolvedTracks {
        savedLists.withReadablePaths(paths) { worker.resolveTracks(at: $0, savedPlaylistDirectories: $1) }
    }

    /// Downloads the M3U or PLS playlist at `url`, and returns its streams.
    package func fetchPlaylist(at url: Path) throws(TactusError) -> TrackList { try worker.fetchPlaylist(at: url) }
    /// Returns the station at `url`, with the name that it broadcasts. Throws if its stream does not play.
    package func probeStation(at url: Path) throws(TactusError) -> Track {
        Track(streamURL: url, title: try worker.probeStation(at: url))
    }

    /// Returns every tag of `file`, under the names that the file uses.
    package func readComments(in file: Path) throws(TactusError) -> [FileComment] { try worker.readComments(in: file) }

    /// Adds `track` to the history. For a local track, it also records that its album was played today.
    package func recordPlay(of track: Track) throws {
        var album: AlbumReference?
        if track.isLocalFile,
            case .album(let reference)? = try read({ try $0.catalogue.album(containing: track) })?.query
        {
            album = reference
        }
        try userStore.recordPlay(of: SavedMediaReference(track), on: album, day: BrowseQueryExecutor.currentDay)
    }

    /// Finds the tracks of `reference` by its id, or else by its path or playlist name.
    func loadMedia(for reference: SavedMediaReference) throws -> ResolvedMedia {
        var updated = reference
        // A file outside the library must play even while the catalogue is unreadable.
        let match = try? read { executor in
            let target =
                try reference.localReference.flatMap(executor.findTarget)
                ?? reference.location.flatMap(executor.findTarget(at:))
            return try target.map { (target: $0, id: try executor.makeReference(to: $0)?.id) }
        }
        if let match {
            updated.id = match.id ?? reference.id
            updated.location = LibraryItem(match.target, title: "").location
        }
        let resolved: ResolvedTracks =
            switch (match?.target, updated.location) {
            case (.plays(let track), _): ResolvedTracks(tracks: [track])
            // A path is read from the disk, since a running scan may have catalogued only part of it.
            case (_, let path?) where path.isAbsolute:
                path.isOnServer || userStore.files.exists(path) ? resolveTracks(at: [path]) : ResolvedTracks()
            case (.opens(let query), _): ResolvedTracks(tracks: try read { try $0.tracks(in: query) })
            case (nil, _): ResolvedTracks()
            }
        if let first = resolved.tracks.first, !first.isOnDisk || Files.exists(first.path) {
            return ResolvedMedia(reference: updated, tracks: resolved.tracks)
        }
        guard let error = resolved.errors.first else { throw TactusError.noMusic(at: reference) }
        throw TactusError(translatable("cannot play \(error.path): \(error.reason)"))
    }

    /// Opens a separate connection to the catalogue, so that slow queries on it do not delay the screen.
    package func openConnection() throws -> CatalogueConnection {
        CatalogueConnection(database: try catalogue.connect(), access: self)
    }
}

/// A short-lived, read-only catalogue connection for one thread. If the file is replaced, it still reads the old one.
package struct CatalogueConnection {
    let database: Database
    let access: LocalLibraryAccess

    /// Runs `body` in one read transaction.
    package func read<Value>(_ body: (BrowseQueryExecutor) throws -> Value) throws -> Value {
        try Catalogue.read(database, roots: access.roots) {
            try body(BrowseQueryExecutor(catalogue: $0, userStore: access.userStore))
        }
    }
}
