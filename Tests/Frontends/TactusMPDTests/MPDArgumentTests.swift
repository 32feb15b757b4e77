import TactusCore
import Testing

@testable import TactusMPD

struct MPDArgumentTests {
    @Test(arguments: ["1", "+1", "01", " 1"]) func numbersAreParsedAsStrtolParsesThem(text: String) throws {
        #expect(try text.parseInteger() == 1 && text.parseUnsigned() == 1 && text.parseBoolean())
        #expect(try text.parseRange() == 1..<2 && "0:\(text)".parseRange() == 0..<1 && text.parseSeconds() == 1)
    }

    @Test(arguments: ["", " ", "+", "1 ", "1.5", "x", "1\u{0}2", "99999999999999999999"])
    func otherTextIsNoInteger(text: String) {
        #expect(throws: MPDError.self) { try text.parseInteger() }
        #expect(throws: MPDError.self) { try text.parseBoolean() }
        #expect(throws: MPDError.self) { try text.parseRange() }
    }

    @Test(arguments: [":", ":2", "-1:", "0:-1", "2:1", "1:2:", "1:2:3", "-2", "4294967296"])
    func malformedRangesAreRejected(text: String) { #expect(throws: MPDError.self) { try text.parseRange() } }

    @Test(arguments: [
        "1577923200", "2020-01-02", "20200102", "2020-1-2T00", "20200102T000000Z", "2020-01-02T01:30:00+01:30",
        "2020-01-01T22:00-0200", "2020-01-02T00:00:00.000Z",
    ])
    func timesAreParsed(text: String) throws { #expect(try text.parseTime() == 1_577_923_200) }

    @Test func aNegativeQueueVersionGivesTheWholeQueue() throws {
        let fixture = try MPDFixture()
        let client = try fixture.connect()
        try client.execute("add Tern")
        #expect(try client.values("Pos", in: "plchanges -1") == ["0", "1", "2"])
        #expect(try client.values("cpos", in: "plchangesposid \"-1\" 1:") == ["1", "2"])
    }

    @Test func namesAreFoundInEitherUnicodeForm() throws {
        let fixture = try MPDFixture { try $0.song("B\u{E4}r/E\u{301}.flac", artist: "Zo\u{308}e") }
        let client = try fixture.connect()
        let commands = [
            "lsinfo Ba\u{308}r", "listall B\u{E4}r/\u{C9}.flac", "find base Ba\u{308}r",
            "find file Ba\u{308}r/\u{C9}.flac",
            "find \"(artist contains 'o\u{308}e')\"", "find \"(artist contains '\u{F6}e')\"",
        ]
        for command in commands {
            #expect(try client.values("file", in: command).map { Path($0) } == ["B\u{E4}r/E\u{301}.flac"], "\(command)")
        }
        try client.execute("save \u{E9}t\u{E9}")
        #expect(
            try client.errorCode(of: "save e\u{301}te\u{301}") == 56
                && client.errorCode(of: "rm e\u{301}te\u{301}") == 0)
    }
}
