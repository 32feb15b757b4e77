import TactusCore
import Testing

@Suite struct TextTests {
    @Test func everyLineEndingSplits() { #expect("a\r\nb\rc\n\nd".lines == ["a", "b", "c", "", "d"]) }

    @Test func controlCharactersAreNeverPrintable() {
        #expect("a\u{1b}[2J\u{9b}\nb\u{202e}".printable == "a\u{fffd}[2J\u{fffd} b\u{fffd}")
    }

    @Test func numbersForPeople() {
        #expect([0, 83.9, 3723, -1, .nan].map(\.clockTime) == ["0:00", "1:23", "1:02:03", "0:00", "0:00"])
        #expect([1.005, -0.001, 12.5].map { $0.formatted(decimals: 1) } == ["1.0", "0.0", "12.5"])
    }

    @Test func jsonKeepsNullsAndEscapesWhatItMust() throws {
        let value: JSON = ["a": Int?.none, "b": [1.5, 2, .infinity], "c": "\"\\\n\u{9b}é", "d": Path(bytes: [0xff])]
        #expect(value.description == #"{"a":null,"b":[1.5,2,null],"c":"\"\\\n\u009bé","d":"\#u{fffd}"}"#)
        #expect(try JSON(parsing: value.description.utf8).description == value.description)
        #expect(throws: TactusError.self) { try JSON(parsing: "{".utf8) }
    }
}
