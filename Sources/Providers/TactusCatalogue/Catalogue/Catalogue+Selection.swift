import TactusMedia

/// The `CatalogueReading` queries that stream their results.
extension Catalogue {
    /// The maximum number of `tagConditions` that are evaluated in SQL. Any others are left to the caller.
    private static let maxConditionCount = 8

    package func track(id: Int) throws -> CatalogueTrack? { try tracks("WHERE t.id = \(id)").first }

    package func forEachCombination(of tags: [Tag], _ body: ([String?]) throws -> Void) throws {
        let columns = tags.map(\.column).joined(by: ", ")
        var texts = [String?](repeating: nil, count: tags.count)
        try database.forEach("SELECT DISTINCT \(columns) FROM tracks WHERE +root IN \(rootIDList)") { row in
            for index in texts.indices { texts[index] = row.text() }
            try body(texts)
        }
    }

    package func forEachTrack(in selection: TrackSelection, _ body: (CatalogueTrack) throws -> Void) throws {
        var conditions = selection.tagConditions.prefix(Self.maxConditionCount).map(TagIndex.makeSQL)
        conditions.append("+t.root IN \(rootIDList)")
        if let path = selection.directory {
            conditions.append(
                selection.includesSubdirectories ? try subtreeCondition(path) : "f.id = \(try directory(at: path)?.id)")
        }
        // Unary `+` disables the ordered index scan of `folders`, since sorting the matching tracks is faster.
        let root: SQL = selection.tagConditions.isEmpty ? "f.root" : "+f.root"
        let order: SQL = selection.isOrdered ? "ORDER BY \(root), f.path, t.album, t.position, t.id" : ""
        try forEachTrack("WHERE \(conditions.joined(by: " AND ")) \(order)", body)
    }
}
