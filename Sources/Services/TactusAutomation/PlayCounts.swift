import TactusCore
import TactusUserData

/// The number of times that each exhibit recording was selected on each day. No time of day or visitor is recorded.
@MainActor package struct PlayCounts {
    /// One row of a monthly file. The property names are its keys.
    struct Count: Equatable, Codable, Sendable {
        /// The date, such as 2027-01-31. Empty if the time was not trusted.
        let day: String
        /// The recording's path, relative to the exhibit's directory.
        let item: String
        var title: String
        var plays: Int
    }

    private nonisolated static let namePrefix = "plays-"
    private nonisolated static let undatedName = Path(namePrefix + "undated")
    /// The header row, after the byte order mark that makes Excel read the file as UTF-8.
    private nonisolated static let csvHeader = "\u{feff}day,item,title,plays\r\n"

    let documents: DocumentCache
    let clock: DayClock

    /// Adds one to today's count of `item`, in the background.
    package func recordPlay(item: Path, title: String) {
        let day = clock.now?.date ?? ""
        let item = item.description
        // Each month has its own file, so that a play never rewrites years of counts.
        let document = Self.makeDocument(day.isEmpty ? Self.undatedName : Path(Self.namePrefix + day.prefix(7)))
        documents.enqueue { store in
            do {
                try store.change(document) { counts in
                    let previous = counts.last { $0.day == day && $0.item == item }
                    counts.removeAll { $0 == previous }
                    counts.append(
                        Count(day: day, item: item, title: title, plays: min(previous?.plays ?? 0, .max - 1) + 1))
                }
            } catch { Log.warning("cannot count a play of \(item): \(TactusError(error))") }
        }
    }

    /// Returns all counts as CSV, sorted by day, with the undated ones first.
    package func exportCSV() async throws -> [UInt8] {
        let rows = try await documents.withStore { store -> [UInt8] in
            let names = store.names(startingWith: Self.namePrefix)
            return try (names.filter { $0 == Self.undatedName } + names.filter { $0 != Self.undatedName }).flatMap {
                Self.encodeCSV(try store.read(Self.makeDocument($0)).sorted { ($0.day, $0.item) < ($1.day, $1.item) })
            }
        }
        return Array(Self.csvHeader.utf8) + (rows ?? [])
    }

    nonisolated static func checkFiles(in store: UserStore) {
        for name in store.names(startingWith: namePrefix) { store.check(makeDocument(name)) }
    }

    /// Encodes `counts` as RFC 4180 rows.
    private nonisolated static func encodeCSV(_ counts: [Count]) -> [UInt8] {
        func quote(_ field: String) -> String {
            let text = field.printable
            // A spreadsheet evaluates a field that starts with one of these as a formula, so `'` is prepended.
            let isFormula = text.trimmed.unicodeScalars.first.map("=+-@＝＋－＠".unicodeScalars.contains) == true
            let scalars: [Unicode.Scalar] = text.unicodeScalars.flatMap { $0 == "\"" ? [$0, $0] : [$0] }
            return "\"\(isFormula ? "'" : "")\(String(String.UnicodeScalarView(scalars)))\""
        }
        return counts.flatMap { "\(quote($0.day)),\(quote($0.item)),\(quote($0.title)),\($0.plays)\r\n".utf8 }
    }

    private nonisolated static func makeDocument(_ name: Path) -> UserStore.Document<[Count]> {
        .init(name, empty: [], isCached: false)
    }
}
