import TactusCore
import Testing

@testable import TactusMPD

struct MPDParserTests {
    private static let pieces = [
        "a", "Z", " ", "\t", "\"", "'", "\\", "(", ")", "!", "==", " AND ", "é", "夜", "\u{301}", "artist", "0",
    ]

    private func text(using random: inout SeededRandom) -> String {
        (0..<Int.random(in: 0...12, using: &random)).compactMap { _ in Self.pieces.randomElement(using: &random) }
            .joined()
    }

    private func quoted(_ text: String, with quote: Character = "\"") -> String {
        let escaped = text.unicodeScalars.map { "\"'\\".unicodeScalars.contains($0) ? "\\\($0)" : "\($0)" }
        return "\(quote)\(escaped.joined())\(quote)"
    }

    private func expression(depth: Int, using random: inout SeededRandom) -> (text: String, filter: SongFilter) {
        switch depth == 0 ? 0 : Int.random(in: 0...2, using: &random) {
        case 0:
            let value = text(using: &random)
            let written = quoted(value, with: Bool.random(using: &random) ? "'" : "\"")
            return ("(Artist == \(written))", .compare(.tag(.text(.artist)), .equals, value, isFolded: false))
        case 1:
            let inner = expression(depth: depth - 1, using: &random)
            return ("(!\(inner.text))", .not(inner.filter))
        default:
            let parts = (0..<2).map { _ in expression(depth: depth - 1, using: &random) }
            return ("(" + parts.map(\.text).joined(separator: " AND ") + ")", .all(parts.map(\.filter)))
        }
    }

    @Test func anyArgumentsSurviveQuoting() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<500 {
            let arguments = (0..<Int.random(in: 0...4, using: &random)).map { _ in text(using: &random) }
            let line = (["find"] + arguments.map { quoted($0) }).joined(separator: " ")
            #expect(try MPDTokenizer.tokenize(Array(line.utf8)) == ["find"] + arguments)
        }
    }

    @Test func anyFilterSurvivesBothLayersOfQuoting() throws {
        var random = SeededRandom(seed: 2)
        for _ in 0..<300 {
            let (text, filter) = expression(depth: 4, using: &random)
            let words = try MPDTokenizer.tokenize(Array("find \(quoted(text))".utf8))
            #expect(try SongFilter([words[1]], isFolded: false) == .all([filter]))
        }
    }

    @Test func aTruncatedFilterIsRejected() {
        var random = SeededRandom(seed: 3)
        for _ in 0..<300 {
            let whole = Array(expression(depth: 3, using: &random).text.utf8)
            let cut = String(decoding: whole.prefix(Int.random(in: 1..<whole.count, using: &random)), as: UTF8.self)
            #expect(throws: MPDError.self) { try SongFilter([cut], isFolded: true) }
        }
    }

    @Test func deepNestingIsRejectedBeforeTheStackOverflows() {
        #expect(throws: MPDError(.argument, "Filter too complex: the limit is 64 terms")) {
            try SongFilter([String(repeating: "(!", count: 8000)], isFolded: false)
        }
    }
}
