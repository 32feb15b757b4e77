/// A file path as raw bytes. `String` would corrupt a name that is not UTF-8, and would compare the NFC and NFD forms
/// of a name as equal.
package struct Path: Hashable, Comparable, Sendable, CustomStringConvertible, ExpressibleByStringInterpolation {
    private static let slash = UInt8(ascii: "/")
    private static let dot = UInt8(ascii: ".")

    package let bytes: [UInt8]

    package init(bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }
    package init(_ text: String) { self.init(bytes: text.utf8) }
    package init(stringLiteral text: String) { self.init(text) }

    package init(cString: UnsafePointer<CChar>) {
        var count = 0
        while cString[count] != 0 { count += 1 }
        self.init(bytes: UnsafeRawBufferPointer(start: cString, count: count))
    }

    /// The path as text, for display only: bytes that are not UTF-8 become U+FFFD.
    package var description: String { String(decoding: bytes, as: UTF8.self) }
    package var isEmpty: Bool { bytes.isEmpty }
    package var isAbsolute: Bool { bytes.first == Self.slash }
    package var components: [Path] { bytes.split(separator: Self.slash).map { Path(bytes: $0) } }

    /// The last component.
    package var name: Path {
        let end = (bytes.lastIndex { $0 != Self.slash } ?? -1) + 1
        let start = (bytes[..<end].lastIndex(of: Self.slash) ?? -1) + 1
        return Path(bytes: bytes[start..<end])
    }

    package var parent: Path {
        guard let lastLetter = bytes.lastIndex(where: { $0 != Self.slash }) else { return self }
        guard let slash = bytes[..<lastLetter].lastIndex(of: Self.slash) else { return "." }
        return slash == 0 ? "/" : Path(bytes: bytes[..<slash])
    }

    /// The last component without its extension.
    package var stem: Path {
        let name = name.bytes
        guard let dot = name.lastIndex(of: Self.dot), dot > 0 else { return Path(bytes: name) }
        return Path(bytes: name[..<dot])
    }

    /// The extension in lower case and without the dot, or an empty string.
    package var fileExtension: String {
        String(decoding: name.bytes.dropFirst(stem.bytes.count + 1), as: UTF8.self).lowercased()
    }

    /// The path without `.`, `..` or repeated slashes, computed without accessing the disk.
    package var normalized: Path {
        var resultComponents: [Path] = []
        for component in components where component != "." {
            if component != ".." {
                resultComponents.append(component)
            } else if let last = resultComponents.last, last != ".." {
                resultComponents.removeLast()
            } else if !isAbsolute {
                resultComponents.append(component)
            }
        }
        let joined = resultComponents.map(\.bytes).joined(separator: [Self.slash])
        if isAbsolute { return Path(bytes: [Self.slash] + joined) }
        return resultComponents.isEmpty ? "." : Path(bytes: joined)
    }

    /// Returns this path relative to `directory`: empty for `directory` itself, and nil for a path outside it.
    package func relative(to directory: Path) -> Path? {
        guard bytes.starts(with: directory.bytes) else { return nil }
        let rest = bytes.dropFirst(directory.bytes.count)
        guard rest.isEmpty || rest.first == Self.slash || directory.bytes.last == Self.slash else { return nil }
        return Path(bytes: rest.drop { $0 == Self.slash })
    }

    package func appending(suffix: String) -> Path { Path(bytes: bytes + suffix.utf8) }

    /// Calls `body` with a C string. A path with a NUL is passed as "", since truncation could name another file.
    package func withCString<Value>(_ body: (UnsafePointer<CChar>) -> Value) -> Value {
        let terminated = bytes.contains(0) ? [0] : bytes.map { CChar(truncatingIfNeeded: $0) } + [0]
        return body(terminated)
    }

    package static func / (directory: Path, rest: Path) -> Path {
        if directory.isEmpty { return rest }
        if rest.isEmpty { return directory }
        return Path(bytes: directory.bytes + (directory.bytes.last == slash ? [] : [slash]) + rest.bytes)
    }

    package static func < (left: Path, right: Path) -> Bool { left.bytes.lexicographicallyPrecedes(right.bytes) }
}

/// A path is encoded as a percent-encoded string, so that non-UTF-8 bytes round-trip through JSON.
extension Path: Codable {
    package init(from decoder: any Decoder) throws {
        self.init(bytes: PercentEncoding.decode(try decoder.singleValueContainer().decode(String.self).utf8))
    }

    package func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        try container.encode(PercentEncoding.encode(bytes))
    }
}

extension Dictionary where Key == Path {
    /// Returns the value for the nearest key that is `path` or its ancestor, and `path` relative to that key.
    package func enclosing(_ path: Path) -> (value: Value, rest: Path)? {
        // Fast path: most devices have one music directory, and this is called for every track in a list.
        if count == 1, let (directory, value) = first { return path.relative(to: directory).map { (value, $0) } }
        for directory in sequence(first: path, next: { $0.parent == $0 ? nil : $0.parent }) {
            if let value = self[directory] { return path.relative(to: directory).map { (value, $0) } }
        }
        return nil
    }
}
