import TactusAccess
import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText
import TactusUserData

/// A snapshot of the local library, addressed by MPD URIs. A URI resolves only to catalogued files and stream URLs.
struct SongDatabase {
    let snapshot: any LibrarySnapshot
    let uriMapper: SongURIMapper

    init(snapshot: any LibrarySnapshot) {
        self.snapshot = snapshot
        uriMapper = SongURIMapper(roots: snapshot.contents.roots)
    }

    var catalogue: any CatalogueReading { snapshot.contents }

    /// Returns whether `root` appears in listings: always, or for a scoped client only if its catalogue contains it.
    func isListed(root: Path) throws -> Bool { try !(snapshot is ScopedSnapshot) || catalogue.hasDirectory(root) }

    /// Returns the catalogue's entry for `track`, or `track` itself if there is none.
    func song(for track: Track) throws -> CatalogueTrack {
        try catalogue.tracks(inFile: track.path).first { $0.track.span == track.span } ?? CatalogueTrack(track)
    }

    /// Returns the file, the track of a CUE image, or the stream that `uri` names.
    func song(_ uri: String) throws -> CatalogueTrack? {
        if let url = try resolveStreamURI(uri) {
            return CatalogueTrack(try snapshot.station(at: url) ?? Track(streamURL: url))
        }
        for path in try paths(for: uri) {
            if let whole = try catalogue.tracks(inFile: path).first(where: { $0.track.span == nil }) { return whole }
            let parts = try catalogue.tracks(inFile: path.parent)
            if let part = parts.first(where: { Path(uriMapper.uri(of: $0.track)).name == path.name }) { return part }
        }
        return nil
    }

    /// Returns the paths that `uri` may name, with each component in the Unicode form that the catalogue has.
    func paths(for uri: String) throws -> [Path] {
        try uriMapper.paths(for: uri).map { path in
            guard !path.isASCII, let (root, relativePath) = catalogue.roots.locate(path), try !contains(path) else {
                return path
            }
            return try relativePath.components.reduce(root.path) { directory, name in
                guard !name.isASCII, try !contains(directory / name) else { return directory / name }
                var children = try catalogue.subdirectories(of: directory)
                children += try catalogue.playlists().map(\.path).filter { $0.parent == directory }
                try forEach(in: directory) { children.append($0.track.path) }
                return children.first { $0.name.isEquivalent(to: name) } ?? directory / name
            }
        }
    }

    private func contains(_ path: Path) throws -> Bool {
        try !catalogue.tracks(inFile: path).isEmpty || catalogue.hasDirectory(path)
    }

    /// Returns the URL of the stream `uri`, with its credentials restored, or nil if `uri` is not a stream.
    func resolveStreamURI(_ uri: String) throws -> Path? {
        try Track(station: uri).map { try StreamURIs.resolve($0.path) { try snapshot.stations().map(\.path) } }
    }

    /// Returns the first song directly in the directory `uri`.
    func firstSong(in uri: String) throws -> CatalogueTrack? {
        guard let directory = try directories(uri)?.first else { return nil }
        var first: CatalogueTrack?
        try forEach(in: directory) { first = first ?? $0 }
        return first
    }

    /// Calls `body` for each song directly in `directory`.
    func forEach(in directory: Path, _ body: (CatalogueTrack) throws -> Void) throws {
        try catalogue.forEachTrack(in: TrackSelection(directory: directory, includesSubdirectories: false), body)
    }

    /// Returns the directory that `uri` names, all roots for the top level, or nil if there is no such directory.
    func directories(_ uri: String) throws -> [Path]? {
        if uri.isEmpty || uri == "/" { return catalogue.roots.map(\.path) }
        return try paths(for: uri).first(where: catalogue.hasDirectory).map { [$0] }
    }

    func tracks(atOrBeneath uri: String) throws -> TrackList {
        if let song = try song(uri) { return [song.track] }
        if let directories = try directories(uri) { return try catalogue.tracks(beneath: directories) }
        let parts = try paths(for: uri).flatMap(catalogue.tracks(inFile:))
        guard !parts.isEmpty else { throw MPDError.noSuchDirectory }
        return TrackList(parts.map(\.track))
    }

    /// Calls `body` for each song that matches `filter`. The catalogue's indexes narrow the candidates first.
    func forEach(matching filter: SongFilter, inOrder: Bool = true, _ body: (CatalogueTrack) throws -> Void) throws {
        var selection = TrackSelection()
        selection.tagConditions = filter.tagConditions
        selection.isOrdered = inOrder
        if let base = filter.requiredBase, !base.isEmpty {
            guard let directory = try directories(base)?.first ?? song(base)?.track.path.parent else {
                throw MPDError.noSuchDirectory
            }
            selection.directory = directory
        } else if let uri = filter.requiredURI {
            selection.directory = try? song(uri)?.track.path.parent
            guard selection.directory != nil else { return }
        }
        try catalogue.forEachTrack(in: selection) { if try filter.matches($0, uriMapper: uriMapper) { try body($0) } }
    }
}
