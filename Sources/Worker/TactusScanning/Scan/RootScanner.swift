import Glibc
import TactusCatalogue
import TactusCore
import TactusMedia

/// A scan of one root, which updates the catalogue. Tracks are deleted only when a readable directory no longer lists
/// them. Tracks that cannot be reached are marked offline.
final class RootScanner {
    let context: JobContext
    var job: LibraryJob { context.job }
    let writer: CatalogueWriter
    let progress: ScanProgressReporter

    /// The prefetcher of the subtree being scanned, if that subtree is new and all its files must be read.
    private(set) var prefetcher: TagPrefetcher?

    private let removesMissing: Bool
    private var traversal: DirectoryTraversal
    private var watches = InotifyWatches()

    init(_ root: LibraryRoot, context: JobContext, removesMissing: Bool) throws {
        guard let catalogue = context.job.catalogue else {
            throw TactusError("the scan job for \(root.path) has no catalogue path")
        }
        self.context = context
        self.removesMissing = removesMissing
        writer = try CatalogueWriter(catalogue, root: root, others: context.job.roots)
        progress = ScanProgressReporter(writer: writer, context: context)
        traversal = DirectoryTraversal(top: root.path, context: context)
    }

    /// Scans the directories of `changedWatches`, or all directories if that is nil.
    func run(changedWatches: Set<Int32>?) throws -> RootState {
        let rootRecord = try writer.directories(in: nil).first ?? writer.addDirectory("", to: nil)
        let position = WalkPosition(depth: 0, parentDevice: nil, progressRange: 0...1)
        if let changedWatches {
            try scanChanged(rootRecord, at: position, changedWatches)
        } else {
            try scan(rootRecord, at: position)
        }
        try progress.finish()
        if try writer.directories(in: nil).contains(where: \.isOffline) { return .offline }
        let isPartlyOffline = try writer.database.hasRow(
            "SELECT 1 FROM folders WHERE offline AND root = \(writer.rootID)")
        return watches.reportsAllChanges && !isPartlyOffline ? .watched : .unwatched
    }

    /// The traversal state of one directory: its depth, its parent's device and its share of the progress.
    private struct WalkPosition {
        let depth: Int
        let parentDevice: UInt64?
        /// The part of the scan's progress, within 0...1, that this directory and its subdirectories account for.
        let progressRange: ClosedRange<Double>
        var isLink = false

        func child(_ index: Int, of count: Int, device: UInt64?, isLink: Bool = false) -> WalkPosition {
            let step = (progressRange.upperBound - progressRange.lowerBound) / Double(count)
            let start = progressRange.lowerBound + step * Double(index)
            return WalkPosition(
                depth: depth + 1, parentDevice: device, progressRange: start...start + step, isLink: isLink)
        }
    }

    /// Walks the catalogue's directories, and lists only those whose watch is in `changed`. Returns whether the subtree
    /// of `directory` contains music.
    @discardableResult
    private func scanChanged(_ directory: DirectoryRecord, at position: WalkPosition, _ changed: Set<Int32>) throws
        -> Bool
    {
        let path = writer.root.path / directory.path
        let isLink = position.depth > 0 && Files.isLink(path)
        guard !job.tracesEachFile, !isLink, !directory.isOffline, let watch = watches.add(path),
            !changed.contains(watch)
        else {
            var position = position
            position.isLink = isLink
            return try scan(directory, at: position, changed: changed)
        }
        try progress.advance(to: position.progressRange.lowerBound)
        let children = try writer.directories(in: directory)
        var gainedMusic = false
        for (index, child) in children.enumerated() {
            if try scanChanged(child, at: position.child(index, of: children.count, device: nil), changed) {
                gainedMusic = true
            }
        }
        guard gainedMusic, !directory.hasMusic else { return directory.hasMusic }
        var updated = directory
        updated.hasMusic = true
        try writer.save(updated)
        return true
    }

    /// Lists and updates the directory `stored`. Returns whether its subtree contains music.
    @discardableResult
    private func scan(_ stored: DirectoryRecord, at position: WalkPosition, changed: Set<Int32>? = nil) throws -> Bool {
        try progress.advance(to: position.progressRange.lowerBound)
        let path = writer.root.path / stored.path
        switch try traversal.visit(
            path, isLink: position.isLink, depth: position.depth, beforeListing: { _ = watches.add(path) })
        {
        case .enter(let listing):
            let mayBeAbsent = listing.isEmpty && (position.depth == 0 || stored.isMountPoint) && !removesMissing
            guard mayBeAbsent, try writer.containsTracks(stored) else {
                return try update(stored, from: listing, at: position, changed: changed)
            }
            return try markOffline(
                stored, "empty, as when its drive is absent; if its music is gone, run `tactus library scan --forget`")
        case .unreadable(let reason) where !removesMissing: return try markOffline(stored, reason)
        case .unreadable(let reason), .rejected(let reason): return try removeContents(stored, reason)
        case .duplicate: return try removeContents(stored, nil)
        }
    }

