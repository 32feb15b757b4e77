import TactusCore
import Testing

struct JSONStructureTests {
    @Test func delimitersInsideStringsAreIgnored() {
        var found: [String] = []
        JSONStructure.forEachDelimiter(in: Array(#"{"a,\"{":["\\",1],"unterminated, }"#.utf8)) { byte, _, depth in
            found.append("\(Character(Unicode.Scalar(byte)))\(depth)")
            return true
        }
        #expect(found == ["{1", ":1", "[2", ",2", "]2", ",1"])
    }

    @Test func textPastALimitIsNotDecoded() {
        let numbers = Array("[1,2,3]".utf8)
        #expect(JSONStructure.decode([Int].self, from: numbers, maxDelimiterCount: 4) == [1, 2, 3])
        #expect(JSONStructure.decode([Int].self, from: numbers, maxDelimiterCount: 3) == nil)
        #expect(JSONStructure.decode([Int].self, from: numbers.flatMap { [$0, 0] }, maxDelimiterCount: 4) == nil)
        #expect(JSONStructure.decode([Int].self, from: [], maxDelimiterCount: 3) == nil)
        #expect(!JSONStructure.isWithinLimits(Array(repeating: UInt8(ascii: "["), count: 33), maxDelimiterCount: 99))
    }
}
