import TactusCore
import TactusMedia
import TactusUIComponents

/// The data source of a `BrowseView`. `BrowsePager` documents the members that it shares.
@MainActor
protocol BrowseSource: AnyObject {
    var changes: Signal<Void> { get }
    var summary: BrowseSummary? { get }
    var error: (any Error)? { get }
    var isAwaitingSummary: Bool { get }
    var query: BrowseQuery { get set }
    var isActive: Bool { get set }

    func item(at index: Int) -> LibraryItem?
    func cachedItem(at index: Int) -> LibraryItem?
    /// Returns the list that becomes the queue when the track at `index` is chosen.
    func getQuery(containing index: Int) -> BrowseQuery
    func retry()
}

extension BrowsePager: BrowseSource {
    func getQuery(containing index: Int) -> BrowseQuery { query }
}
