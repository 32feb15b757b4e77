import CSQLite
import TactusCore

/// A cursor over the columns of one result row. Each call reads the next column.
package struct SQLRow {
    private let statement: OpaquePointer
    private var column: Int32 = -1

    init(_ statement: OpaquePointer) { self.statement = statement }

    package mutating func integer() -> Int? { advance() ? Int(sqlite3_column_int64(statement, column)) : nil }
    package mutating func real() -> Double? { advance() ? sqlite3_column_double(statement, column) : nil }
    package mutating func text() -> String? { advance() ? String(decoding: bytes, as: UTF8.self) : nil }

    /// Reads a text column that usually repeats the row before, and returns whether it differs from `text`.
    /// - Parameter text: The previous value. It is replaced only if it differs, which saves an allocation.
    mutating func update(_ text: inout String?) -> Bool {
        guard advance() else { return text.take() != nil }
        let bytes = bytes
        if text?.withUTF8({ $0.elementsEqual(bytes) }) == true { return false }
        text = String(decoding: bytes, as: UTF8.self)
        return true
    }

    // These accessors return zero or an empty value for null.
    package mutating func int() -> Int { integer() ?? 0 }
    package mutating func bool() -> Bool { int() != 0 }
    package mutating func string() -> String { text() ?? "" }
    package mutating func path() -> Path { Path(bytes: advance() ? Array(bytes) : []) }

    /// Moves to the next column, and returns whether its value is not null.
    private mutating func advance() -> Bool {
        column += 1
        return sqlite3_column_type(statement, column) != SQLITE_NULL
    }

    private var bytes: UnsafeRawBufferPointer {
        let start = sqlite3_column_blob(statement, column)
        return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
    }
}
