import Glibc
import TactusCatalogue
import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// The job that resolves files, directories, playlists, CUE sheets and URLs to tracks. It reads the drive, so it
/// does not depend on a scan, but takes tags from the catalogue where they are up to date.
final class TrackResolver {
    private static let batchSize = 500
    private static let maxCachedTrackCount = 50_000
    /// The limit on catalogue searches for moved files. A playlist from another library may lack all its files.
    private static let maxSearchCount = 2000

    private var job: LibraryJob { context.job }
    private let context: JobContext
    private let finder: FileFinder
    private let rootPaths: [Path]
    private let catalogue: Catalogue?
    private var batch = ResolvedTracks()
    private var itemCount = 0
    private var lastReport = Duration.uptime
    /// The stack of nested playlists that are being read.
    private var openPlaylists: [Path] = []
    /// The index of the current entry of the outermost playlist.
    private var entryIndex: Int32?
    /// The readers that have parsed their CUE sheets, by directory. A playlist may return to a directory many times.
    private var cueReaders: [Path: DirectoryReader] = [:]
    private var lastReader: (directory: Path, reader: DirectoryReader)?
    /// The tracks of each CUE image that has been read, by file.
    private var images: [Path: [Track]] = [:]
    private var cachedTrackCount = 0
    private var searchCount = 0

    init(_ context: JobContext) {
        let job = context.job
        self.context = context
        finder = FileFinder(textDecoder: job.textDecoder)
        rootPaths = job.roots.filter { !$0.isServer }.map(\.path)
        catalogue = job.catalogue.flatMap { try? Catalogue(Database($0, access: .read), roots: job.roots) }
    }

    /// Sends the tracks and errors of `paths` in batches, in order.
    func run(_ paths: [Path]) throws {
        var resolver = PathResolver()
        for path in paths {
            let track = Track(location: path)
            if path.isOnServer {
                try addFromServer(path)
            } else if track.isLocalFile {
                try add(resolver.resolve(path))
            } else {
                try add([track])
            }
        }
        try flush()
    }

    private func add(_ path: Path, span: Track.Span? = nil, titled title: String? = nil) throws {
        guard let file = try statFile(path) else { return }
        if Files.isDirectory(path) { return try addDirectory(path) }
        switch file.kind {
        case .playlist: try addPlaylist(path)
        case .cueSheet: try addCueSheet(path)
        case .audio:
            if let span { return try add(selectSpan(span, of: try tracks(ofImage: file, at: path))) }
            var found = try tracks(in: file, at: path, reader: reader(for: path.parent))
            if let title, found.count == 1 { found[0].applyName(fromPlaylist: title) }
            try add(found)
        }
    }

    /// Adds the tracks at the virtual `path` of a music server, which only the catalogue knows.
    private func addFromServer(_ path: Path) throws {
        let tracks = try catalogue?.tracks(atServerPath: path.normalized) ?? []
        guard !tracks.isEmpty else { return try skip(path, translatable("the server has no such track")) }
        try addToItemCount(tracks.count)
        try add(tracks)
    }

    /// Returns the status of `path`, or nil after recording an error. A file with an unknown extension counts as audio.
    private func statFile(_ path: Path) throws -> MusicFile? {
        var status = stat()
        let exclusionReason = try context.exclusionReason(toOpening: path)
        guard exclusionReason == nil, path.withCString({ stat($0, &status) }) == 0 else {
            let error = SystemError(errno, "find")
            try skip(path, exclusionReason ?? (error.isMissing ? "no such file" : error.reason))
            return nil
        }
        return MusicFile(name: path.name, kind: MusicFile.Kind(path) ?? .audio, status: status)
    }

    private func addDirectory(_ rootDirectory: Path) throws {
        var traversal = DirectoryTraversal(top: rootDirectory, context: context)
        var pending = [(path: rootDirectory, isLink: false, depth: 0)]
        var found = TrackList()
        while let next = pending.popLast() {
            switch try traversal.visit(next.path, isLink: next.isLink, depth: next.depth) {
            case .duplicate: break
            case .rejected(let reason), .unreadable(let reason): try skip(next.path, reason)
            case .enter(let listing):
                let reader = reader(for: listing)
                for file in listing.files where file.kind == .audio {
                    found.append(contentsOf: try tracks(in: file, at: listing.path / file.name, reader: reader))
                }
                for item in listing.inaccessibleEntries { try skip(listing.path / item.path, item.reason) }
                for error in reader.errors { try skip(error.path, error.reason) }
                pending += listing.directories.reversed().map { (listing.path / $0.name, $0.isLink, next.depth + 1) }
            }
        }
        if found.isEmpty { try skip(rootDirectory, "there is no playable music in this folder") }
        try add(AlbumOrder.sorted(found))
    }

