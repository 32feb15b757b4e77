import CSQLite
import TactusCore
import TactusText

extension ErrorCode {
    /// The catalogue file is corrupt and must be recreated.
    package static let catalogueCorrupt = ErrorCode("catalogue_corrupt")
    /// The file system of the catalogue is full, read-only or failing.
    package static let catalogueUnwritable = ErrorCode("catalogue_unwritable")
}

/// An error from SQLite.
package struct DatabaseError: UserFacingError {
    /// SQLite's primary result code.
    let resultCode: Int32
    package let message: Message

    package var code: ErrorCode {
        switch resultCode {
        case SQLITE_CORRUPT, SQLITE_NOTADB: .catalogueCorrupt
        case SQLITE_FULL, SQLITE_READONLY, SQLITE_IOERR, SQLITE_CANTOPEN: .catalogueUnwritable
        default: .failed
        }
    }

    package var isCorruption: Bool { code == .catalogueCorrupt }

    static func corruption(_ message: Message) -> Self { Self(resultCode: SQLITE_CORRUPT, message: message) }
}

/// A connection to SQLite, for one thread at a time. Values are always bound as parameters.
package final class Database {
    package enum Access { case read, write, create }

    private final class Statement {
        let handle: OpaquePointer
        /// Whether rows are being read from it. A nested query with the same text then prepares another statement.
        var isBusy = false

        init(_ handle: OpaquePointer) { self.handle = handle }

        deinit { sqlite3_finalize(handle) }
    }

    /// The result of configuring the library, which must happen once, before the first connection opens.
    private static let configurationResult = tactus_sqlite_disable_memory_statistics()

    private let handle: OpaquePointer?
    private var cachedStatements: [String: Statement] = [:]

    package init(_ file: Path, access: Access) throws {
        _ = Self.configurationResult
        let flags =
            switch access {
            case .read: SQLITE_OPEN_READONLY
            case .write: SQLITE_OPEN_READWRITE
            case .create: SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
            }
        var opened: OpaquePointer?
        let code = file.withCString { sqlite3_open_v2($0, &opened, flags | SQLITE_OPEN_NOMUTEX, nil) }
        handle = opened
        try check(code)
        sqlite3_busy_timeout(handle, 10_000)
        try check(sqlite3_create_function(handle, "fold", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nil, fold, nil, nil))
    }

    deinit {
        cachedStatements = [:]
        sqlite3_close(handle)
    }

    package var isWritable: Bool { sqlite3_db_readonly(handle, "main") == 0 }
    package var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }
    package var lastInsertedID: Int { Int(sqlite3_last_insert_rowid(handle)) }
    /// The number of rows that the last `INSERT`, `UPDATE` or `DELETE` changed.
    var changedRowCount: Int { Int(sqlite3_changes(handle)) }

    /// Runs the statements in `script`, which have no parameters.
    package func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

    package func run(_ sql: SQL) throws { try forEach(sql) { _ in } }

    /// Returns the first column of the first row, or nil if there is no row or the value is null.
    package func queryInteger(_ sql: SQL) throws -> Int? { try map(sql) { $0.integer() }.first ?? nil }

    /// Returns whether `sql`, a `SELECT` without a `LIMIT`, has a row.
    package func hasRow(_ sql: SQL) throws -> Bool { try !map("\(sql) LIMIT 1") { _ in true }.isEmpty }

    package func map<Element>(_ sql: SQL, _ transform: (inout SQLRow) throws -> Element) throws -> [Element] {
        var elements: [Element] = []
        try forEach(sql) { elements.append(try transform(&$0)) }
        return elements
    }

    package func forEach(_ sql: SQL, _ body: (inout SQLRow) throws -> Void) throws {
        guard let prepared = try statement(for: sql.text) else { return }
        let statement = prepared.handle
        prepared.isBusy = true
        defer {
            sqlite3_reset(statement)
            prepared.isBusy = false
        }
        for (index, value) in sql.values.enumerated() { try check(value.bind(to: statement, at: Int32(index + 1))) }
        while true {
            let code = sqlite3_step(statement)
            guard code == SQLITE_ROW else { return try check(code == SQLITE_DONE ? SQLITE_OK : code) }
            var row = SQLRow(statement)
            try body(&row)
        }
    }

    /// Runs `body` in a write transaction, which is rolled back if `body` throws.
    package func transaction<Result>(_ body: () throws -> Result) throws -> Result {
        try execute("BEGIN IMMEDIATE")
        defer { if isInTransaction { try? execute("ROLLBACK") } }
        let result = try body()
        try execute("COMMIT")
        return result
    }

    private func statement(for text: String) throws -> Statement? {
        if let cached = cachedStatements[text], !cached.isBusy { return cached }
        var prepared: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, text, -1, &prepared, nil))
        let statement = prepared.map(Statement.init)
        // MPD filters generate any number of distinct statements, so the cache is bounded.
        if cachedStatements.count < 64 { cachedStatements[text] = statement }
        return statement
    }

    private func check(_ code: Int32) throws {
        guard code != SQLITE_OK else { return }
        throw DatabaseError(
            resultCode: code & 0xFF, message: Message(verbatim: String(cString: sqlite3_errmsg(handle))))
    }
}

/// The SQL function `fold(text)`, which returns `String.folded`.
private func fold(context: OpaquePointer?, count: Int32, values: UnsafeMutablePointer<OpaquePointer?>?) {
    guard let text = sqlite3_value_text(values?.pointee) else { return sqlite3_result_null(context) }
    sqlite3_result_text(context, String(cString: text).folded, -1, sqliteTransient)
}
