import TactusCatalogue
import TactusMedia

/// The filter by source, which narrows the lists of the library's pages to the local music or to one server.
extension BrowseQueryExecutor {
    /// Returns the executor of `query` for a page: it leaves out audiobooks, and the music of other sources.
    ///
    /// - Parameter source: The value of the setting `library.source`.
    func makePageExecutor(for query: BrowseQuery, source: String) throws -> BrowseQueryExecutor {
        let roots = catalogue.roots.selecting(source: source)
        guard roots.count < catalogue.roots.count else { return excludingBooks }
        let filtered = try withRoots(roots).excludingBooks
        switch query {
        case .sortedAlbums, .values, .playlists, .searchIn, .recentlyAdded, .unheard, .randomAlbum: return filtered
        // A track in the queue leads to its artist's page, whatever its source.
        case .albumsWith(let facet, let name) where try filtered.catalogue.albumCount(with: facet, name) > 0:
            return filtered
        default: return excludingBooks
        }
    }
}
