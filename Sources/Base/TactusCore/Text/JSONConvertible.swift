/// A value that can appear in a JSON literal: `["title": track.title, "queue": ["length": 3] as JSON]`.
package protocol JSONConvertible {
    var json: JSON { get }
}

extension JSON: JSONConvertible, ExpressibleByDictionaryLiteral {
    package var json: JSON { self }

    package init(dictionaryLiteral members: (String, any JSONConvertible)...) {
        self = .object(Dictionary(members.map { ($0, $1.json) }) { $1 })
    }
}

extension Bool: JSONConvertible {
    package var json: JSON { .bool(self) }
}

extension Int: JSONConvertible {
    package var json: JSON { .number(Double(self)) }
}

extension Double: JSONConvertible {
    package var json: JSON { .number(self) }
}

extension String: JSONConvertible {
    package var json: JSON { .string(self) }
}

extension Path: JSONConvertible {
    package var json: JSON { .string(redacted.description) }
}

extension Optional: JSONConvertible where Wrapped: JSONConvertible {
    package var json: JSON { self?.json ?? .null }
}

extension Array: JSONConvertible where Element: JSONConvertible {
    package var json: JSON { .array(map(\.json)) }
}
