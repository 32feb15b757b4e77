import TactusCore

/// A parsed name that contains a disc number, such as "CD1", "Disc 2 - Live" or "The Wall (Disc 1 of 2)".
package struct DiscName: Equatable {
    private static let keywords = ["cd", "disc", "disk"].map { Array($0.utf8) }
    private static let separators = Array(" -_.,([".utf8)

    package let number: Int
    /// The text before the disc keyword.
    package let rest: String

    /// Returns nil if `name` has no disc number.
    package init?(_ name: String) {
        let bytes = Array(name.utf8)
        for start in bytes.indices where (UInt8(ascii: "c")...UInt8(ascii: "d")).contains(bytes[start] | 0x20) {
            guard start == 0 || Self.separators.contains(bytes[start - 1]) else { continue }
            guard let word = Self.keywords.first(where: { bytes[start...].starts(with: $0) { $0 | 0x20 == $1 } }) else {
                continue
            }
            let tail = bytes[(start + word.count)...].drop { Self.separators.contains($0) }
            let digits = tail.prefix(while: \.isDigit)
            guard digits.count <= 2, let number = Int(String(decoding: digits, as: UTF8.self)) else { continue }
            var head = bytes[..<start]
            while let last = head.last, Self.separators.contains(last) { head.removeLast() }
            self.number = number
            rest = String(decoding: head, as: UTF8.self)
            return
        }
        return nil
    }
}

extension Path {
    /// The directory of the whole set, if this directory holds one disc, or else `self`. The result need not exist:
    /// "Live (Disc 1)" and "Live (Disc 2)" both give "Live".
    package var withoutDisc: Path { DiscName(name.description).map { parent / Path($0.rest) } ?? self }
}
