import TactusCore

/// A finder of the existing file that a path names in another Unicode normalization form. macOS spells "ä" as two
/// scalars (NFD) and most other systems as one (NFC), and Linux treats those as different names. Every call blocks.
package struct PathResolver: Sendable {
    private static let maxCachedDirectories = 64

    /// The non-ASCII names of each directory that was listed. `String` keys compare by canonical equivalence.
    private var namesByDirectory: [Path: [String: Path]] = [:]

    package init() {}

    /// Returns `path` with each component that exists in another form replaced by the existing name.
    package static func resolve(_ path: Path) -> Path {
        var resolver = PathResolver()
        return resolver.resolve(path)
    }

    /// Resolves one of many paths. Directory listings are cached, so files created later are not seen.
    package mutating func resolve(_ path: Path) -> Path {
        guard !path.isASCII, !Files.exists(path) else { return path }
        var resolved: Path = path.isAbsolute ? "/" : ""
        for name in path.components {
            let isExact = name.isASCII || Files.exists(resolved / name)
            let existingName = isExact ? nil : findName(equivalentTo: name, in: resolved.isEmpty ? "." : resolved)
            resolved = resolved / (existingName ?? name)
        }
        return resolved
    }

    private mutating func findName(equivalentTo name: Path, in directory: Path) -> Path? {
        if namesByDirectory[directory] == nil {
            if namesByDirectory.count >= Self.maxCachedDirectories { namesByDirectory = [:] }
            let names = ((try? Files.list(directory)) ?? []).filter { !$0.isASCII }
            namesByDirectory[directory] = Dictionary(names.map { ($0.description, $0) }) { first, _ in first }
        }
        return namesByDirectory[directory]?[name.description].flatMap { $0.isEquivalent(to: name) ? $0 : nil }
    }
}

extension Path {
    package var isASCII: Bool { bytes.allSatisfy { $0 < 0x80 } }

    /// The path in normalization form C, as a key for comparisons. One that is not UTF-8 stays as it is.
    package var precomposed: Path {
        isASCII ? self : String(validating: bytes, as: UTF8.self).map { Path($0.precomposed) } ?? self
    }

    /// Whether `other` differs at most in its Unicode normalization form.
    package func isEquivalent(to other: Path) -> Bool { self == other || precomposed == other.precomposed }
}
