import TactusCore
import TactusMedia

// Text processing that the parsers of lyrics, captions and exhibit texts share.

extension String {
    /// Decodes up to `LibraryLimits.timedTextBytes` of `bytes`, trimmed and with whitespace runs collapsed to a space.
    init(timedText bytes: [UInt8]) {
        var end = Swift.min(bytes.count, LibraryLimits.timedTextBytes)
        while end > 0, end < bytes.count, UTF8.isContinuation(bytes[end]) { end -= 1 }
        var collapsed: [UInt8] = []
        for byte in bytes[..<end] where byte > 0x20 || collapsed.last != 0x20 {
            collapsed.append(Swift.max(byte, 0x20))
        }
        self = String(decoding: collapsed, as: UTF8.self).trimmed
    }

    /// Appends `line`, which continues a wrapped line. No space goes between CJK characters, or after a word's hyphen.
    mutating func appendWrappedLine(_ line: String) {
        let isCJK = unicodeScalars.last?.isUnspacedCJK == true && line.unicodeScalars.first?.isUnspacedCJK == true
        let isHyphenated = last == "-" && dropLast().last?.isLetter == true
        self += isEmpty || isCJK || isHyphenated ? line : " " + line
    }

    /// Whether the line starts with a label of up to four words, as in "Maker: Hart and Sons" or "GUIDE: Listen".
    var startsWithLabel: Bool {
        let start = prefix(32)
        guard first?.isLetter == true, first?.isLowercase == false,
            let colon = start.firstIndex(where: { $0 == ":" || $0 == "：" })
        else { return false }
        let isSeparated = self[colon] == "：" || self[colon...].dropFirst().first?.isWhitespace != false
        return isSeparated && start[..<colon].split(separator: " ").count <= 4 && !start[..<colon].contains(",")
    }
}

extension Unicode.Scalar {
    /// Whether the scalar is Chinese or Japanese, which have no spaces between words.
    var isUnspacedCJK: Bool { (0x2E80...0x9FFF).contains(value) || (0xFF00...0xFFEF).contains(value) }
}

extension ArraySlice<UInt8> {
    /// Removes a tag such as `[00:01.00]` or `<i>` from the start, and returns `parse` applied to its content.
    /// Removes nothing if no tag starts here or `parse` returns nil. The search for `close` stops at the next `open`,
    /// so calling this at every offset takes linear time.
    mutating func popTag<Value>(
        open: Unicode.Scalar, close: Unicode.Scalar, parse: (ArraySlice<UInt8>) -> Value?
    ) -> Value? {
        let openByte = UInt8(ascii: open)
        let closeByte = UInt8(ascii: close)
        guard first == openByte, let end = dropFirst().firstIndex(where: { $0 == closeByte || $0 == openByte }),
            self[end] == closeByte, let value = parse(self[(startIndex + 1)..<end])
        else { return nil }
        self = self[(end + 1)...]
        return value
    }
}
