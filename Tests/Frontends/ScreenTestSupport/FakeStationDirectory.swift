import TactusCore
import TactusMedia

/// A provider that has no music, and finds two stations by name. It offers them as a shelf too.
@MainActor
package final class FakeStationDirectory: StationDirectory {
    package let id: ProviderID = "directory"
    package let isEnabled = true
    package let roots: [LibraryItem] = []
    /// The error of every request, or nil if requests succeed.
    package var error: TactusError?

    private let stations = [
        Track(streamURL: "http://radio.example/jazz", directoryKey: "1", title: "Estuary Jazz"),
        Track(streamURL: "http://radio.example/news", directoryKey: "2", title: "Harbour News"),
    ]

    package init() {}

    package var shelves: [LibraryItem] {
        [LibraryItem(.opens(.node(MediaID(provider: id, key: "top"))), title: "Popular")]
    }

    package func search(_ name: String) async throws -> [LibraryItem] {
        if let error { throw error }
        return stations.filter { $0.displayTitle.lowercased().hasPrefix(name.lowercased()) }.map { LibraryItem($0) }
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        guard query != .stationDirectory else { return shelves.page(range) }
        return try await search("").page(range)
    }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        BrowseSummary(count: query == .stationDirectory ? shelves.count : stations.count)
    }

    package func storeDetails(of station: Track) {}
    package func relocate(_ station: Track) async -> PlaybackSource? { nil }
    package func lookUp(_ id: MediaID) async throws -> LibraryItem? { nil }
    package func artwork(for id: MediaID) async throws -> CoverArt? { nil }
    package func resolve(_ track: Track) async throws -> PlaybackSource { .file(track.path) }
}
