import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText
import TestSupport
import Testing

@MainActor struct ExhibitTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    init() throws { fixture = try LibraryFixture() }

    private func readExhibit() async throws -> Exhibit { try await fixture.mediaLibrary.exhibit(in: music.path) }

    @Test func recordingsTakeTheFilesBesideThem() async throws {
        try music.song("10_Rope_Walk.flac")
        try music.song("2 horn.flac", title: "From the tag")
        try music.song("1902 Storm.flac")
        try music.write("The Foghorn\r\nIt guided\r\nthe boats.\r\n\r\nUntil radar.".utf8, to: "2 HORN.txt.txt")
        try music.write([], to: "2 horn.JPG")
        try music.write([], to: "Logo.png")
        try music.write("1\n00:00:01,000 --> 00:00:02,000\nToot".utf8, to: "2 horn.en.srt")
        let exhibit = try await readExhibit()
        let items = try #require(exhibit.editions.first?.items)
        #expect(items.map(\.track.title) == ["The Foghorn", "Rope Walk", "1902 Storm"])
        #expect(items[0].paragraphs == ["It guided the boats.", "Until radar."])
        #expect(
            items.map(\.picture?.name) == ["2 horn.JPG", nil, nil] && items.map(\.hasCaptions) == [true, false, false])
        #expect(exhibit.logo?.name == "Logo.png" && exhibit.errors == [])
        #expect(try await fixture.mediaLibrary.extras(of: items[0].track).captions.text(at: 1.5) == "Toot")
    }

    @Test func subdirectoriesAreLanguagesThatSharePicturesAndWordlessRecordings() async throws {
        for directory: Path in ["de", "French", "pt-br", "日本語", "Plattdüütsch"] {
            try music.song(directory / "horn.flac")
        }
        try music.song("gulls.flac")
        try music.write([], to: "horn.png")
        try music.write([], to: "pictures/unused.png")
        let editions = try await readExhibit().editions
        #expect(editions.map(\.language?.name) == ["Deutsch", "Français", "Plattdüütsch", "Português (BR)", "日本語"])
        #expect(
            editions.allSatisfy {
                $0.items.map(\.track.title) == ["gulls", "horn"] && $0.items[1].picture == music.path / "horn.png"
            })
    }

    @Test func eachLanguageTakesItsTitleFromTitleText() async throws {
        for directory: Path in ["de", "en", "fr"] { try music.song(directory / "horn.flac") }
        try music.write("Stimmen des Hafens\r\n".utf8, to: "de/Title.txt")
        try music.write([], to: "fr/title.txt")
        #expect(try await readExhibit().editions.map(\.title) == ["Stimmen des Hafens", nil, nil])
    }

    @Test func aFaultyFileIsNamedAndTheRestShows() async throws {
        try music.song("a.flac")
        try music.write("WEBVTT\n\n00:01.000 --> soon\nHello".utf8, to: "a.vtt")
        try music.write(String(repeating: "word ", count: 1000).utf8, to: "a.txt")
        try music.write("fLaC and no more".utf8, to: "b.flac")
        let exhibit = try await readExhibit()
        #expect(exhibit.editions.first?.items.map(\.track.title) == ["a"])
        #expect(exhibit.errors.map(\.path.name) == ["a.txt", "a.vtt", "b.flac"])
        #expect(
            exhibit.errors[0].reason.description.contains("4000")
                && exhibit.errors[1].reason.description.contains("line 3"))
    }

    @Test(arguments: [
        "WEBVTT - horn\n\nNOTE a remark\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:02.500 line:0\n<v Keeper>Fog &amp; <i>3 < 5</i>\n\n01:00:00.000 --> 01:00:01.000\nGröße",
        "\u{feff}1\r\n00:00:01,000 --> 00:00:02,500\r\n{\\an8}Fog &\r\n3 < 5\r\n \r\n2\r\n01:00:00,000 --> 01:00:01,000\r\nGröße\r\n",
        "2\r1:00:00,0-->1:00:01,0\rGröße\r1\r0:00:01,0 --> 0:00:02,5\r<font color=red>Fog</font> & 3 < 5",
    ])
    func captionsAreReadHoweverTheyWereSaved(text: String) throws {
        let wide = ([0xFEFF] + text.trimmingPrefix("\u{feff}").utf16).withUnsafeBytes { [UInt8]($0) }
        for bytes in [Array(text.utf8), wide] {
            let captions = try Captions(TextFile(bytes))
            #expect([0.9, 1, 2.5, 3600].map(captions.text) == ["", "Fog & 3 < 5", "", "Größe"])
            #expect([0, 1, 3, 3601].map(captions.nextChange) == [1, 2.5, 3600, nil])
        }
    }
}
