import TactusMedia
import TactusText

/// The inverted index from tag values to tracks, and the vocabulary of those values.
///
/// - `tag_values` holds each distinct value of a tag once, with its folded text. Its primary key is in sort order, so
///   it serves equality filters, grouping, and ordering with `LIMIT`.
/// - `track_tags` links a value to ranges of track ids. An album's tracks have consecutive ids, so a shared value needs
///   one row. Ids are never reused, so a range stays valid when a track in it is deleted.
/// - `vocabulary` holds each word of the searchable values. It may also hold words of deleted tracks.
package struct TagIndex {
    private struct Entry: Hashable {
        let tag: Tag
        let value: String
    }

    /// The indexed tags. The others are UUIDs, whose random order would make each commit rewrite most of the index.
    private static let tags = Tag.allCases.filter(\.mapping.isStoredInQueue)
    private static let columns = tags.map(\.column).joined(by: ", ")
    private static let multivaluedTags = Set(tags.filter(\.isMultivalued))
    private static let searchableTags = Set(tags.filter(\.mapping.isSearchable))

    private let database: Database
    /// The values of the tracks that were deleted since the last `update`.
    private var removedEntries: Set<Entry> = []
    /// A cache of the ids in `tag_values`, which is valid during one `update`.
    private var valueIDs: [Entry: Int] = [:]
    private var lastValueID = 0
    /// A cache of the words in `vocabulary`, from which none is ever deleted.
    private var storedWords: Set<String> = []

    package init(_ database: Database) { self.database = database }

    /// Returns a superset of the tracks that meet `condition`, as an SQL condition on the track `t`.
    static func makeSQL(for condition: TrackSelection.TagCondition) -> SQL {
        let foldedText = condition.text.folded
        guard let tag = condition.tag else { return "instr(t.words, \(foldedText))" }
        guard tags.contains(tag) else { return "instr(fold(t.\(tag.column)), \(foldedText))" }
        let tagNames = tag.fallbackChain.map { tag -> SQL in "\(tag.rawValue)" }.joined(by: ",")
        let comparison: SQL =
            condition.isEquality ? "v.sort = \(SortKey.natural(condition.text))" : "instr(v.folded, \(foldedText))"
        return """
            t.id IN (
                SELECT m.id FROM tag_values v CROSS JOIN track_tags l ON l.value = v.id
                CROSS JOIN tracks m ON m.id BETWEEN l.first_track AND l.last_track
                WHERE v.tag IN (\(tagNames)) AND \(comparison))
            """
    }

    /// Records the values of the tracks that meet `condition`. Call it before deleting those tracks.
    package mutating func prepareToRemoveTracks(where condition: SQL) throws {
        try database.forEach("SELECT DISTINCT \(Self.columns) FROM tracks WHERE \(condition)") { row in
            for tag in Self.tags { removedEntries.formUnion(Self.split(row.text(), of: tag)) }
        }
    }

    /// Deletes the values that no track has any more, and indexes the tracks whose id is above `lastIndexedID`.
    package mutating func update(after lastIndexedID: Int) throws {
        try removeUnusedValues()
        lastValueID = try database.queryInteger("SELECT max(value) FROM track_tags") ?? 0
        // For each tag: the text of the latest tracks, and the id of the first track that has it.
        var openRanges = [(text: String?, firstID: Int)](repeating: (nil, 0), count: Self.tags.count)
        var previousID = 0
        try database.forEach("SELECT id, \(Self.columns) FROM tracks WHERE id > \(lastIndexedID) ORDER BY id") { row in
            let id = row.int()
            for (index, tag) in Self.tags.enumerated() {
                var text = openRanges[index].text
                guard row.update(&text) else { continue }
                try link(openRanges[index].text, of: tag, from: openRanges[index].firstID, through: previousID)
                openRanges[index] = (text, id)
            }
            previousID = id
        }
        for (tag, range) in zip(Self.tags, openRanges) {
            try link(range.text, of: tag, from: range.firstID, through: previousID)
        }
        removedEntries = []
        valueIDs.removeAll(keepingCapacity: true)
    }

    private static func split(_ text: String?, of tag: Tag) -> [Entry] {
        guard let text else { return [] }
        return (multivaluedTags.contains(tag) ? Tag.values(in: text) : [text]).map { Entry(tag: tag, value: $0) }
    }

    private static func keyCondition(for entry: Entry, sortKey: String) -> SQL {
        "tag = \(entry.tag.rawValue) AND sort = \(sortKey) AND value = \(entry.value)"
    }

    private mutating func link(_ text: String?, of tag: Tag, from firstID: Int, through lastID: Int) throws {
        for entry in Self.split(text, of: tag) {
            var valueID = valueIDs[entry]
            if valueID == nil {
                valueID = try intern(entry)
                valueIDs[entry] = valueID
            }
            try database.run("INSERT OR IGNORE INTO track_tags VALUES (\(valueID), \(firstID), \(lastID))")
        }
    }

    /// Returns the id of `entry` in `tag_values`, after inserting the row and its words if it is new.
    private mutating func intern(_ entry: Entry) throws -> Int {
        let sortKey = SortKey.natural(entry.value)
        try database.run(
            """
            INSERT OR IGNORE INTO tag_values
            VALUES (\(entry.tag.rawValue), \(sortKey), \(entry.value), \(entry.value.folded), \(lastValueID + 1))
            """)
        guard database.changedRowCount > 0 else {
            let key = Self.keyCondition(for: entry, sortKey: sortKey)
            return try database.queryInteger("SELECT id FROM tag_values WHERE \(key)") ?? 0
        }
        if Self.searchableTags.contains(entry.tag) {
            for word in SearchQuery.tokenize(entry.value) where storedWords.insert(word).inserted {
                try database.run("INSERT OR IGNORE INTO vocabulary VALUES (\(word))")
            }
        }
        lastValueID += 1
        return lastValueID
    }

    private func removeUnusedValues() throws {
        for entry in removedEntries {
            let key = Self.keyCondition(for: entry, sortKey: SortKey.natural(entry.value))
            try database.run(
                """
                DELETE FROM track_tags WHERE value = (SELECT id FROM tag_values WHERE \(key))
                    AND NOT EXISTS (SELECT 1 FROM tracks WHERE id BETWEEN first_track AND last_track)
                """)
            try database.run(
                "DELETE FROM tag_values WHERE \(key) AND NOT EXISTS (SELECT 1 FROM track_tags l WHERE l.value = id)")
        }
    }
}
