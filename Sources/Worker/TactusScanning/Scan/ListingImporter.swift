import TactusCatalogue
import TactusCore
import TactusMedia
import TactusServerProtocol
import TactusText

/// The scan of a music server's root. It updates the catalogue from the server's `ListingFile`s, with no network.
final class ListingImporter {
    private let writer: CatalogueWriter
    private let progress: ScanProgressReporter
    private let tracksFile: ListingFile<ListedTrack>
    private let playlistsFile: ListingFile<ListedPlaylist>
    private let rootRecord: DirectoryRecord
    /// The directories that contain a listed track, by relative path.
    private var listedDirectories: [Path: DirectoryRecord] = [:]
    private var listedTrackIDs: Set<Int> = []

    init(_ root: LibraryRoot, listingDirectory: Path, context: JobContext) throws {
        guard let catalogue = context.job.catalogue else {
            throw TactusError("the import job for \(root.path) has no catalogue path")
        }
        writer = try CatalogueWriter(catalogue, root: root, others: context.job.roots)
        progress = ScanProgressReporter(writer: writer, context: context)
        tracksFile = ListingFile(tracksIn: listingDirectory)
        playlistsFile = ListingFile(playlistsIn: listingDirectory)
        rootRecord = try writer.directories(in: nil).first ?? writer.addDirectory("", to: nil)
        listedDirectories[""] = rootRecord
    }

    /// - Parameters:
    ///   - offlineReason: The reason why the server cannot be reached, or nil if it can.
    ///   - removesMissing: Whether the root is emptied if it has no listing, as after the server is removed.
    func run(offlineReason: Message?, removesMissing: Bool) throws {
        if Files.exists(tracksFile.path) {
            try importChanges()
        } else if removesMissing {
            try writer.remove(rootRecord)
            return try progress.finish()
        }
        let offlineCondition: SQL = "root = \(writer.rootID) AND offline != \(offlineReason != nil)"
        if try writer.database.hasRow("SELECT 1 FROM folders WHERE \(offlineCondition)") {
            try writer.write("UPDATE folders SET offline = NOT offline WHERE \(offlineCondition)")
        }
        try writer.setErrors(offlineReason.map { [FileError("", $0)] } ?? [], in: rootRecord)
        try progress.finish()
    }

    private func importChanges() throws {
        var updated = rootRecord
        updated.fingerprint =
            [tracksFile.path, playlistsFile.path].reduce(FileFingerprint()) {
                $0.mixing(FileVersion(of: $1)?.fingerprint ?? 0)
            }.value
        guard updated != rootRecord else { return }
        try tracksFile.forEachRecord(importTrack)
        try removeUnlisted()
        try importPlaylists()
        try writer.save(updated)
    }

    private func importTrack(_ listed: ListedTrack, hash: Int) throws {
        let path = listed.track.path
        // Another worker wrote the file from the server's data, so its paths are not trusted.
        guard path.components.count == 3, !path.isAbsolute, path.components.allSatisfy({ $0.bytes.first != 0x2E })
        else { return }
        try progress.addFiles(count: 1)
        let directory = try getDirectory(at: path.parent)
        let sort = SortKey.natural(path.name.description)
        let isSameFile: SQL = "folder = \(directory.id) AND sort = \(sort) AND name = \(path.name)"
        if let id = try writer.database.queryInteger("SELECT id FROM tracks WHERE \(isSameFile) AND stamp = \(hash)") {
            listedTrackIDs.insert(id)
            return
        }
        try writer.removeTracks(where: isSameFile)
        var entry = CatalogueTrack(makeTrack(from: listed.track))
        entry.hasCover = listed.ids.cover != nil
        entry.modifiedSeconds = listed.addedSeconds ?? 0
        entry.fingerprint = hash
        try writer.add(entry, toDirectory: directory.id)
        let id = writer.database.lastInsertedID
        listedTrackIDs.insert(id)
        try writer.write(
            "INSERT INTO server_tracks VALUES (\(id), \(listed.ids.resource), \(listed.ids.cover), \(listed.ids.album))"
        )
    }

    /// Returns a track with the absolute path, the normalised tags and the plausible numbers of `listed`.
    private func makeTrack(from listed: Track) -> Track {
        var track = Track(path: writer.root.path / listed.path)
        for tag in Tag.allCases { track[tag] = DirectoryContext.normalizeTag(listed[tag]) }
        track.number = listed.number.flatMap { (0...9999).contains($0) ? $0 : nil }
        track.disc = listed.disc.flatMap { (0...9999).contains($0) ? $0 : nil }
        track.duration = listed.duration.flatMap { (0...1e7).contains($0) ? $0 : nil }
        return track
    }

    /// Returns the directory at the relative `path`, after adding it and its parent if they are new.
    private func getDirectory(at path: Path) throws -> DirectoryRecord {
        if let directory = listedDirectories[path] { return directory }
        let parent = try getDirectory(at: path.components.count > 1 ? path.parent : "")
        let id = try writer.database.queryInteger(
            "SELECT id FROM folders WHERE root = \(writer.rootID) AND path = \(path)")
        let directory = try id.map { DirectoryRecord(id: $0, path: path) } ?? writer.addDirectory(path, to: parent)
        listedDirectories[path] = directory
        return directory
    }

    private func removeUnlisted() throws {
        let directories = try writer.database.map("SELECT id, path FROM folders WHERE root = \(writer.rootID)") {
            (id: $0.int(), path: $0.path())
        }
        for directory in directories {
            let trackIDs = try writer.database.map("SELECT id FROM tracks WHERE folder = \(directory.id)") { $0.int() }
            if listedDirectories[directory.path] == nil {
                try writer.removeDirectories(where: "id = \(directory.id)")
            } else {
                for id in trackIDs where !listedTrackIDs.contains(id) { try writer.removeTracks(where: "id = \(id)") }
            }
            try progress.addFiles(count: 0)
        }
    }

    private func importPlaylists() throws {
        try writer.removePlaylists(in: rootRecord)
        guard Files.exists(playlistsFile.path) else { return }
        try playlistsFile.forEachRecord { playlist, _ in
            let name = playlist.name.name
            let resources = playlist.resources.prefix(LibraryLimits.playlistEntries)
            try writer.write(
                """
                INSERT INTO playlists VALUES (
                    \(writer.rootID), \(rootRecord.id), \(name), \(DirectoryContext.normalizeTag(playlist.title)),
                    \(resources.count), \(writer.addedTime ?? 0))
                """)
            for (index, resource) in resources.enumerated() {
                try writer.write(
                    "INSERT OR REPLACE INTO server_playlist_entries VALUES (\(rootRecord.id), \(name), \(index), \(resource))"
                )
            }
            try progress.addFiles(count: 0)
        }
    }
}
