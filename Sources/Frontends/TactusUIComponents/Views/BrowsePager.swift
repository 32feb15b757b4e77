import TactusCore
import TactusMedia

/// A paging data source for a browse query of any length. It caches only the most recently loaded pages.
///
/// At most one request is in flight, so a fling across thousands of rows leaves no backlog. Stale data stays
/// available until its replacement has loaded.
@MainActor
package final class BrowsePager {
    private struct CachedPage {
        let number: Int
        let items: [LibraryItem]
        var isStale: Bool
    }

    private static let pageSize = 48
    private static let maxPageCount = 8

    /// Emits when `summary`, `error` or the cached items change. Observers then request the visible items again.
    package let changes = Signal<Void>()
    /// The item count and section index, or `nil` until they have loaded.
    package private(set) var summary: BrowseSummary?
    /// The error of the last request. Loading stops until `retry()` is called, or the query or the library changes.
    package private(set) var error: (any Error)?
    /// Whether `summary` is missing, or belongs to the previous query.
    package private(set) var isAwaitingSummary = true

    private let library: any LibraryBrowsing
    private let requestTask = TaskSlot()
    /// The cached pages, oldest first.
    private var pages: [CachedPage] = []
    private var isSummaryStale = true
    private var isLoading = false
    private var lastRequestedIndex = 0
    private var firstMissingIndex: Int?
    private var subscription: Subscription?

    package init(_ query: BrowseQuery, library: any LibraryBrowsing) {
        self.query = query
        self.library = library
    }

    /// The query to browse. Changing it cancels the request in flight.
    package var query: BrowseQuery {
        didSet {
            guard query != oldValue else { return }
            isAwaitingSummary = true
            cancelRequest()
            invalidate()
        }
    }

    /// Whether the pager loads data. Deactivating it cancels the request in flight and empties the page cache.
    package var isActive = false {
        didSet {
            pages = []
            cancelRequest()
            subscription = nil
            guard isActive else { return }
            subscription = library.observe(
                { [weak self] in self?.revisions(in: $0) }, handler: { [weak self] in self?.invalidate() })
            invalidate()
        }
    }

    /// Returns the item at `index`, or `nil` if it is not cached. Starts loading its page, or else an adjacent one.
    package func item(at index: Int) -> LibraryItem? {
        lastRequestedIndex = index
        for offset in [0, Self.pageSize / 2, -Self.pageSize / 2] { loadPage(containing: index + offset) }
        let item = cachedItem(at: index)
        if item == nil { firstMissingIndex = firstMissingIndex ?? index }
        return item
    }

    package func cachedItem(at index: Int) -> LibraryItem? {
        guard index >= 0 else { return nil }
        return pages.first { $0.number == index / Self.pageSize }?.items.dropFirst(index % Self.pageSize).first
    }

    /// Clears `error` and loads again.
    package func retry() {
        isAwaitingSummary = true
        invalidate()
        changes.emit()
    }

    /// Returns the counters in `status` whose change can affect the result of `query`.
    private func revisions(in status: LibraryStatus) -> [Int] {
        let dependsOnListening = query == .favourites || query == .history
        return [status.revision, status.playlistsRevision, dependsOnListening ? status.listeningRevision : 0]
    }

    private func invalidate() {
        error = nil
        isSummaryStale = true
        for index in pages.indices { pages[index].isStale = true }
        loadSummary()
    }

    private var canStartRequest: Bool { isActive && !isLoading && error == nil }

    private func loadSummary() {
        guard canStartRequest, isSummaryStale else { return }
        isSummaryStale = false
        startRequest { [library, query] in
            try await library.summary(of: query)
        } store: { [self] newSummary in
            summary = newSummary
            isAwaitingSummary = false
            // Loads a page after each summary, or repeated invalidation during a scan would starve page requests.
            loadPage(containing: min(firstMissingIndex.take() ?? lastRequestedIndex, newSummary.count - 1))
        }
    }

    private func loadPage(containing index: Int) {
        let number = index / Self.pageSize
        guard canStartRequest, index >= 0, index < summary?.count ?? 0,
            !pages.contains(where: { $0.number == number && !$0.isStale })
        else { return }
        let range: Range<Int> = number * Self.pageSize..<(number + 1) * Self.pageSize
        startRequest { [library, query] in
            try await library.items(of: query, in: range)
        } store: { [self] items in
            pages = pages.filter { $0.number != number }.suffix(Self.maxPageCount - 1)
            pages.append(CachedPage(number: number, items: items, isStale: isSummaryStale))
        }
    }

    /// Runs `fetch` as the one request in flight, and passes its result to `store`.
    private func startRequest<Value: Sendable>(
        _ fetch: @escaping @MainActor () async throws -> Value, store: @escaping @MainActor (Value) -> Void
    ) {
        isLoading = true
        requestTask.start { [self] in
            do {
                let value = try await fetch()
                try Task.checkCancellation()
                isLoading = false
                store(value)
            } catch {
                try Task.checkCancellation()
                isLoading = false
                self.error = error
            }
            loadSummary()
            changes.emit()
        }
    }

    private func cancelRequest() {
        requestTask.cancel()
        isLoading = false
    }
}

extension LibraryBrowsing {
    /// Calls `handler` whenever the value that `select` derives from the library's status changes.
    package func observe<Value: Equatable>(
        _ select: @escaping (LibraryStatus) -> Value, handler: @escaping () -> Void
    ) -> Subscription {
        var previous = select(status)
        return statusChanges.observe { status in
            let current = select(status)
            guard current != previous else { return }
            previous = current
            handler()
        }
    }
}
