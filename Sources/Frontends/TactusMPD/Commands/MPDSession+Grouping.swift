import TactusCore
import TactusMedia

extension MPDSession {
    /// A tag to list or group by, with the key under which it is written.
    private typealias Column = (name: String, tag: SongTag?)

    /// Runs `list TAG [FILTER] [group TAG]…`.
    func listValues(_ arguments: [String]) throws {
        let listsFiles = ["file", "filename"].contains(arguments[0].lowercased())
        let listed = listsFiles ? [] : [try parseColumn(arguments[0])]
        var rest = Array(arguments.dropFirst())
        var groups: [Column] = []
        while let name = rest.popOption("group") {
            let group = try parseColumn(name)
            guard !(groups + listed).contains(where: { $0.name == group.name }) else {
                throw MPDError(.argument, "Conflicting group")
            }
            groups.append(group)
        }
        if rest.count == 1, !rest[0].hasPrefix("(") {
            guard listed.first?.tag == .text(.album) else {
                throw MPDError(.argument, "should be \"Album\" for 3 arguments")
            }
            rest.insert("artist", at: 0)
        }
        let filter = try SongFilter(rest, isFolded: false)
        let columns = groups + listed
        try read { database in
            if listsFiles {
                return try database.forEach(matching: filter) {
                    try connection.write("file", database.uriMapper.uri(of: $0.track))
                }
            }
            var rows = ListRows()
            let fallbackChains: [[Tag]] = columns.compactMap {
                if case .text(let tag) = $0.tag { tag.fallbackChain } else { nil }
            }
            if rest.isEmpty, fallbackChains.count == columns.count {
                rows = try Self.makeRows(of: fallbackChains, in: database)
            } else {
                try database.forEach(matching: filter, inOrder: false) { song in
                    rows.add(columns.map { SongTag.values(of: $0.tag, in: song) })
                }
            }
            try rows.write(under: columns.map(\.name), to: connection)
        }
    }

    /// Runs `count [FILTER] [group TAG]`.
    func writeCounts(_ arguments: [String]) throws {
        var rest = arguments
        let group = try rest.popOption("group").map(parseColumn)
        let filter = try SongFilter(rest, isFolded: false)
        var totals: [String: (songCount: Int, seconds: Double)] = group == nil ? ["": (0, 0)] : [:]
        try read { database in
            try database.forEach(matching: filter, inOrder: false) { song in
                for value in SongTag.values(of: group?.tag, in: song) {
                    let total = totals[value] ?? (0, 0)
                    totals[value] = (total.songCount + 1, total.seconds + (song.track.duration ?? 0))
                }
            }
        }
        for (value, total) in totals.sorted(by: { $0.key < $1.key }) {
            if let group { try connection.write(group.name, value) }
            try connection.write("songs", total.songCount)
            try connection.write("playtime", Int(rounding: total.seconds.rounded(.down)))
        }
    }

    private func parseColumn(_ name: String) throws -> Column {
        let tag = try SongTag.parse(name, errorMessage: "Unknown tag type: \(name)")
        guard let tag else { return (name.prefix(1).uppercased() + name.dropFirst(), nil) }
        return (tag.name + (name.lowercased() == tag.name.lowercased() ? "" : "Sort"), tag)
    }

    /// Returns the rows for the whole library, from the distinct combinations of the columns' tags instead of from each
    /// song.
    private static func makeRows(of fallbackChains: [[Tag]], in database: SongDatabase) throws -> ListRows {
        let tags = Tag.allCases.filter(fallbackChains.joined().contains)
        let tagIndexes = fallbackChains.map { $0.compactMap(tags.firstIndex) }
        let isSplit = tags.map(\.isMultivalued)
        var rows = ListRows()
        var columns = fallbackChains.map { _ in [String]() }
        try database.catalogue.forEachCombination(of: tags) { texts in
            for column in columns.indices {
                columns[column].removeAll(keepingCapacity: true)
                for index in tagIndexes[column] where columns[column].isEmpty {
                    guard let text = texts[index] else { continue }
                    if isSplit[index] { columns[column] += Tag.values(in: text) } else { columns[column].append(text) }
                }
                if columns[column].isEmpty { columns[column].append("") }
            }
            rows.add(columns)
        }
        return rows
    }
}
