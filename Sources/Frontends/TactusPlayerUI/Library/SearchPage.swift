import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The search page. It queries all providers again after each key press, and lists each one's matches as they arrive.
final class SearchPage: KeyboardPage {
    private let source: SearchSource
    private let results: BrowseView

    init(in navigator: Navigator) {
        source = SearchSource(library: navigator.context.library)
        results = BrowseView(LibraryItem(.opens(.empty), title: ""), source: source, in: navigator)
        super.init(prompt: tr("Search"), doneTitle: tr("Done"), body: results, in: navigator)
        addBarButton(SourceButton(in: navigator))
        results.list.onDrag = { [unowned self] in if source.summary?.count != 0 { showsKeyboard = false } }
    }

    override func textDidChange() { results.setQuery(.search(text.trimmed)) }
    override func doneKeyWasPressed() { showsKeyboard = false }
}

/// The adapter through which a `BrowseView` lists `SearchResults`.
private final class SearchSource: BrowseSource {
    private let results: SearchResults
    private let library: any LibraryBrowsing
    private var subscription: Subscription?
    /// The library's revision at the latest search, or nil if that search was cancelled.
    private var searchedRevision: Int?

    init(library: any LibraryBrowsing) {
        self.library = library
        results = SearchResults(library: library)
    }

    var changes: Signal<Void> { results.changes }
    var summary: BrowseSummary? { BrowseSummary(count: results.matches.count) }
    var error: (any Error)? { results.error }
    var isAwaitingSummary: Bool { results.isLoading }

    var query: BrowseQuery {
        get { .search(results.text) }
        set { results.text = newValue.searchText ?? "" }
    }

    var isActive = false {
        didSet {
            subscription = isActive ? library.observe(\.revision) { [weak self] in self?.retry() } : nil
            if isActive, searchedRevision != library.status.revision { retry() }
            guard !isActive, results.isLoading else { return }
            searchedRevision = nil
            results.cancel()
        }
    }

    func item(at index: Int) -> LibraryItem? { cachedItem(at: index) }
    func cachedItem(at index: Int) -> LibraryItem? { findMatch(at: index)?.item }
    func getQuery(containing index: Int) -> BrowseQuery { findMatch(at: index)?.query ?? query }

    func retry() {
        searchedRevision = library.status.revision
        results.reload()
    }

    private func findMatch(at index: Int) -> SearchResults.Match? {
        results.matches.indices.contains(index) ? results.matches[index] : nil
    }
}
