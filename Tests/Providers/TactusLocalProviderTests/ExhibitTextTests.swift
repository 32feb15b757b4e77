import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText
import Testing

@MainActor struct ExhibitTextTests {
    private func parse(_ text: String) throws -> Exhibit.Item {
        var item = Exhibit.Item(Track(path: "/a.flac"))
        try item.loadText(from: TextFile(Array(text.utf8)))
        return item
    }

    @Test(arguments: [
        "Maker: Hart and Sons\nDate: 1902", "Listen for:\n- the first blast\n- the echo.",
        "1. Wind it\n2) let go.\nb) wait.",
        "• gulls\n• waves", "gulls\nwaves\nbells", "Harbour Museum\n12 Quay Street\nPort Ellen",
        "The sea is calm, the boats are in tonight,\nAnd every window shows a little light",
        "The horn was built in 1902 by a firm of engineers from Leith.\nIt was last sounded in the winter of 1987 by its keeper.",
        "Material: brass, cast iron and a diaphragm of hardened steel\nGiven by the harbour trust",
        "製作：ハート社\n年代：1902年",
    ])
    func lineBreaksAreKept(paragraph: String) throws {
        #expect(try parse("Title\n\n" + paragraph).paragraphs == [paragraph])
    }

    @Test(arguments: [
        "From 1902 until radar came, this horn guided the boats of\nPort Ellen home whenever the fog hid the harbour lights.\nIts keeper slept beside the engine, and woke if it ever\nstopped.",
        "It guided\nthe boats.", "- the first blast, which lasts for seven seconds and\nthen fades",
    ])
    func hardWrappedProseIsJoined(paragraph: String) throws {
        #expect(try parse("Title\n\n" + paragraph).paragraphs == [paragraph.replacing("\n", with: " ")])
    }

    @Test(arguments: [
        "Horn\nOne.\n\nTwo.", "# Horn\r\n \r\nOne.\r\n\t\r\nTwo.", "Horn\n====\nOne.\n\nTwo.",
        "\nHorn\u{2028}One.\r\r\n\r\r\nTwo.",
    ])
    func theFirstLineIsTheTitle(text: String) throws {
        let item = try parse(text)
        #expect(item.track.title == "Horn" && item.paragraphs == ["One.", "Two."])
    }

    @Test func theStartOfWrappedProseIsNoTitle() throws {
        let item = try parse(
            "From 1902 until radar came, this horn guided the boats of\nPort Ellen home whenever fog hid the lights of the old\nharbour."
        )
        #expect(item.track.title == nil && item.paragraphs.count == 1 && !item.paragraphs[0].contains("\n"))
    }

    @Test(
        arguments: [
            ("a.txt", "{\\rtf1\\ansi Horn}", "RTF"), ("a.rtf", "{\\rtf1\\ansi Horn}", "RTF"),
            ("a.vtt", "{\\rtf1 WEBVTT}", "RTF"),
            ("a.txt", "<!DOCTYPE html>\n<p>Horn", "HTML"), ("a.docx", "PK\u{3}\u{4}Horn", "word processor"),
            ("a.txt", "Horn\nIt\u{0} sounds.", "line 2"),
        ] as [(Path, String, String)])
    func unusableTextIsRejectedWithItsCause(name: Path, content: String, expectedCause: String) async throws {
        let fixture = try LibraryFixture()
        try fixture.music.song("a.flac")
        try fixture.music.write(content.utf8, to: name)
        let exhibit = try await fixture.mediaLibrary.exhibit(in: fixture.music.path)
        #expect(exhibit.editions.first?.items.map { [$0.track.displayTitle] + $0.paragraphs } == [["a"]])
        #expect(
            exhibit.errors.map(\.path.name) == [name]
                && exhibit.errors.first?.reason.description.contains(expectedCause) == true)
    }

    @Test func captionsAreInTheLanguageOfTheirDirectory() async throws {
        let fixture = try LibraryFixture()
        let track = Track(path: try fixture.music.song("French/a.flac"))
        for code in ["de", "fr", "it"] {
            try fixture.music.write("0:01 --> 0:02\n\(code)".utf8, to: "French/a.\(code).vtt")
        }
        #expect(try await fixture.mediaLibrary.extras(of: track).captions.text(at: 1) == "fr")
    }
}
