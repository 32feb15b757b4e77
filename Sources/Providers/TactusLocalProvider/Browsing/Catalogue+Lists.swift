import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

/// The queries for lists that may be too long for memory, and are read a page at a time. Each scans an index in the
/// list's order. The unary plus in `+root` stops SQLite from choosing an index that starts with the root.
extension Catalogue {
    /// Returns the number of albums, and an alphabetical index if `order` is alphabetical.
    func albumSummary(sortedBy order: AlbumSortOrder) throws -> BrowseSummary {
        let rows: SQL = "albums WHERE \(isListedCondition)"
        return switch order {
        case .title: try summary(ofKeys: "SELECT sort FROM \(rows) ORDER BY sort")
        case .artist: try summary(ofKeys: "SELECT artist_key FROM \(rows) ORDER BY artist_key")
        case .year, .added: BrowseSummary(count: try countRows(rows))
        }
    }

    func albums(sortedBy order: AlbumSortOrder, in range: Range<Int>) throws -> [LibraryItem] {
        try albums(
            """
            WHERE a.id IN (SELECT id FROM albums a WHERE \(isListedCondition) ORDER BY \(order.terms) \(limitClause(range)))
            ORDER BY \(order.terms)
            """)
    }

    /// Returns one page of the albums whose `facet` has the value `name`. They are ordered by original date for an
    /// artist or a composer, and otherwise by title.
    func albums(with facet: Tag, _ name: String, in range: Range<Int>) throws -> [LibraryItem] {
        let order: SQL =
            facet == .artist || facet == .composer ? "a.date IS NULL, a.date, a.sort, a.id" : "+a.sort, a.id"
        return try albums(
            """
            WHERE a.id IN (
                SELECT a.id FROM albums a WHERE a.id IN (SELECT album \(rows(of: facet, name))) ORDER BY \(order) \(limitClause(range)))
            ORDER BY \(order)
            """)
    }

    func albumCount(with facet: Tag, _ name: String) throws -> Int {
        try database.queryInteger("SELECT count(*) \(rows(of: facet, name))") ?? 0
    }

    func summary(of facet: Tag) throws -> BrowseSummary {
        try summary(ofKeys: "SELECT sort \(rows(of: facet)) GROUP BY sort")
    }

    func values(of facet: Tag, where condition: SQL = "1", in range: Range<Int>) throws -> [LibraryItem] {
        let values = try database.map(
            "SELECT min(name), count(*), album \(rows(of: facet)) AND \(condition) GROUP BY sort \(limitClause(range))"
        ) { (name: $0.string(), albums: $0.int(), album: $0.int()) }
        return try values.map { value in
            // An album artist's page also lists the albums on which the artist is a guest.
            let pageFacet = facet.mapping.facet ?? facet
            let count = pageFacet == facet ? value.albums : try albumCount(with: pageFacet, value.name)
            return LibraryItem(
                .opens(.albumsWith(pageFacet, value.name)), title: value.name, generatedText: .albums(count),
                cover: try albumRows("WHERE a.id = \(value.album)").first?.item.cover)
        }
    }

    private func rows(of facet: Tag) -> SQL { "FROM facets WHERE tag = \(facet.rawValue) AND \(isListedCondition)" }

    private func rows(of facet: Tag, _ name: String) -> SQL {
        "\(rows(of: facet)) AND sort = \(FacetTable.sortKeyExpression(of: name, in: facet))"
    }

    func tracks(of album: AlbumReference, in range: Range<Int> = 0..<Int.max) throws -> [CatalogueTrack] {
        try tracks("WHERE t.album = \(try id(of: album)) ORDER BY t.position, t.id \(limitClause(range))")
    }

    func summary(of album: AlbumReference) throws -> BrowseSummary {
        let count = try database.queryInteger("SELECT tracks FROM albums WHERE id = \(try id(of: album))") ?? 0
        // An album of over 2000 tracks is assumed to be untagged files, so its tracks are not read for headings.
        guard count <= 2000 else { return BrowseSummary(count: count) }
        return BrowseSummary(of: album, tracks: TrackList(try tracks(of: album).lazy.map(\.track)))
    }

    func summary(ofDirectory path: Path) throws -> BrowseSummary {
        guard let directory = try directory(at: path) else { return BrowseSummary() }
        var summary = try summary(
            ofKeys: "SELECT sort FROM folders WHERE parent = \(directory.id) AND has_music = 1 ORDER BY sort")
        let files: SQL = "tracks WHERE folder = \(directory.id)"
        if summary.count == 0 { return try self.summary(ofKeys: "SELECT sort FROM \(files) ORDER BY sort") }
        summary.count += try countRows(files)
        return summary
    }

    func items(ofDirectory path: Path, in range: Range<Int>) throws -> [LibraryItem] {
        guard let directory = try directory(at: path) else { return [] }
        let directoryCount = try countRows("folders WHERE parent = \(directory.id) AND has_music = 1")
        let directories = try subdirectories(of: path, in: range).map {
            LibraryItem(
                .opens(.directory($0.path)), title: TextDecoder.standard.decode($0.path.name.bytes),
                cover: try firstTrack(beneath: $0.path)?.coverArt, isOffline: $0.isOffline)
        }
        let files = max(0, range.lowerBound - directoryCount)..<max(0, range.upperBound - directoryCount)
        return try directories + tracks(inDirectory: path, in: files).map(\.item)
    }

    /// Returns the artists, albums, audiobooks, composers, genres and tracks that match `text`.
    func items(matching text: String) throws -> [LibraryItem] {
        let (tracks, query) = try search(correcting: SearchQuery(text), limit: 200)
        guard !query.words.isEmpty else { return [] }
        func findValues(of facet: Tag) throws -> [LibraryItem] {
            try values(of: facet, where: FacetTable.searchCondition(query, in: facet), in: 0..<10)
        }
        let albums = try albums(
            "WHERE \(query.prefixCondition(in: "a.words")) AND +a.root IN \(rootIDList) AND NOT a.is_book ORDER BY +a.sort LIMIT 30"
        )
        let books = try books(
            where: query.prefixCondition(in: "' ' || fold(b.title || ' ' || ifnull(b.author, ''))"), in: 0..<10)
        let lists = try [findValues(of: .artist), albums, books, findValues(of: .composer), findValues(of: .genre)]
        return lists.flatMap { $0 } + tracks.map(\.item)
    }

    /// Builds the count and the alphabetical index from a statement that selects `sortKeys` in order.
    private func summary(ofKeys sortKeys: SQL) throws -> BrowseSummary {
        var summary = BrowseSummary()
        try database.forEach(sortKeys) { summary.append(sortKey: $0.string()) }
        return summary
    }
}

extension CatalogueTrack {
    var item: LibraryItem { LibraryItem(track, isOffline: isOffline) }
}

extension AlbumSortOrder {
    /// The terms of `ORDER BY`, which match the columns of an index. `a` is the alias of `albums`.
    var terms: SQL {
        switch self {
        case .title: "a.sort, a.id"
        case .artist: "a.artist_key, a.date, a.sort, a.id"
        case .year: "a.date DESC, a.sort, a.id"
        case .added: "a.added DESC, a.id DESC"
        }
    }
}
