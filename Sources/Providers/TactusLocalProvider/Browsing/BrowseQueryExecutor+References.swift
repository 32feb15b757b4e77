import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// Conversion between items and `LocalReference` values, which still find music that has moved or been retagged.
extension BrowseQueryExecutor {
    /// Returns nil if `target` is outside the library or has no stable identity, as for a search.
    func makeReference(to target: LibraryItem.Target) throws -> LocalReference? {
        switch target {
        case .plays(let track): return TrackReference(track).map(LocalReference.track)
        case .opens(.album(let album)): return .album(album)
        case .opens(.book(let book)):
            return try catalogue.parts(of: book).first.flatMap(TrackReference.init).map(LocalReference.book)
        case .opens(.playlist(let path)):
            return try playlists().first { $0.path == path }.map {
                .playlist(name: $0.name, key: $0.isSaved ? nil : key(for: path))
            }
        case .opens(.directory(let path)):
            guard let key = key(for: path),
                let track = try catalogue.tracks("WHERE \(catalogue.subtreeCondition(path)) LIMIT 1").first?.track,
                let sample = TrackReference(track), let subpath = track.path.parent.relative(to: path)
            else { return nil }
            return .directory(key, sample: sample, depth: subpath.components.count)
        case .opens: return nil
        }
    }

    /// Returns the item at the stored location if there still is one, or else the item found by the stored tags.
    func findItem(for reference: LocalReference) throws -> LibraryItem? {
        switch reference {
        case .track(let track): return try catalogue.findTrack(track)?.item
        case .book(let part): return try catalogue.findTrack(part).flatMap { try catalogue.book(containing: $0.track) }
        case .album(let album): return try catalogue.albums("WHERE a.id = \(try catalogue.id(of: album))").first
        case .playlist(let name, let key):
            let candidates = try playlists().filter { $0.isSaved == (key == nil) }
            let path = key.flatMap(catalogue.roots.path)
            return (candidates.first { $0.path == path } ?? candidates.first { $0.name == name })?.item
        case .directory(let key, let sample, let depth):
            return try findDirectory(key, sample: sample, depth: depth).map {
                LibraryItem(.opens(.directory($0)), title: TextDecoder.standard.decode($0.name.bytes))
            }
        }
    }

    func findTarget(for reference: LocalReference) throws -> LibraryItem.Target? {
        try findItem(for: reference)?.target
    }

    /// Returns the target for a user-supplied `location`: an absolute path, or the name of a playlist.
    func findTarget(at location: Path) throws -> LibraryItem.Target? {
        guard location.isAbsolute else {
            let name = location.description.folded
            return try playlists().first { $0.name.folded == name }?.item.target
        }
        if try catalogue.hasDirectory(location) { return .opens(.directory(location)) }
        if Playlist.fileExtensions.contains(location.fileExtension) { return .opens(.playlist(location)) }
        let tracks = try catalogue.tracks(inFile: location)
        return tracks.count == 1 ? .plays(tracks[0].track) : nil
    }

    /// Returns an offline item with the stored tags, for a track or an album that `findItem` does not find.
    func makeOfflineItem(for reference: LocalReference) -> LibraryItem? {
        switch reference {
        case .track(let stored):
            var track = Track(
                path: catalogue.roots.path(for: stored.key) ?? stored.key.relativePath, title: stored.title,
                artist: stored.artist, album: stored.album, duration: stored.duration)
            track.key = stored.key
            track.span = stored.spanStart.map { Track.Span(start: $0, end: nil) }
            return LibraryItem(track, isOffline: true)
        case .album(let album):
            return LibraryItem(.opens(.album(album)), title: album.title, subtitle: album.artist, isOffline: true)
        case .book, .directory, .playlist: return nil
        }
    }

    /// Returns the `stored` references that now denote one of `references`, which must be up to date. It queries the
    /// catalogue only for a stored reference that shares its location or its title with one of them.
    func findMatches(of references: [SavedMediaReference], in stored: [SavedMediaReference]) throws
        -> [SavedMediaReference]
    {
        let current = Set(references.compactMap(\.localReference))
        let matchKeys = current.compactMap(\.matchKey)
        let locations = Set(matchKeys.map { $0.location })
        let titles = Set(matchKeys.map { $0.title })
        let durations = Set(matchKeys.compactMap { $0.wholeSeconds })
        return try stored.filter { saved in
            guard let reference = saved.localReference, let key = reference.matchKey else { return false }
            if !locations.contains(key.location) {
                // A track that has moved is found by its title and a duration within one second.
                guard titles.contains(key.title) else { return false }
                if let seconds = key.wholeSeconds, durations.isDisjoint(with: [seconds - 1, seconds, seconds + 1]) {
                    return false
                }
            }
            return try current.contains(reference)
                || findTarget(for: reference).flatMap(makeReference).map(current.contains) == true
        }
    }

    private func findDirectory(_ key: Track.Key, sample: TrackReference, depth: Int) throws -> Path? {
        if let path = catalogue.roots.path(for: key), try catalogue.hasDirectory(path) { return path }
        guard var directory = try catalogue.findTrack(sample)?.track.path.parent else { return nil }
        for _ in 0..<depth.clamped(to: 0...LibraryLimits.directoryDepth) { directory = directory.parent }
        // The sample may have matched a copy of one album, whose ancestors are unrelated to the stored directory.
        let wasRenamed = self.key(for: directory).map { $0.volume == key.volume && !$0.relativePath.isEmpty } == true
        guard depth == 0 || directory.name == key.relativePath.name || wasRenamed else { return nil }
        return try catalogue.hasDirectory(directory) ? directory : nil
    }

    private func key(for path: Path) -> Track.Key? {
        catalogue.roots.locate(path).map { Track.Key(volume: $0.root.volume, relativePath: $0.relativePath) }
    }
}

extension LocalReference {
    /// The properties of a track or an album of which at least one survives a move or a change of tags.
    fileprivate var matchKey: (location: Track.Key, title: String?, wholeSeconds: Double?)? {
        switch self {
        case .track(let track): (track.key, track.title, (track.duration ?? 0).rounded(.down))
        case .album(let album): (album.key, album.title, nil)
        case .book, .directory, .playlist: nil
        }
    }
}
