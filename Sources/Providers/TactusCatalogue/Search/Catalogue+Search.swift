import TactusCore
import TactusMedia

extension Catalogue {
    /// Returns at most `limit` tracks that match `text`, or else its spelling correction.
    package func search(_ text: String, limit: Int) throws -> [CatalogueTrack] {
        try search(correcting: SearchQuery(text), limit: limit).tracks
    }

    /// Returns at most 200 tracks under `directory` that contain each word of `text`. Spelling is not corrected, since
    /// the vocabulary covers the whole library.
    package func search(_ text: String, beneath directory: Path) throws -> [CatalogueTrack] {
        let query = SearchQuery(text)
        guard !query.words.isEmpty else { return [] }
        return try tracks(
            """
            WHERE \(try subtreeCondition(directory)) AND \(query.substringCondition(in: "t.words"))
            ORDER BY t.album, t.position LIMIT 200
            """)
    }

    /// Searches for `query`, or for its spelling correction if nothing matches. Also returns the query that was used.
    package func search(correcting query: SearchQuery, limit: Int) throws -> (
        tracks: [CatalogueTrack], words: SearchQuery
    ) {
        let matches = try search(query, limit: limit)
        guard matches.isEmpty, let corrected = try correctSpelling(of: query) else { return (matches, query) }
        return (try search(corrected, limit: limit), corrected)
    }

    /// Returns at most `limit` tracks in which each word of `query` starts a word of a tag. If there are none, returns
    /// those in which each word is a substring. Matches in the title come first.
    ///
    /// - Parameter onlyIndexed: Whether to skip the substring search, a table scan, if `query` is indexable.
    package func search(_ query: SearchQuery, limit: Int, onlyIndexed: Bool = false) throws -> [CatalogueTrack] {
        guard !query.words.isEmpty else { return [] }
        func rankTracks(_ candidateIDs: SQL) throws -> [CatalogueTrack] {
            let isInTitle = query.substringCondition(in: "substr(t.words, 1, instr(t.words, char(10)))")
            return try tracks(
                """
                WHERE t.id IN (
                    SELECT id FROM tracks t WHERE id IN (\(candidateIDs) LIMIT \(max(limit, 500)))
                    ORDER BY NOT (\(isInTitle)), album, position LIMIT \(limit))
                ORDER BY NOT (\(isInTitle)), t.album, t.position
                """)
        }
        if query.isIndexable {
            let matches = try rankTracks(selectTrackIDs(matching: query.ftsPrefixQuery))
            // `vocabulary` is far smaller than `tracks`, so checking it first avoids a table scan for most typos.
            guard matches.isEmpty, !onlyIndexed,
                try query.words.allSatisfy({ try hasWord(where: "instr(word, \($0))") })
            else { return matches }
        }
        return try rankTracks(
            "SELECT id FROM tracks WHERE \(query.substringCondition(in: "words")) AND root IN \(rootIDList)")
    }

    /// Returns the statement that selects the ids of the tracks that match the FTS5 query `ftsQuery`.
    func selectTrackIDs(matching ftsQuery: String) -> SQL {
        "SELECT id FROM search CROSS JOIN tracks ON id = search.rowid WHERE search MATCH \(ftsQuery) AND root IN \(rootIDList)"
    }

    /// Returns whether a `word` of the vocabulary meets `condition`.
    func hasWord(where condition: SQL) throws -> Bool {
        try database.hasRow("SELECT 1 FROM vocabulary WHERE \(condition)")
    }
}