    /// Updates the directory `stored` and its subtree from `listing`. Returns whether the subtree contains music.
    private func update(
        _ stored: DirectoryRecord, from listing: DirectoryListing, at position: WalkPosition, changed: Set<Int32>?
    ) throws
        -> Bool
    {
        var directory = stored
        directory.isOffline = false
        if let device = position.parentDevice { directory.isMountPoint = device != listing.identity.device }
        if position.depth == 0 || directory.isMountPoint { watches.checkFileSystem(of: listing.path) }
        let fingerprint = listing.fingerprint.mixing(job.textDecoder.codePage.utf8).value
        if fingerprint == stored.fingerprint, !stored.isOffline {
            try progress.addFiles(count: listing.files.count)
        } else {
            directory.fingerprint = try updateFiles(of: stored, from: listing) ? fingerprint : 0
        }
        let hasMusicBeneath = try updateSubdirectories(of: directory, from: listing, at: position, changed: changed)
        directory.hasMusic = hasMusicBeneath || listing.files.contains { $0.kind == .audio }
        if directory != stored { try writer.save(directory) }
        return directory.hasMusic
    }

    /// Scans the subdirectories in `listing`, and removes those that it lacks. Returns whether any contains music.
    private func updateSubdirectories(
        of directory: DirectoryRecord, from listing: DirectoryListing, at position: WalkPosition, changed: Set<Int32>?
    ) throws -> Bool {
        var unlistedDirectories = Dictionary(try writer.directories(in: directory).map { ($0.path.name, $0) }) { $1 }
        var hasMusic = false
        let outerPrefetcher = prefetcher
        defer { prefetcher = outerPrefetcher }
        if outerPrefetcher == nil, unlistedDirectories.isEmpty, !listing.directories.isEmpty, !job.tracesEachFile {
            prefetcher = TagPrefetcher(
                in: listing.path, subdirectories: listing.realDirectoryNames, textDecoder: job.textDecoder)
        }
        for (index, (name, isLink)) in listing.directories.enumerated() {
            let position = position.child(
                index, of: listing.directories.count, device: listing.identity.device, isLink: isLink)
            let childHasMusic =
                switch (unlistedDirectories.removeValue(forKey: name), changed) {
                case (let stored?, let changed?): try scanChanged(stored, at: position, changed)
                case (let stored, _):
                    try scan(stored ?? writer.addDirectory(directory.path / name, to: directory), at: position)
                }
            hasMusic = hasMusic || childHasMusic
        }
        for (name, missing) in unlistedDirectories {
            guard !removesMissing, listing.inaccessibleEntries.contains(where: { $0.path == name }) else {
                try writer.remove(missing)
                continue
            }
            try writer.markOffline(missing)
            hasMusic = hasMusic || missing.hasMusic
        }
        return hasMusic
    }

    /// Marks the subtree of `directory` offline, unless it has no tracks to keep. Returns whether it contains music.
    private func markOffline(_ directory: DirectoryRecord, _ reason: Message) throws -> Bool {
        guard try directory.path.isEmpty || writer.containsTracks(directory) else {
            return try removeContents(directory, reason)
        }
        try writer.setErrors([FileError("", reason)], in: directory)
        try writer.markOffline(directory)
        return true
    }

    /// Deletes the contents of `directory`, and keeps its row for the error `reason`. Returns false: no music is left.
    private func removeContents(_ directory: DirectoryRecord, _ reason: Message?) throws -> Bool {
        let empty = DirectoryRecord(
            id: directory.id, path: directory.path, isOffline: directory.path.isEmpty, hasMusic: false)
        if directory != empty {
            for child in try writer.directories(in: directory) { try writer.remove(child) }
            try writer.removeTracks(where: "folder = \(directory.id)")
            try writer.removePlaylists(in: directory)
            try writer.save(empty)
        }
        try writer.setErrors(reason.map { [FileError("", $0)] } ?? [], in: directory)
        return false
    }
}

extension Files {
    fileprivate static func isLink(_ path: Path) -> Bool {
        var status = stat()
        return path.withCString { lstat($0, &status) } == 0 && status.st_mode & S_IFMT == S_IFLNK
    }
}
