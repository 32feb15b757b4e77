import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusLocalProvider

@MainActor struct ClassicalTests {
    let fixture: LibraryFixture

    init() throws { fixture = try LibraryFixture() }

    private func firstAlbum() async throws -> BrowseQuery {
        guard case .opens(let album) = try await fixture.items(.albums).first?.target else {
            throw TactusError("no album")
        }
        return album
    }

    @Test func anAlbumHasHeadingsForItsDiscsAndWorks() async throws {
        let quartet = ["WORK": "Quartet", "COMPOSER": "Tern", "ENSEMBLE": "North", "CONDUCTOR": "Wren"]
        let tracks: [(String, disc: Int, [String: String])] = [
            ("Allegro", 1, quartet.merging(["MOVEMENTNAME": "Allegro", "MOVEMENT": "1"]) { $1 }),
            ("Quartet - 2. Lento", 1, quartet), ("Encore", 1, ["WORK": "Encore"]),
            ("Op. 2: Sonata: I. Largo", 2, [:]), ("Op. 2: Sonata: II. Presto", 2, [:]), ("Coda: Is It Over", 2, [:]),
        ]
        for (number, (title, disc, tags)) in zip(1..., tracks) {
            try fixture.music.song(
                "a/\(number).flac", title: title, album: "A", track: number,
                tags.merging(["DISCNUMBER": "\(disc)"]) { $1 })
        }
        try await fixture.scan()
        let headings = try await fixture.summary(firstAlbum()).headings
        #expect(
            headings.map { "\($0.start) \($0.item.title)" } == ["0 Disc 1", "0 Quartet", "3 Disc 2", "3 Op. 2: Sonata"])
        #expect(headings[1].item.subtitle == "Tern · North, Wren")
        var sections: [[String]] = []
        for heading in headings {
            sections.append(try await fixture.tracks(in: heading.item.query ?? .empty).map(\.movementTitle))
        }
        #expect(
            sections[1] == ["I. Allegro", "2. Lento"] && sections[2] == ["I. Largo", "II. Presto", "Coda: Is It Over"])
        #expect(try await fixture.titles(firstAlbum()).first == "Quartet: I. Allegro")
    }

    @Test func editionsShowTheirDistinguishingTags() async throws {
        let editions = [
            "a": ["DATE": "1955"], "b": ["DATE": "1981", "CONDUCTOR": "Wren"],
            "c": ["DATE": "1981", "CONDUCTOR": "Tern"],
            "Remaster": ["DATE": "1955"],
        ]
        for (directory, tags) in editions {
            try fixture.music.song("\(directory)/1.flac", artist: "North", album: "Suites", track: 1, tags)
        }
        try fixture.music.song("other/1.flac", artist: "South", album: "Suites", track: 1)
        try await fixture.scan()
        #expect(
            try await Set(fixture.items(.albums).map(\.edition)) == [
                "1955, a", "1955, Remaster", "1981, Wren", "1981, Tern", nil,
            ])
    }

    private static let tagger: Path = """
        import sys
        from mutagen import File, id3
        file = File(sys.argv[1])
        if sys.argv[1].endswith("mp3"):
            for frame in [
                id3.TXXX(desc="WORK", text="Suite"), id3.MVNM(text="Gigue"), id3.MVIN(text="4/6"), id3.TPE3(text="Wren"),
                id3.TMCL(people=[["cello", "Tern"]]), id3.USLT(lang="eng", desc="words", text="plain"),
                id3.SYLT(lang="eng", format=2, type=1, text=[("\\nRow", 1050), (" on", 1500), ("\\nHome", 62000)]),
            ]: file.tags.add(frame)
        elif sys.argv[1].endswith("m4a"):
            file.update({"©wrk": "Suite", "©mvn": "Gigue", "©mvi": [4], "----:com.apple.iTunes:CONDUCTOR": b"Wren",
                "©lyr": "[0:01.05]Row on\\r[1:02]Home"})
        else:
            file.update({"WORK": "Suite", "MOVEMENTNAME": "Gigue", "MOVEMENT": "4", "CONDUCTOR": "Wren",
                "PERFORMER": "Tern (cello)", "UNSYNCEDLYRICS": "[0:01.05]Row on\\n[1:02]Home"})
        file.save()
        """

    @Test(.enabled(if: Fixtures.canTag), arguments: ["mp3", "m4a", "opus"])
    func worksAndLyricsAreReadAsTaggersWriteThem(kind: String) async throws {
        let file = fixture.music.path / "1.\(kind)"
        _ = try ChildProcess.run("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "sine=d=1", file])
        _ = try ChildProcess.run("/usr/bin/python3", ["-c", Self.tagger, file])
        let track = try await #require(fixture.resolveTracks(file).tracks.first)
        #expect(track.fullTitle == "Suite: IV. Gigue")
        #expect(track.performers == (kind == "m4a" ? ["Wren"] : ["Tern (cello)", "Wren"]))
        let lines = try await fixture.library.extras(of: track).lyrics.lines
        #expect(lines == [.init(start: 1.05, text: "Row on"), .init(start: 62, text: "Home")])
    }
}
