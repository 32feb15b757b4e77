import TactusMedia
import TactusPlaylists
import TactusTimedText
import Testing

struct CaptionTests {
    private func parse(_ text: String) throws -> Captions { try Captions(TextFile(Array(text.utf8))) }

    @Test(arguments: [
        "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.000 align:start\n \nthe<00:00:01.500><c> fog</c>\n\n00:03.000 --> 00:04.000\n1902\n \n",
        "WEBVTT\n\n00:01.000 --> 00:02.000\nthe\n\t\nfog\n \nsecond cue\n00:03.000 --> 00:04.000\n1902\n \nNOTE not shown",
        "WEBVTT\n00:01.000 --> 00:02.000\nthe fog\n00:03.000 --> 00:04.000\n1902\n\nstray block",
        "WEBVTT\n\nNOTE 0:00 --> later\n\nREGION\nid:a\n\n00:01.000\t-->\t00:02.000\n<lang en><c.loud>the</c></lang> <ruby>fog<rt>mist</rt></ruby>\n\n00:03.000 --> 00:04.000\n&#49;902",
        "1\n00:00:01,000 --> 00:00:02,000 X1:1 X2:2\nthe\n\nfog\n\n2\n00:00:03,000 --> 00:00:04,000\n1902\n",
        "1\r\r\n00:00:01,000 --> 00:00:02,000\r\r\nthe fog\r\r\n\r\r\n2\r\r\n00:00:03,000 --> 00:00:04,000\r\r\n1902",
        "1\n\n00:00:01:000 -> 00:00:02:000\n\n{i}the{/i}<br>fog\n\n\n2\n\n00:00:03, 000 —> 00:00:04, 000\n\n1902",
        "1\n00:00:01,000 --> 00:00:02,000\n{y:i}the\\Nfog\n\n2\n00:00:02,000 --> 00:00:03,000\n\n3\n00:00:03,000 --> 00:00:04,000\n1902",
    ])
    func variantsGiveTheSameCues(text: String) throws {
        let captions = try parse(text)
        #expect(captions.cues.map { "\($0.start) \($0.end) \($0.text)" } == ["1.0 2.0 the fog", "3.0 4.0 1902"])
        #expect(captions.parseError == nil)
    }

    @Test(arguments: [
        ("north --> south", "north --> south"), ("<laughs> I <3 it", "<laughs> I <3 it"),
        ("- Who?\n- Me,\nthe keeper.", "- Who?\n- Me, the keeper."), ("<v A>Who?\n<v B>Me.", "Who?\nMe."),
        ("[horn]\nKEEPER: Listen.", "[horn]\nKEEPER: Listen."), ("霧笛が\n鳴る", "霧笛が鳴る"),
    ])
    func textKeepsItsMeaning(text: String, expected: String) throws {
        #expect(try parse("1\n00:00:01,000 --> 00:00:02,000\n" + text).text(at: 1) == expected)
    }

    @Test func aMalformedTimingLineCostsOnlyItsCue() throws {
        let captions = try parse("WEBVTT\n\n0:01 --> 0:02\nOne\n\n0:03 --> 0:O4\nTwo\n\n0:05 --> 0:06\nThree")
        #expect(
            captions.cues.map(\.text) == ["One", "Three"]
                && captions.parseError?.description.hasPrefix("line 6 ") == true)
    }

    @Test func overlappingCuesShowTogetherAndTheOldestGivesWay() throws {
        let captions = try parse((0..<6).map { "0:0\($0) --> 1:0\($0)\nc\($0)\n\n" }.joined())
        #expect([1.5, 5, 63].map(captions.text) == ["c0\nc1", "c2\nc3\nc4\nc5", "c4\nc5"])
        #expect([0, 5, 65].map(captions.nextChange) == [1, 62, nil])
    }

    @Test func findsEveryCueOfALongFile() throws {
        let captions = try parse((0..<2000).map { "0:\($0) --> 0:\($0).5\n#\($0)\n\n" }.joined())
        #expect(
            (0..<2000).allSatisfy {
                captions.text(at: Double($0)) == "#\($0)" && captions.text(at: Double($0) + 0.5) == ""
            })
    }
}