    private func addPlaylist(_ path: Path) throws {
        guard !openPlaylists.contains(path) else { return try skip(path, "the playlist includes itself") }
        guard openPlaylists.count < LibraryLimits.playlistNesting else {
            return try skip(
                path, "playlists within playlists, past the limit of \(LibraryLimits.playlistNesting) levels")
        }
        openPlaylists.append(path)
        defer { openPlaylists.removeLast() }
        let playlist: Playlist
        do { playlist = try finder.readPlaylist(path) } catch { return try skip(path, error.message) }
        let isOutermost = openPlaylists.count == 1
        let isSaved = openPlaylists.allSatisfy { job.savedPlaylistDirectories.contains($0.parent.normalized) }
        for (index, entry) in zip(Int32(0)..., playlist.entries) {
            if isOutermost { entryIndex = index }
            guard var track = (isSaved ? entry.providerTrack : nil) ?? entry.track else {
                try skip(Path(entry.location), "only files and http or https streams can be played")
                continue
            }
            if !track.isLocalFile {
                let stationName = track.provider == .radio ? playlist.title ?? path.stem.description : nil
                track.title = DirectoryContext.normalizeTag(entry.title ?? stationName)
                try add([track])
            } else if track.path.isOnServer {
                try addFromServer(track.path)
            } else if let file = finder.find(track.path, from: path.parent, roots: rootPaths)
                ?? findMovedFile(of: track)
            {
                try add(file, span: entry.span, titled: entry.title)
            } else {
                try skip(Path(entry.location), "no such file, though \(path.name) names it")
            }
        }
        if isOutermost { entryIndex = nil }
        if let error = playlist.validationError { try skip(path, error) }
    }

    private func findMovedFile(of missing: Track) -> Path? {
        searchCount += 1
        guard searchCount <= Self.maxSearchCount, let file = try? catalogue?.findMovedFile(of: missing) else {
            return nil
        }
        return file.isOnServer ? nil : file
    }

    private func addCueSheet(_ path: Path) throws {
        var (images, errors) = CueImage.images(in: path, textDecoder: job.textDecoder, finder: finder)
        for image in images {
            guard let file = try statFile(image.file) else { continue }
            let outcome = try reader(for: image.file.parent).read(file, as: image) { errors.append($0) }
            try add(try tracks(from: outcome, at: image.file))
        }
        for error in errors { try skip(path, error) }
    }

    /// Returns the track in `tracks` that has `span`, or else that span of the first track's file.
    private func selectSpan(_ span: Track.Span, of tracks: [Track]) -> [Track] {
        if let cueTrack = tracks.first(where: { $0.span == span }) { return [cueTrack] }
        return tracks.prefix(1).map {
            var track = $0
            track.span = span
            track.duration = (span.end ?? $0.duration).map { max(0, $0 - span.start) }
            return track
        }
    }

    /// Returns the tracks of `file` from the catalogue if its fingerprint is unchanged, and otherwise from `reader`.
    private func tracks(in file: MusicFile, at path: Path, reader: DirectoryReader) throws -> [Track] {
        let cached = (try? catalogue?.tracks(inFile: path)) ?? []
        return try tracks(
            from: cached.first?.fingerprint == reader.fingerprint(of: file) ? .tracks(cached) : reader.read(file),
            at: path)
    }

    private func tracks(from outcome: DirectoryReader.Outcome, at path: Path) throws -> [Track] {
        switch outcome {
        case .tracks(let entries):
            try addToItemCount(entries.count)
            return entries.map(\.track)
        case .unplayable(let reason), .unreadable(let reason):
            try skip(path, reason)
            return []
        }
    }

    /// Returns the tracks into which a CUE sheet beside it splits `file`.
    private func tracks(ofImage file: MusicFile, at path: Path) throws -> [Track] {
        if let cached = images[path] {
            try addToItemCount(1)
            return cached
        }
        if cachedTrackCount > Self.maxCachedTrackCount {
            images = [:]
            cueReaders = [:]
            cachedTrackCount = 0
        }
        let directory = path.parent
        let reader =
            cueReaders[directory] ?? (try? DirectoryListing(directory)).map(reader(for:)) ?? reader(for: directory)
        let found = try tracks(in: file, at: path, reader: reader)
        cueReaders[directory] = reader
        images[path] = found.isEmpty ? nil : found
        cachedTrackCount += found.count
        return found
    }

    /// Returns a reader for `directory` that ignores CUE sheets.
    private func reader(for directory: Path) -> DirectoryReader {
        if let lastReader, lastReader.directory == directory { return lastReader.reader }
        let reader = DirectoryReader(directory, cueSheets: [], jobContext: context)
        lastReader = (directory, reader)
        return reader
    }

    private func reader(for listing: DirectoryListing) -> DirectoryReader {
        DirectoryReader(listing.path, cueSheets: listing.cueSheets, jobContext: context)
    }

    private func add(_ tracks: some Sequence<Track>) throws {
        for track in tracks {
            if !track.isLocalFile { try addToItemCount(1) }
            if let entryIndex { batch.trackEntries.append(entryIndex) }
            batch.tracks.append(track)
            if batch.tracks.count >= Self.batchSize { try flush() }
        }
    }

    /// Adds an error with `reason` to the batch, for a `path` that yields no tracks.
    private func skip(_ path: Path, _ reason: Message) throws {
        batch.errors.append(FileError(Path(bytes: path.bytes.prefix(Int(PATH_MAX))), reason))
        batch.errorEntries.append(entryIndex)
        if batch.errors.count >= Self.batchSize { try flush() }
        try addToItemCount(1)
    }

    /// Adds `items` to the count of tracks and errors, and throws if that exceeds `LibraryLimits.tracks`.
    private func addToItemCount(_ items: Int) throws {
        itemCount += items
        guard itemCount <= LibraryLimits.tracks else {
            throw TactusError("more than the limit of \(LibraryLimits.tracks) tracks", code: .limitExceeded)
        }
        // An empty batch serves as a heartbeat.
        if .uptime - lastReport > .seconds(1) { try flush() }
    }

    private func flush() throws {
        try context.send(.found(batch))
        batch = ResolvedTracks()
        lastReport = .uptime
    }
}
