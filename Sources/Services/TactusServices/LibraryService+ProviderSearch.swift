import TactusCore
import TactusMedia

extension LibraryService {
    private static let maxMatchCount = 10_000
    /// The number of matching containers whose tracks are loaded. Each costs requests to its provider.
    private static let maxExpandedMatchCount = 5

    /// Searches the providers other than the local library and radio, for the front ends that can list only tracks. The
    /// tracks of the first matching containers, such as albums, are included.
    ///
    /// - Returns: The distinct tracks, and the error of a provider that failed.
    package func searchAddedProviders(for text: String) async throws -> (tracks: [Track], error: Message?) {
        guard roots.contains(where: \.isNode) else { return ([], nil) }
        // The summary runs the search again, so an earlier failure is not served from the library's cache.
        let count = try await summary(of: .search(text)).count
        let matches = try await items(of: .search(text), in: 0..<min(count, Self.maxMatchCount))
        var tracks = matches.compactMap(\.track).filter { !$0.isLocalFile && $0.provider != .radio }
        var searchError = matches.lazy.compactMap(\.error).first
        let containers = matches.filter { $0.isNode && !$0.isOffline }.compactMap(\.query)
        for query in containers.prefix(Self.maxExpandedMatchCount) {
            do { tracks += try await self.tracks(in: query) } catch { searchError = TactusError(error).message }
        }
        try Task.checkCancellation()
        var seenPaths: Set<Path> = []
        return (tracks.filter { seenPaths.insert($0.path).inserted }, searchError)
    }
}

extension LibraryItem {
    fileprivate var isNode: Bool { if case .node = query { true } else { false } }
}
