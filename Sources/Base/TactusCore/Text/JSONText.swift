import FoundationEssentials

// JSON coding for `--json` output and the control socket. Keys are snake case: `albumArtist` is `album_artist`.

extension Encodable {
    /// The JSON encoding on one line, with sorted keys and no raw control character.
    package var jsonText: String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.keyEncodingStrategy = .convertToSnakeCase
        let text = String(decoding: (try? encoder.encode(self)) ?? Data("null".utf8), as: UTF8.self)
        // JSON leaves DEL and the C1 controls (UTF-8 lead byte 0xC2) unescaped, but a terminal would interpret them.
        guard text.utf8.contains(where: { $0 == 0x7f || $0 == 0xc2 }) else { return text }
        return text.unicodeScalars.reduce(into: "") { safe, scalar in
            guard (0x7f...0x9f).contains(scalar.value) else { return safe.unicodeScalars.append(scalar) }
            safe += "\\u00" + UInt8(scalar.value).hexDigits
        }
    }
}

extension Decodable {
    /// Decodes `bytes`, or returns nil. It is not an initialiser, because a bare `Array.init` could then resolve to it.
    package static func read(jsonText bytes: some Sequence<UInt8>) -> Self? {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return try? decoder.decode(Self.self, from: Data(bytes))
    }
}

/// A property wrapper that encodes nil or a non-finite number as `null`. `Codable` would omit the key of a nil.
@propertyWrapper
package struct Nullable<Value: Codable & Sendable>: Codable, Sendable {
    package var wrappedValue: Value?

    package init(wrappedValue: Value? = nil) { self.wrappedValue = wrappedValue }
}

extension Nullable: Equatable where Value: Equatable {}

extension KeyedEncodingContainer {
    package mutating func encode<Value>(_ member: Nullable<Value>, forKey key: Key) throws {
        if let value = member.wrappedValue { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
    }

    package mutating func encode(_ member: Nullable<String>, forKey key: Key) throws {
        if let text = member.wrappedValue { try encode(text, forKey: key) } else { try encodeNil(forKey: key) }
    }

    package mutating func encode(_ member: Nullable<Double>, forKey key: Key) throws {
        guard let number = member.wrappedValue, number.isFinite else { return try encodeNil(forKey: key) }
        try encode(number, forKey: key)
    }
}

extension KeyedDecodingContainer {
    package func decode<Value>(_ type: Nullable<Value>.Type, forKey key: Key) throws -> Nullable<Value> {
        Nullable(wrappedValue: try decodeIfPresent(Value.self, forKey: key))
    }
}
