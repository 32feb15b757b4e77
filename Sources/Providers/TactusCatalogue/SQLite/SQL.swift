import CSQLite
import TactusCore

/// An SQL statement or fragment in which each interpolated value becomes a bound parameter. Only literals and other
/// `SQL` values add to the text, which prevents SQL injection.
package struct SQL: Sendable, ExpressibleByStringInterpolation, StringInterpolationProtocol {
    private(set) var text = ""
    private(set) var values: [SQLValue] = []

    package init(stringLiteral: String) { text = stringLiteral }
    package init(stringInterpolation: SQL) { self = stringInterpolation }

    package init(literalCapacity: Int, interpolationCount: Int) {
        text.reserveCapacity(literalCapacity + interpolationCount)
        values.reserveCapacity(interpolationCount)
    }

    /// Binds `values` to the `?` placeholders of `template`, which avoids rebuilding a long, frequent statement.
    init(_ template: SQL, with values: [SQLValue?]) {
        text = template.text
        self.values = values.map { $0 ?? .null }
    }

    package mutating func appendLiteral(_ literal: String) { text += literal }

    package mutating func appendInterpolation(_ value: Int?) { append(value.map { .integer($0) }) }
    package mutating func appendInterpolation(_ value: Bool) { append(.integer(value ? 1 : 0)) }
    package mutating func appendInterpolation(_ value: Double?) { append(value.map { .real($0) }) }
    package mutating func appendInterpolation(_ value: String?) { append(value.map { .text($0) }) }
    package mutating func appendInterpolation(_ value: Path?) { append(value.map { .blob($0.bytes) }) }

    package mutating func appendInterpolation(_ fragment: SQL) {
        text += fragment.text
        values += fragment.values
    }

    private mutating func append(_ value: SQLValue?) {
        text += "?"
        values.append(value ?? .null)
    }
}

extension [SQL] {
    package func joined(by separator: SQL) -> SQL {
        dropFirst().reduce(into: first ?? "") {
            $0.appendInterpolation(separator)
            $0.appendInterpolation($1)
        }
    }
}

/// The value of a bound parameter.
enum SQLValue {
    case null
    case integer(Int)
    case real(Double)
    case text(String)
    case blob([UInt8])

    func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        switch self {
        case .null: sqlite3_bind_null(statement, index)
        case .integer(let value): sqlite3_bind_int64(statement, index, Int64(value))
        case .real(let value): sqlite3_bind_double(statement, index, value)
        case .text(let text):
            sqlite3_bind_text(statement, index, text, Int32(clamping: text.utf8.count), sqliteTransient)
        case .blob([]): sqlite3_bind_zeroblob(statement, index, 0)
        case .blob(let bytes): sqlite3_bind_blob(statement, index, bytes, Int32(clamping: bytes.count), sqliteTransient)
        }
    }
}

/// `SQLITE_TRANSIENT`, which makes SQLite copy a value. Swift cannot import the macro.
var sqliteTransient: sqlite3_destructor_type { unsafeBitCast(-1, to: sqlite3_destructor_type.self) }
