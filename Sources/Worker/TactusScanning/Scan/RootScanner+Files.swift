import TactusCatalogue
import TactusCore
import TactusDecoding
import TactusMedia
import TactusPlaylists
import TactusText

extension RootScanner {
    /// Reads the new and changed files in `listing`, and removes the tracks of missing files. Returns false if a file
    /// could not be read, and must be tried again by the next scan.
    func updateFiles(of directory: DirectoryRecord, from listing: DirectoryListing) throws -> Bool {
        // CUE sheets and playlists bypass `OpenFile`, so the check for an outdated sandbox is called explicitly.
        for file in listing.files where file.kind != .audio { accessDeniedHandler(listing.path / file.name) }
        let reader = DirectoryReader(listing.path, cueSheets: listing.cueSheets, jobContext: context)
        var unlistedFiles: [Path: Int] = [:]
        try writer.database.forEach("SELECT name, stamp FROM tracks WHERE folder = \(directory.id)") {
            unlistedFiles[$0.path()] = $0.int()
        }
        var errors = listing.inaccessibleEntries
        for error in errors { unlistedFiles[error.path] = nil }
        var isComplete = true

        let audioFiles = listing.files.filter { $0.kind == .audio }.map {
            (file: $0, storedFingerprint: unlistedFiles.removeValue(forKey: $0.name))
        }
        let changedFiles = audioFiles.filter { $0.storedFingerprint != reader.fingerprint(of: $0.file) }
        try progress.addFiles(count: audioFiles.count - changedFiles.count)
        reader.prefetcher = prefetcher
        if prefetcher == nil, changedFiles.count > 2, !job.tracesEachFile {
            reader.prefetcher = TagPrefetcher(
                in: listing.path, files: changedFiles.map(\.file), textDecoder: job.textDecoder)
        }
        for (file, storedFingerprint) in changedFiles {
            try progress.addFiles(count: 1)
            var entries: [CatalogueTrack] = []
            switch try reader.read(file) {
            case .tracks(let found): entries = found
            case .unplayable(let reason): errors.append(FileError(file.name, reason))
            case .unreadable(let reason):
                errors.append(FileError(file.name, reason))
                // A file that crashes workers is retried only after its directory changes.
                isComplete = isComplete && reason == LibraryJob.crashReason
                continue
            }
            if storedFingerprint != nil { try remove(file.name, from: directory) }
            for entry in entries { try writer.add(entry, toDirectory: directory.id) }
        }
        for name in unlistedFiles.keys { try remove(name, from: directory) }

        errors += reader.errors.map { FileError($0.path.name, $0.reason) }
        errors += try updatePlaylists(of: directory, from: listing)
        try writer.setErrors(errors, in: directory)
        return isComplete
    }

    private func remove(_ name: Path, from directory: DirectoryRecord) throws {
        try writer.removeTracks(
            where: "folder = \(directory.id) AND sort = \(SortKey.natural(name.description)) AND name = \(name)")
    }

    /// Stores the stream entries of each playlist file as stations, and a file with other entries as a playlist.
    /// Returns the errors in those files.
    private func updatePlaylists(of directory: DirectoryRecord, from listing: DirectoryListing) throws -> [FileError] {
        try writer.removePlaylists(in: directory)
        var errors: [FileError] = []
        for file in listing.files where file.kind == .playlist {
            let playlist: Playlist
            let finder = FileFinder(textDecoder: job.textDecoder)
            do { playlist = try finder.readPlaylist(listing.path / file.name) } catch {
                errors.append(FileError(file.name, error.message))
                continue
            }
            let title = DirectoryContext.normalizeTag(playlist.title) ?? job.textDecoder.decode(file.name.stem.bytes)
            let stations = playlist.stations(named: title)
            for station in stations.prefix(LibraryLimits.stationsInPlaylist) {
                try writer.write(
                    "INSERT INTO stations VALUES (\(writer.rootID), \(directory.id), \(station.path), \(DirectoryContext.normalizeTag(station.title)))"
                )
            }
            if stations.count > LibraryLimits.stationsInPlaylist {
                errors.append(
                    FileError(file.name, "more than the limit of \(LibraryLimits.stationsInPlaylist) stations"))
            }
            if let error = playlist.validationError { errors.append(FileError(file.name, error)) }
            guard playlist.entries.count > stations.count else { continue }
            try writer.write(
                """
                INSERT INTO playlists
                VALUES (\(writer.rootID), \(directory.id), \(file.name), \(title), \(playlist.entries.count), \(file.modifiedSeconds))
                """)
        }
        return errors
    }
}
