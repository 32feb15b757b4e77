import TactusCore
import TactusText
import TestSupport
import Testing

struct NormalizationTests {
    @Test func precomposesTextOfAnyLength() {
        let decomposed = String(repeating: "Ba\u{308}r \u{304B}\u{3099} \u{1112}\u{1161}\u{11AB} ", count: 500)
        #expect(
            Array(decomposed.precomposed.utf8)
                == Array(String(repeating: "B\u{E4}r \u{304C} \u{D55C} ", count: 500).utf8))
    }

    @Test func resolvesEachComponentInItsOwnForm() throws {
        let directory = try TemporaryDirectory()
        let file = try directory.write([], to: "H\u{F6}r/Ba\u{308}r/\u{E9} e\u{301}.flac")
        #expect(PathResolver.resolve(directory.path / "Ho\u{308}r/B\u{E4}r/e\u{301} \u{E9}.flac") == file)
        #expect(PathResolver.resolve(directory.path / "Ho\u{308}r/B\u{E4}r/n\u{E9}w") == file.parent / "n\u{E9}w")
    }

    @Test func prefersTheExactNameAndKeepsDistinctNamesApart() throws {
        let directory = try TemporaryDirectory()
        let existing: [Path] = ["\u{E4}", "a\u{308}", Path(bytes: [0xE4])]
        for name in existing { try directory.write([], to: name) }
        for name in existing + ["\u{C4}", "a", Path(bytes: [0xF6])] {
            #expect(PathResolver.resolve(directory.path / name) == directory.path / name)
        }
    }
}
