import TactusMedia
import TactusServices

extension ServiceSession {
    /// The roots that the library shows as tabs. A caller who may subscribe also gets the podcasts while there are none.
    package var tabRoots: [LibraryItem] {
        let roots = library.roots
        let lacksPodcasts = library.searchProviderIDs.contains(.podcast) && !roots.contains { $0.query == .podcasts }
        return lacksPodcasts && findAddStep(for: .podcasts) != nil ? roots + [.podcastsRoot] : roots
    }

    /// Returns the step that adds an item to the list `query`, or nil if the caller may add none.
    package func findAddStep(for query: BrowseQuery) -> EmptyState.NextStep? {
        switch query {
        case .stations where allows(.editPlaylists): .addStation
        case .podcasts where allows(.changeSettings): .addPodcast
        default: nil
        }
    }
}
