import TactusCatalogue
import TactusCore
import TactusMedia

extension Track {
    /// Applies a playlist entry's "Artist - Title", unless the track has a title tag or `name` only repeats the file
    /// name.
    mutating func applyName(fromPlaylist name: String) {
        guard title == FileNameTags(path.stem.description).title,
            let (artist, title) = Self.splitArtistAndTitle(of: name),
            title != self.title, name != self.title, name != path.stem.description, name != path.name.description
        else { return }
        self.title = DirectoryContext.normalizeTag(title)
        self.artist = DirectoryContext.normalizeTag(artist) ?? self.artist
    }

    fileprivate static func splitArtistAndTitle(of name: String) -> (artist: String?, title: String)? {
        let parts = name.split(separator: " - ", maxSplits: 1).map(\.trimmed)
        return parts.last.map { (parts.count == 2 ? parts[0] : nil, $0) }
    }
}

extension Catalogue {
    /// Returns the path of the one track that has the title and duration of `missing`, a playlist entry whose file is
    /// gone. Among several, it takes the only one with the same file name.
    func findMovedFile(of missing: Track) throws -> Path? {
        guard let name = missing.title, let duration = missing.duration else { return nil }
        let titles = [name, Track.splitArtistAndTitle(of: name)?.title]
        let matches = try search(SearchQuery(name), limit: 200, onlyIndexed: true).filter { !$0.isOffline }
        let candidates = matches.map(\.track).filter {
            titles.contains($0.title) && abs(($0.duration ?? .infinity) - duration) <= 1 && $0.span == missing.span
        }
        let sameFileName = candidates.filter { $0.path.name == missing.path.name }
        return (sameFileName.count == 1 ? sameFileName : candidates.count == 1 ? candidates : []).first?.path
    }
}
