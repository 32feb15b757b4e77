import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText
import TactusWorkerProtocol
import Testing

@MainActor struct LyricsTests {
    private func parse(_ text: String) -> [String] {
        Lyrics(TextFile(Array(text.utf8))).lines.map { line in (line.start.map { "\($0) " } ?? "") + line.text }
    }

    @Test(arguments: [
        "[00:01.50]One\n[00:03.00]Two", "\u{FEFF}[ti:Song]\r\n[AR: Tern]\r\n\r\n[0:01,5] One \r\n[00:03]Two\r\n",
        "[00:03:00]Two\r[00:01:50]One", "[offset:+500]\n[00:02.00]One\n[00:03.500]Two\nmade by nobody",
        "[0:00:01.5]<00:01.50>O<00:01.90>ne\n[00:03.00] <00:03.00> Two [00:04.00]",
    ])
    func timesAreReadAsPeopleWriteThem(text: String) { #expect(parse(text) == ["1.5 One", "3.0 Two"]) }

    @Test func aChorusIsRepeatedAndABreakKept() {
        #expect(parse("[0:01][0:09]La\n[0:04]Verse <3\n[0:07]") == ["1.0 La", "4.0 Verse <3", "7.0 ", "9.0 La"])
    }

    @Test func plainTextKeepsItsVersesAndBrackets() {
        #expect(parse("[Chorus: all]\nOne\n\n\n[nan:inf]Two") == ["[Chorus: all]", "One", "", "[nan:inf]Two"])
    }

    @Test func aTrackOfAnImageGetsItsOwnLines() {
        let whole = Lyrics(TextFile(Array("[0:01]a\n[0:12]b\n[0:20]c".utf8)))
        #expect(whole.clipped(to: Track.Span(start: 10, end: 20)).lines == [.init(start: 2, text: "b")])
    }

    @Test func aFileBesideTheTrackComesFirstAndABadOneIsNamed() async throws {
        let fixture = try LibraryFixture()
        let track = Track(path: try fixture.music.song("Song.flac", ["LYRICS": "Inside"]))
        func extras() async throws -> TrackExtras { try await fixture.mediaLibrary.extras(of: track) }
        await #expect(try extras().lyrics.lines.map(\.text) == ["Inside"])
        try fixture.music.write(Array("[0:01]Caf".utf8) + [0xE9], to: "song.LRC")
        await #expect(try extras().lyrics.lines.map(\.text) == ["Café"])
        try fixture.music.write([UInt8](repeating: 65, count: LibraryLimits.lyricsBytes + 1), to: "song.LRC")
        await #expect(try extras().error?.description == "song.LRC: larger than the limit of 1 MB")
        await #expect(try extras().lyrics.lines.map(\.text) == ["Inside"])
    }

    @Test(arguments: [
        "[0:01]Ebbe\n[0:01]Tide\n[0:03]Möwe\n[0:03]Gull", "[0:01]Ebbe\n[0:03]Möwe\n\n[0:01]Tide\n[0:03]Gull",
        "[0:01]Ebbe\nTide\n[Chorus]\n[0:03]Möwe\nGull",
        "[0:01]Ebbe\n[0:01]Tide\n[0:03]\n[0:03]Möwe\n[0:03]Möwe\n[0:03]Gull",
    ])
    func aTranslationIsSungWithItsLine(text: String) {
        #expect(parse(text) == ["1.0 Ebbe", "1.0 Tide", "3.0 Möwe", "3.0 Gull"])
        #expect([0.9, 1, 2.9, 99].map(Lyrics(TextFile(Array(text.utf8))).lineIndexes) == [0..<0, 0..<2, 0..<2, 2..<4])
    }

    @Test(arguments: [
        "[00:01.50]One[00:03.00]Two", "[ti:Tide]\n[ar:Tern]\n[00:01.50]One[00:03.00]Two",
        "[#:remark]\n[ti:Tide [live]]\n[hash:1f]\n[offset: -500 ms]\n[0:01]One\n[0:02.5]Two",
        "<00:01.50>One\n<00:03.00>T<00:03.20>wo", "[00:01.50]O[00:01.90]ne\n[00:03.00]Two",
    ])
    func editorsVariantsAreRead(text: String) { #expect(parse(text) == ["1.5 One", "3.0 Two"]) }

    @Test func timestampsThatTimeNothingLeavePlainText() {
        let words = (1...9).map { "Line \($0)" }
        #expect(parse(words.map { "[00:00.00]" + $0 }.joined(separator: "\n")) == words)
        #expect(parse(words.joined(separator: "\n") + "\n[2:30] Solo") == words + ["Solo"])
    }

    @Test func aRepeatedLineIsSentOnceAndTheLimitsHold() throws {
        let timestamps = (0..<20_000).reversed().map { "[0:\($0)]" }.joined()
        for (length, expectedCount) in [(100, 5000), (4000, 262), (100_000, 262)] {
            let text = timestamps + String(repeating: "a", count: length)
            let lyrics = Lyrics(TextFile(Array(text.utf8)))
            #expect(lyrics.lines.map(\.start) == (0..<expectedCount).map(Double.init) && lyrics.isTruncated)
            let message = WorkerMessage(kind: 0, encoding: lyrics)
            #expect(try message.payload.count < 50_000 && message.decode(Lyrics.self) == lyrics)
        }
    }

    @Test func aMalformedMessageIsRejected() {
        let json = #"{"texts":["a"],"textIndexes":[1],"starts":[],"isTruncated":false}"#
        #expect(throws: TactusError.self) { try WorkerMessage(kind: 0, payload: Array(json.utf8)).decode(Lyrics.self) }
    }
}
