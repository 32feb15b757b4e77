import TactusCore
import TestSupport
import Testing

@testable import TactusLocalProvider
@testable import TactusMedia
@testable import TactusPlaylists
@testable import TactusUserData

@MainActor struct PlaylistTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    private static let sheet = """
        REM GENRE Folk
        PERFORMER "Tern"
        TITLE "Sält"
        FILE "CDImage.wav" WAVE
          TRACK 01 AUDIO
            TITLE "One"
            INDEX 01 00:00:00
          TRACK 02 AUDIO
            TITLE "Two "live""
            PERFORMER Wren
            INDEX 00 00:01:00
            INDEX 01 00:02:15
          TRACK 03 AUDIO
            INDEX 01 00:04:00
        """

    init() throws { fixture = try LibraryFixture() }

    /// Returns `text` in the encodings and line endings that different programs use.
    private func makeEncodings(of text: String) -> [[UInt8]] {
        let windows = text.replacing("\n", with: "\r\n")
        let littleEndian: [UInt8] = windows.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
        let bigEndian: [UInt8] = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }
        let latin1: [UInt8] = windows.unicodeScalars.map { UInt8($0.value) } + [0x1A]
        let utf8 = [
            text, "\u{FEFF}" + windows, text.replacing("\n", with: "\r"), "\n" + text.replacing("\n", with: " \t\n\n"),
        ]
        return utf8.map { Array($0.utf8) } + [
            [0xFF, 0xFE] + littleEndian, [0xFE, 0xFF] + bigEndian, latin1,
        ]
    }

    @Test(arguments: [
        "#EXTM3U\n#EXTINF:1,A\nKöln/a.flac\n# note\nb.flac",
        "[playlist]\nFile2=b.flac\nfile1 = Köln/a.flac\nNumberOfEntries=9",
    ])
    func playlistsReadTheSameHoweverSaved(text: String) async throws {
        let songs = [try music.song("Köln/a.flac"), try music.song("b.flac")]
        for bytes in makeEncodings(of: text) {
            let found = try await fixture.resolveTracks(try music.write(bytes, to: "list.m3u"))
            #expect(found.tracks.map(\.path) == songs && found.errors.isEmpty)
        }
    }

    @Test func entriesAreFoundHoweverTheyAreSpelled() async throws {
        let song = try music.song("Tern/Sa\u{308}lt Air/100% Song.flac")
        let entries: [String] = [
            "../Tern/Sa\u{308}lt Air/100% Song.flac", "..\\TERN\\s\u{E4}lt air\\100% SONG.FLAC", song.description,
            "\"\(song)\"",
            "file://\(PercentEncoding.encode(song.bytes))", "FILE://localhost\(PercentEncoding.encode(song.bytes))",
            "../Tern/S%C3%A4lt%20Air/100%25%20Song.flac", "D:\\Music\\Tern\\Sält Air\\100% Song.flac",
            "file:///C:/Users/me/Tern/S%C3%A4lt%20Air/100%25%20Song.flac",
            "\\\\nas\\music\\Tern\\Sält Air\\100% Song.flac",
        ]
        let found = try await fixture.resolveTracks(
            try music.write(entries.joined(separator: "\n").utf8, to: "Lists/all.m3u8"))
        #expect(found.errors == [])
        #expect(found.tracks.map(\.path) == entries.map { _ in song })
    }

    @Test func anUnplayableEntryIsLeftOutWithAReason() async throws {
        try music.song("a.flac")
        try music.write([], to: "empty.mp3")
        let text = "gone.flac\na.flac\nempty.mp3\nrtsp://radio.example/x\nself.m3u\nHTTP://radio.example/y"
        let found = try await fixture.resolveTracks(
            try music.write(text.utf8, to: "self.m3u"), music.path / "absent.flac")
        #expect(found.tracks.map(\.path) == [music.path / "a.flac", "http://radio.example/y"])
        #expect(found.errors.map(\.path.name) == ["gone.flac", "empty.mp3", "x", "self.m3u", "absent.flac"])
        for (error, word) in zip(found.errors, ["no such file", "empty", "http", "itself", "no such file"]) {
            #expect(error.reason.description.contains(word))
        }
    }

    @Test func anAddressWithAControlCharacterIsNoStation() async throws {
        let text = "http://radio.example/a\u{1a}b?c=%20\n\"http://radio.example/d \"\n"
        let found = try await fixture.resolveTracks(try music.write(text.utf8, to: "radio.m3u"))
        #expect(found.tracks.map(\.path) == ["http://radio.example/d"] && found.errors.count == 1)
    }

    @Test func filesPastTheLimitsAreRefused() async throws {
        let sheet = try music.write([UInt8](repeating: 0x20, count: LibraryLimits.cueSheetBytes + 1), to: "big.cue")
        let tracks = try music.write(String(repeating: "TRACK 1 AUDIO\n", count: 1000).utf8, to: "many.cue")
        let reasons = try await fixture.resolveTracks(sheet, tracks).errors.map(\.reason.description)
        #expect(reasons == ["larger than the limit of 1 MB", "more than the limit of 999 tracks"])
        #expect(throws: TactusError.self) {
            try Playlist(TextFile(Array(String(repeating: "a\n", count: LibraryLimits.playlistEntries + 1).utf8)))
        }
        let long = try music.song("long.flac", title: String(repeating: "x", count: 3000))
        await #expect(try fixture.resolveTracks(long).tracks.first?.title?.count == LibraryLimits.tagCharacters + 1)
    }

    @Test func aCueImageIsCutIntoTracksThatJoin() async throws {
        try music.song("Salt/cdimage.flac", seconds: 6)
        let spans: [Track.Span?] = [.init(start: 0, end: 2.2), .init(start: 2.2, end: 4), .init(start: 4, end: nil)]
        for bytes in makeEncodings(of: Self.sheet) {
            let tracks = try await fixture.resolveTracks(try music.write(bytes, to: "Salt/Salt.cue")).tracks
            #expect(tracks.map(\.span) == spans && tracks.last?.duration == 2)
            let names = tracks.map { "\($0.displayTitle)/\($0.artist ?? "")/\($0.album ?? "")" }
            #expect(names == ["One/Tern/Sält", "Two \"live\"/Wren/Sält", "Track 3/Tern/Sält"])
        }
        await #expect(try fixture.resolveTracks(music.path).tracks.map(\.span) == spans)
        try await fixture.scan()
        await #expect(try fixture.tracks(in: .albums).map(\.span) == spans)

        try Files.remove(music.path / "Salt/Salt.cue")
        try await fixture.scan()
        await #expect(try fixture.tracks(in: .albums).map(\.span) == [nil])
    }

    @Test func aCueTrackBeyondTheEndIsReported() async throws {
        try music.song("CDImage.flac", seconds: 3)
        try music.write(Self.sheet.utf8, to: "a.cue")
        try await fixture.scan()
        #expect(try fixture.errors()["a.cue"]?.contains("track 3") == true && fixture.status.tracks == 2)
    }

    @Test func aSavedQueueRoundTrips() async throws {
        try music.song("Salt/CDImage.flac", seconds: 6)
        try music.write(Self.sheet.utf8, to: "Salt/Salt.cue")
        try music.song(Path(bytes: Array("odd\n#name ".utf8) + [0xFF] + ".flac".utf8), title: "line\nbreak")
        try music.song("back\\slash 50%41.flac")
        let queue =
            try await fixture.resolveTracks(music.path).tracks + [
                Track(streamURL: "https://radio.example/a?b=%20", title: "Night")
            ]
        await #expect(try fixture.save(queue, as: "Mix") == nil)
        await #expect(try fixture.items(.playlists).map { "\($0.title): \($0.subtitle ?? "")" } == ["Mix: 6 tracks"])
        await #expect(try fixture.tracks(in: .playlist(fixture.state.path / "playlists/Mix.m3u8")) == Array(queue))
        for name in ["", "../escape", "a\nb", ".hidden", String(repeating: "x", count: 300)] {
            await #expect(try fixture.save(queue, as: name) != nil)
        }
    }

    @Test func streamsInPlaylistFilesAreStations() async throws {
        try music.write(
            "[playlist]\nFile1=http://a.example/\nTitle1=Zither\nFile2=http://b.example/".utf8, to: "Folk.pls")
        try music.write("#PLAYLIST:Evening\nsong.flac".utf8, to: "x.m3u")
        try await fixture.scan()
        try fixture.library.access.savedLists.add(stations: [Track(streamURL: "http://a.example/", title: "Mine")])
        await #expect(try [fixture.titles(.stations), fixture.titles(.playlists)] == [["Folk", "Mine"], ["Evening"]])
        try fixture.library.access.savedLists.remove(station: "http://a.example/")
        await #expect(try fixture.titles(.stations) == ["Folk", "Zither"])
    }

    @Test func corruptFilesGiveOnlyValidTimes() throws {
        var random = SeededRandom(seed: 5)
        let samples =
            makeEncodings(of: Self.sheet)
            + makeEncodings(of: "#EXTINF:1e999 a=\",\",x\n#EXTVLCOPT:stop-time=nan\nfile:\nfile:/\nx:/")
        let marks = Array("\"\n :9-=".utf8)
        for _ in 0..<400 {
            var bytes = samples.randomElement(using: &random) ?? []
            for _ in 0..<6 {
                bytes[Int.random(in: bytes.indices, using: &random)] = marks.randomElement(using: &random) ?? 0
            }
            let lines = TextFile(Array(bytes.dropLast(Int.random(in: 0..<20, using: &random))))
            let starts = (try? CueSheet(lines))?.entries.compactMap(\.start) ?? []
            let ends = ((try? Playlist(lines))?.entries ?? []).compactMap(\.track).flatMap {
                [$0.duration, $0.span?.end]
            }
            #expect((starts + ends.compactMap { $0 }).allSatisfy { $0 >= 0 && $0.isFinite })
        }
    }

    @Test(.enabled(if: Fixtures.hasCorpus, "needs the corpus")) func publicPlaylistsReadAsOtherParsersReadThem() throws
    {
        let files = try JSON(parsing: try Files.read(Fixtures.corpus / "expected.json"))["files"].object ?? [:]
        let lists = files.filter { ["m3u", "pls", "cue"].contains(Path($0.key).fileExtension) }
        #expect(lists.count > 25)
        for (name, expected) in lists {
            let path = Fixtures.corpus / Path(name)
            guard path.fileExtension == "cue" else {
                #expect(
                    try Playlist(contentsOf: path).entries.map(\.location)
                        == expected["entries"].array?.compactMap(\.string), "\(name)")
                continue
            }
            let tracks = (expected["tracks"].array ?? []).filter { $0["type"].string == "AUDIO" }
            let entries = try CueSheet(contentsOf: path).entries
            #expect(entries.count == tracks.count, "\(name)")
            for (entry, track) in zip(entries, tracks) {
                // The reference takes an album's title, after a later FILE, for the title of the track before it.
                if track["title"].string?.hasSuffix(" Album") != true {
                    #expect(entry.title == track["title"].string, "\(name)")
                }
                guard let time = track["index01"].string?.split(separator: ":").compactMap({ Double($0) }) else {
                    continue
                }
                let start: Double = time[0] * 60 + time[1] + time[2] / 75
                #expect(entry.start == start && entry.file == track["file"].string, "\(name) \(entry.number)")
            }
        }
    }
}
