import TactusMedia
import TactusText
import TactusViewModels

/// The arguments of `find` and `search`: `FILTER [sort [-]TAG] [window START:END]`.
struct SongQuery {
    private struct WindowEnd: Error {}

    let filter: SongFilter
    private let window: Range<Int>
    private var makeSortKey: ((CatalogueTrack) -> String)?
    private var isDescending = false

    /// - Parameter isFolded: Whether comparisons ignore case and accents, as for `search`.
    init(_ arguments: [String], isFolded: Bool) throws {
        var arguments = arguments
        window = try arguments.popOption("window")?.parseRange() ?? .everything
        if let sort = arguments.popOption("sort") {
            isDescending = sort.hasPrefix("-")
            makeSortKey = try Self.parseSortTag(String(sort.dropFirst(isDescending ? 1 : 0)))
        }
        guard !arguments.isEmpty else { throw MPDError(.argument, "Incorrect number of filter arguments") }
        filter = try SongFilter(arguments, isFolded: isFolded)
    }

    /// Calls `body` for each match in the window, among the songs of `database` followed by `providerTracks`.
    ///
    /// - Returns: Whether any song matched.
    func run(in database: SongDatabase, providerTracks: [Track], _ body: (CatalogueTrack) throws -> Void) throws -> Bool
    {
        let providerSongs = try providerTracks.map(CatalogueTrack.init).filter {
            try filter.matches($0, uriMapper: database.uriMapper)
        }
        guard let makeSortKey else {
            var matchCount = 0
            func visit(_ song: CatalogueTrack) throws {
                guard matchCount < window.upperBound else { throw WindowEnd() }
                if window.contains(matchCount) { try body(song) }
                matchCount += 1
            }
            do {
                try database.forEach(matching: filter, visit)
                try providerSongs.forEach(visit)
            } catch is WindowEnd {}
            return matchCount > 0
        }
        // To bound memory, only keys and ids are sorted. A negative id is `~index` into `providerSongs`.
        var keys: [(key: String, id: Int)] = []
        try database.forEach(matching: filter) { keys.append((makeSortKey($0), $0.id)) }
        for (index, song) in providerSongs.enumerated() { keys.append((makeSortKey(song), ~index)) }
        keys.sort { isDescending ? $0.key > $1.key : $0.key < $1.key }
        for (_, id) in keys.page(window) {
            if let song = id < 0 ? providerSongs[~id] : try database.catalogue.track(id: id) { try body(song) }
        }
        return !keys.isEmpty
    }

    private static func parseSortTag(_ name: String) throws -> (CatalogueTrack) -> String {
        if name.lowercased() == "last-modified" { return { formatTimestamp($0.modifiedSeconds) } }
        let tag = try SongTag.parse(name, errorMessage: "Unknown sort tag")
        return { SortKey.natural(SongTag.values(of: tag, in: $0)[0]) }
    }
}
