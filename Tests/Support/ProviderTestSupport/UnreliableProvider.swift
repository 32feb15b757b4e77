import TactusCore
import TactusMedia

/// A provider that behaves like a slow music server: each request takes `latency`, and fails while `isFailing` is set.
///
/// Its root, "Server", holds the albums "Harbour Lights" (`album/1`) and "Night Ferry" (`album/2`), by "Petrel".
@MainActor
package final class UnreliableProvider: MediaProvider {
    package nonisolated static let error = TactusError("the music server did not respond", code: .unavailable)

    private static let albums: [(key: String, title: String, trackTitles: [Int: String])] = [
        ("album/1", "Harbour Lights", [1: "Dawn", 2: "Noon", 3: "Dusk"]),
        ("album/2", "Night Ferry", [4: "Departure", 5: "Crossing"]),
    ]

    package let id: ProviderID = "remote"
    package var latency: Duration
    package var isFailing = false
    package var rootKey = ""
    /// The source to which every track resolves.
    package var playbackSource = PlaybackSource.file("/dev/null")
    package private(set) var pendingRequestCount = 0
    package private(set) var cancelledRequestCount = 0

    private let scheduler: any Scheduler

    package init(scheduler: any Scheduler, latency: Duration = .seconds(2)) {
        self.scheduler = scheduler
        self.latency = latency
    }

    /// Returns the id of the item with `key`, such as `album/1` or `track/4`.
    package nonisolated static func makeID(_ key: String) -> MediaID { MediaID(provider: "remote", key: key) }

    package var roots: [LibraryItem] { [LibraryItem(.opens(.node(Self.makeID(rootKey))), title: "Server")] }

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        try await simulateRequest()
        return BrowseSummary(count: listChildren(of: query).count)
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        try await simulateRequest()
        return listChildren(of: query).page(range)
    }

    /// Returns the items whose title or artist contains `text`.
    package func search(_ text: String) async throws -> [LibraryItem] {
        try await simulateRequest()
        return allItems.filter { "\($0.title) \($0.subtitle ?? "")".lowercased().contains(text.lowercased()) }
    }

    package func lookUp(_ id: MediaID) async throws -> LibraryItem? {
        try await simulateRequest()
        return (roots + allItems).first { $0.track?.id == id || $0.query == .node(id) }
    }

    package func artwork(for id: MediaID) async throws -> CoverArt? {
        try await simulateRequest()
        return nil
    }

    package func resolve(_ track: Track) async throws -> PlaybackSource {
        try await simulateRequest()
        return playbackSource
    }

    private var albumItems: [LibraryItem] {
        Self.albums.map { album in
            var item = LibraryItem(.opens(.node(Self.makeID(album.key))), title: album.title, subtitle: "Petrel")
            item.layout = .list
            item.category = .album
            item.actions.formUnion([.favourite, .saveReference])
            return item
        }
    }

    private var allItems: [LibraryItem] {
        albumItems + Self.albums.flatMap { listChildren(of: .node(Self.makeID($0.key))) }
    }

    private func listChildren(of query: BrowseQuery) -> [LibraryItem] {
        guard case .node(let id) = query else { return [] }
        guard let album = Self.albums.first(where: { $0.key == id.key }) else {
            return id.key == rootKey ? albumItems : []
        }
        return album.trackTitles.sorted { $0.key < $1.key }.map { number, title in
            let id = Self.makeID("track/\(number)")
            return LibraryItem(Track(id: id, title: title, artist: "Petrel", album: album.title, duration: 180))
        }
    }

    /// Waits for `latency`, and then throws `error` if `isFailing` is set.
    private func simulateRequest() async throws {
        pendingRequestCount += 1
        defer { pendingRequestCount -= 1 }
        do {
            if latency > .zero { try await scheduler.sleep(for: latency) }
        } catch {
            cancelledRequestCount += 1
            throw error
        }
        if isFailing { throw Self.error }
    }
}
