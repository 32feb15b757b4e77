import TactusMedia
import TactusText

/// The tables behind the lists of artists, album artists, genres, composers and years.
///
/// - `facets` links the sort key of a name to the albums that have the name. Its `album_artist` rows are the subset
///   of its `artist` rows that name the artist of the whole album.
/// - `shelving` maps a name's default sort key to the key from its sort tag, which then applies on every album.
/// - `facet_names` holds each spelling of a name once, folded for searching.
package struct FacetTable {
    /// A tag whose values are listed in a facet.
    private struct Source {
        let tag: Tag
        let facet: Tag
        let sortTag: Tag?
    }

    /// The value of one `Source` tag in one track, with the value of its sort tag.
    private struct Credit: Hashable {
        let sourceIndex: Int
        let text: String
        let sortText: String?
    }

    private struct Name: Hashable {
        let facet: Tag
        let text: String
        var sortText: String?
    }

    private static let sources: [Source] = Tag.allCases.compactMap { tag in
        tag.mapping.facet.map { Source(tag: tag, facet: $0, sortTag: Tag.allCases.first { $0.mapping.sorts == tag }) }
    }
    private static let columns = sources.map { "\($0.tag.column), \($0.sortTag?.column ?? "NULL")" as SQL }.joined(
        by: ", ")

    private let database: Database
    /// The default sort key of each name that this instance has stored in `facet_names` and `shelving`.
    private var defaultKeys: [Name: String] = [:]

    package init(_ database: Database) { self.database = database }

    /// Returns the SQL expression for the sort key under which `name` is listed in `facet`.
    package static func sortKeyExpression(of name: String, in facet: Tag) -> SQL {
        sortKeyExpression(defaultKey: SortKey.ignoringArticle(name), in: facet)
    }

    /// Returns the SQL condition that a row of `facets` has a name that matches `query`.
    package static func searchCondition(_ query: SearchQuery, in facet: Tag) -> SQL {
        """
        sort IN (
            SELECT ifnull(s.sort, n.key) FROM facet_names n LEFT JOIN shelving s ON s.tag = n.tag AND s.name = n.key
            WHERE n.tag = \(facet.rawValue) AND \(query.prefixCondition(in: "n.words")))
        """
    }

    /// Returns whether the tags of `track` list it under `name` in `facet`.
    package static func isListed(_ track: Track, under name: String, in facet: Tag) -> Bool {
        let key = SortKey.ignoringArticle(name)
        return sources.contains { source in
            guard source.facet == facet, let text = track[source.tag] else { return false }
            return source.tag.listedNames(in: text).contains { SortKey.ignoringArticle($0) == key }
        }
    }

    /// Lists `album` under the names in its tracks' tags, and under its own artist, which may be "Various artists".
    /// An album of audiobooks is also added to `AudiobookTable`.
    package mutating func add(album: Int) throws {
        let rows = try database.map("SELECT root, artist, is_book FROM albums WHERE id = \(album)") {
            (root: $0.int(), artist: $0.text(), isBook: $0.bool())
        }
        guard let (root, artist, isBook) = rows.first else { return }
        if isBook { try AudiobookTable.add(ofAlbum: album, to: database) }
        let database = database
        func insertRow(tag: Tag, name: String, sortKey: SQL) throws {
            try database.run(
                "INSERT OR IGNORE INTO facets VALUES (\(tag.rawValue), \(sortKey), \(root), \(album), \(name), \(isBook))"
            )
        }

        var credits: Set<Credit> = []
        if let artist, let index = Self.sources.firstIndex(where: { $0.tag == .artist }) {
            credits.insert(Credit(sourceIndex: index, text: artist, sortText: nil))
        }
        try database.forEach("SELECT \(Self.columns) FROM tracks WHERE album = \(album)") { row in
            for index in Self.sources.indices {
                let text = row.text()
                let sortText = row.text()
                if let text { credits.insert(Credit(sourceIndex: index, text: text, sortText: sortText)) }
            }
        }
        var listedNames: Set<Name> = []
        // `INSERT OR IGNORE` keeps the first spelling of a name, so sorting makes the result deterministic.
        for credit in credits.sorted(by: { ($0.text, $0.sortText ?? "") < ($1.text, $1.sortText ?? "") }) {
            let source = Self.sources[credit.sourceIndex]
            let texts = source.tag.listedNames(in: credit.text)
            let sortTexts = credit.sortText.map(Tag.values) ?? []
            for (index, text) in texts.enumerated() {
                let name = Name(
                    facet: source.facet, text: text, sortText: texts.count == sortTexts.count ? sortTexts[index] : nil)
                guard listedNames.insert(name).inserted else { continue }
                try insertRow(tag: name.facet, name: text, sortKey: try makeSortKeyExpression(of: name))
            }
        }

        let albumArtists: [String] = artist.map { Tag.values(in: $0) } ?? []
        for (index, credit) in albumArtists.enumerated() {
            let text = AlbumArtist.removeGuests(from: credit)
            let sortKey = try makeSortKeyExpression(of: Name(facet: .artist, text: text))
            for tag in [Tag.artist, .albumArtist] { try insertRow(tag: tag, name: text, sortKey: sortKey) }
            if index == 0 { try database.run("UPDATE albums SET artist_key = \(sortKey) WHERE id = \(album)") }
        }
    }

    /// Returns the SQL expression for the sort key of `name`, after storing `name` if it is new.
    private mutating func makeSortKeyExpression(of name: Name) throws -> SQL {
        Self.sortKeyExpression(defaultKey: try defaultKeys[name] ?? store(name), in: name.facet)
    }

    private static func sortKeyExpression(defaultKey: String, in facet: Tag) -> SQL {
        "ifnull((SELECT sort FROM shelving WHERE tag = \(facet.rawValue) AND name = \(defaultKey)), \(defaultKey))"
    }

    /// Adds `name` to `facet_names`, and returns its default sort key. Only its first `sortText` goes to `shelving`.
    private mutating func store(_ name: Name) throws -> String {
        let facet = name.facet.rawValue
        let defaultKey = SortKey.ignoringArticle(name.text)
        defaultKeys[name] = defaultKey
        try database.run(
            "INSERT OR IGNORE INTO facet_names VALUES (\(facet), \(" " + name.text.folded), \(defaultKey))")
        guard let sortKey = name.sortText.map(SortKey.ignoringArticle), sortKey != defaultKey else { return defaultKey }
        try database.run("INSERT OR IGNORE INTO shelving VALUES (\(facet), \(defaultKey), \(sortKey))")
        guard database.changedRowCount > 0 else { return defaultKey }
        for tag in name.facet == .artist ? [.artist, .albumArtist] : [name.facet] {
            try database.run(
                "UPDATE OR REPLACE facets SET sort = \(sortKey) WHERE tag = \(tag.rawValue) AND sort = \(defaultKey)")
        }
        if name.facet == .artist {
            try database.run("UPDATE albums SET artist_key = \(sortKey) WHERE artist_key = \(defaultKey)")
        }
        return defaultKey
    }
}
