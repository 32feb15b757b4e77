/// A format string with the placeholders `%s`, `%1$s` to `%9$s`, and `%d` for a count. Any other `%` is literal.
package struct Template {
    package enum Piece: Hashable {
        case text(String)
        /// The argument at a zero-based index.
        case argument(Int)
        case count
    }

    package private(set) var pieces: [Piece] = []

    package init(_ text: String) {
        var rest = text.unicodeScalars[...]
        var literal = String.UnicodeScalarView()
        var unnumbered = 0
        func add(_ piece: Piece, length: Int) {
            pieces += [.text(String(literal)), piece]
            literal.removeAll()
            rest = rest.dropFirst(length)
        }
        while let scalar = rest.popFirst() {
            if scalar != "%" {
                literal.append(scalar)
            } else if rest.first == "d" {
                add(.count, length: 1)
            } else if rest.first == "s" {
                add(.argument(unnumbered), length: 1)
                unnumbered += 1
            } else if rest.dropFirst().starts(with: "$s".unicodeScalars), let number = Int(String(rest.prefix(1))) {
                add(.argument(number - 1), length: 3)
            } else {
                literal.append(scalar)
            }
        }
        pieces.append(.text(String(literal)))
    }

    /// Returns the text with `arguments` and `count` substituted. A placeholder with no value stays visible.
    func filled(with arguments: [String], count: String? = nil) -> String {
        let arguments = Language.current.isRightToLeft ? arguments.map(Self.isolate) : arguments
        return pieces.reduce(into: "") { result, piece in
            switch piece {
            case .text(let text): result += text
            case .argument(let index): result += arguments.indices.contains(index) ? arguments[index] : "%s"
            case .count: result += count ?? "%d"
            }
        }
    }

    /// Surrounds `argument` with directional marks, so that it keeps its own direction inside right-to-left text.
    ///
    /// Unicode's isolates are not used, because `printable` replaces them. Digits are not marked, since they must stay
    /// one left-to-right run with the separators of a time or date.
    private static func isolate(_ argument: String) -> String {
        guard !argument.allSatisfy(\.isNumber) else { return argument }
        let rightToLeftMark = "\u{200F}"
        let leftToRightMark = "\u{200E}"
        let rightToLeftRanges: [ClosedRange<UInt32>] = [0x0590...0x08FF, 0x200F...0x200F, 0xFB1D...0xFEFC]
        let firstStrong = argument.unicodeScalars.first { $0.properties.isAlphabetic || $0 == "\u{200F}" }
        let isRightToLeft = rightToLeftRanges.contains { $0.contains(firstStrong?.value ?? 0) }
        let innerMark = isRightToLeft ? "" : leftToRightMark
        return rightToLeftMark + innerMark + argument + innerMark + rightToLeftMark
    }
}
