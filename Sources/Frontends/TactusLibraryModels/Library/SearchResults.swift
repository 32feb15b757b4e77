import TactusCore
import TactusMedia

/// The matches of a search. Each provider has its own request, so that a slow one delays only its own matches.
///
/// The local matches are first. Those of other providers are appended as they arrive, so that no row moves.
@MainActor
package final class SearchResults {
    package typealias Match = (item: LibraryItem, query: BrowseQuery)

    private static let maxMatchCountPerProvider = 500

    /// Emits when `matches`, `isLoading` or `error` changes.
    package let changes = Signal<Void>()
    /// The matches, each with the list that contains it. They remain until those of a new `text` have loaded.
    package private(set) var matches: [Match] = []
    /// The error of the local search. Another provider's error is an offline item among the `matches`.
    package private(set) var error: (any Error)?
    package var text = "" { didSet { if text != oldValue { reload() } } }

    private let library: any LibraryBrowsing
    private let requests = TaskScope()
    private var pendingRequestCount = 0

    package init(library: any LibraryBrowsing) { self.library = library }

    /// Whether any provider has yet to answer.
    package var isLoading: Bool { pendingRequestCount > 0 }

    /// Searches for `text` again.
    package func reload() {
        cancel()
        error = nil
        let providerIDs = text.isEmpty ? [] : library.searchProviderIDs
        if providerIDs.isEmpty { matches = [] }
        pendingRequestCount = providerIDs.count
        let firstAnswer = Promise<Void>()
        for id in providerIDs {
            requests.start { [self, query = BrowseQuery.searchIn(id, text)] in
                let items = try await loadItems(of: query)
                if id == providerIDs.first { matches = [] } else { try await firstAnswer.value }
                matches += items.map { ($0, query) }
                pendingRequestCount -= 1
                firstAnswer.resolve()
                changes.emit()
            }
        }
        changes.emit()
    }

    /// Cancels the requests in flight.
    package func cancel() {
        requests.cancelAll()
        pendingRequestCount = 0
    }

    /// Returns the items of `query`, or stores the error and returns none. Throws only on cancellation.
    private func loadItems(of query: BrowseQuery) async throws -> [LibraryItem] {
        do {
            // The summary runs the search again, so an earlier failure is not served from the library's cache.
            let count = min(try await library.summary(of: query).count, Self.maxMatchCountPerProvider)
            let items = try await library.items(of: query, in: 0..<count)
            try Task.checkCancellation()
            return items
        } catch {
            try Task.checkCancellation()
            self.error = error
            return []
        }
    }
}
