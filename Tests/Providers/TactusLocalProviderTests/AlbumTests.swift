import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor struct AlbumTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    init() throws { fixture = try LibraryFixture() }

    @Test func discsInOneDirectoryAreToldApartByTheirFileNames() async throws {
        for name in [101, 102, 201, 202] {
            try music.song("\(name).flac", title: "\(name)", album: "Live", track: name % 100)
        }
        #expect(try await fixture.resolveTracks(music.path).tracks.map(\.title) == ["101", "102", "201", "202"])
    }

    @Test func aTitleThatStartsWithDotsIsNotHidden() async throws {
        for name in ["...And So On/a", ".38 Calibre/b", ".hidden/c", "._d"] { try music.song("\(name).flac") }
        #expect(try await fixture.resolveTracks(music.path).tracks.map(\.path.stem).sorted() == ["a", "b"])
    }

    @Test(arguments: [
        ["Live/CD1", "Live/CD2"], ["Live/Disc 1 - Early", "Live/disc_02"], ["Live (Disc 1)", "Live (Disc 2)"],
    ])
    func discDirectoriesFormOneOrderedAlbum(directories: [String]) async throws {
        for (disc, directory) in zip(["a", "b"], directories) {
            for (name, number) in [("y", 1), ("x", 2)] {
                try music.song("\(directory)/\(name).flac", title: "\(disc)\(number)", album: "Live", track: number)
            }
        }
        #expect(try await fixture.resolveTracks(music.path).tracks.map(\.title) == ["a1", "a2", "b1", "b2"])
        try await fixture.scan()
        #expect(try await fixture.titles(.albums) == ["Live"])
        #expect(try await fixture.tracks(in: .albums).map(\.title) == ["a1", "a2", "b1", "b2"])
    }

    @Test func discsInTheAlbumTagFormOneAlbum() async throws {
        try music.song("Box/a.flac", title: "second", album: "Box [CD 2]", track: 1)
        try music.song("Box/b.flac", title: "first", album: "Box [CD 1]", track: 9)
        try await fixture.scan()
        #expect(try await fixture.titles(.albums) == ["Box"])
        #expect(try await fixture.tracks(in: .albums).map(\.title) == ["first", "second"])
    }

    @Test func untaggedFilesAreInNumberOrder() async throws {
        for name in ["10", "2", "1", "part 10", "part 9"] { try music.write(TaggedAudio.mp3(), to: "Tape/\(name).mp3") }
        let order = ["1", "2", "10", "part 9", "part 10"]
        #expect(try await fixture.resolveTracks(music.path).tracks.map(\.displayTitle) == order)
        try await fixture.scan()
        #expect(try await fixture.tracks(in: .albums).map(\.displayTitle) == order)
        #expect(try await fixture.titles(.directory(music.path / "Tape")) == order)
    }

    @Test func untaggedFilesTakeTheirNamesFromFileAndDirectory() async throws {
        let expected: [Path: [String?]] = [
            "Tern/Salt/03 - Open Water.flac": ["Open Water", "Tern", "Salt", "3"],
            "Tern/2019 - Brine/2-04. Slack Tide.flac": ["Slack Tide", "Tern", "Brine", "4"],
            "Gull - Wind/07_high_up.flac": ["high up", "Gull", "Wind", "7"],
            "Mix/01 - Wren - Small Song.flac": ["Small Song", "Wren", "Mix", "1"],
            "Mix/Wren - Hedge - 05 - Nest.flac": ["Nest", "Wren", "Mix", "5"],
            "Mix/1999.flac": ["1999", nil, "Mix", nil],
            "Mix/2020-05-01 talk.flac": ["2020-05-01 talk", nil, "Mix", nil],
        ]
        for name in expected.keys { try music.song(name) }
        try await fixture.scan()
        let tracks = try await fixture.tracks(in: .directories)
        #expect(tracks.count == expected.count)
        for track in tracks {
            let found = [track.title, track.artist, track.album, track.number.map { String($0) }]
            #expect(found == expected[track.key?.relativePath ?? ""])
        }
    }

    @Test func aCompilationIsOneAlbumAndAlbumsOfTheSameTitleStaySeparate() async throws {
        for number in 1...12 {
            try music.song("Hits/\(number).flac", title: "Hit", artist: "Band \(number)", album: "Summer")
        }
        try music.song("Tern/Best/1.flac", title: "A", artist: "Tern", album: "Greatest Hits")
        try music.song("Tern/Best/2.flac", title: "B", artist: "Tern feat. Wren", album: "greatest hits")
        try music.song("Gull/Best/1.flac", title: "C", artist: "Gull", album: "Greatest Hits")
        try await fixture.scan()
        let albums = try await fixture.items(.albums).map { "\($0.title)/\($0.subtitle ?? "")" }
        #expect(albums == ["Greatest Hits/Gull", "Greatest Hits/Tern", "Summer/Various artists"])
        #expect(try await fixture.titles(.artist("band 7")) == ["Summer"])
        #expect(fixture.status.albums == 3 && fixture.status.tracks == 15)
    }

    @Test func listsAreSortedPagedAndIndexedByLetter() async throws {
        let sortedNames = ["2 Ships", "10 Ships", "Ábaco", "anchor", "The Bay", "…Bright", "Øst", "夜の図書館"]
        for name in sortedNames { try music.song("\(name.count)\(name)/1.flac", title: "x", artist: name, album: name) }
        try await fixture.scan()
        for query in [BrowseQuery.albums, .artists] {
            #expect(try await fixture.titles(query) == sortedNames)
            #expect(try await fixture.items(query, in: 6..<20).map(\.title) == ["Øst", "夜の図書館"])
            let outline = try await fixture.summary(query)
            #expect(outline.count == 8)
            #expect(outline.sections.map { "\($0.letter)\($0.start)" } == ["#0", "A2", "B4", "O6", "#7"])
        }
    }

    @Test func aDirectoryListsSubdirectoriesWithMusicThenTracks() async throws {
        for name: Path in ["b/deep/1.flac", "a/1.flac", "y.flac", "z.flac"] { try music.song(name) }
        try music.write([1], to: "Scans/front.jpg")
        try await fixture.scan()
        #expect(try await fixture.titles(.directories) == ["a", "b", "y", "z"])
        #expect(try await fixture.items(.directories, in: 1..<3).map(\.title) == ["b", "y"])
        #expect(try await fixture.summary(.directories).count == 4)
    }

    @Test func searchIgnoresCaseAccentsAndSyntax() async throws {
        try music.song("a/1.flac", title: "Jóga", artist: "Björk", album: "Straße")
        try music.song("b/1.flac", title: "Don’t Stop", artist: "AC/DC", album: "Joga Mats")
        try music.song("c/1.flac", title: "夜の図書館", artist: "!!!", album: "Ёлка Cafe\u{301}")
        try await fixture.scan()
        let expected: [String: [String]] = [
            "BJORK": ["Jóga"], "bjö jog": ["Jóga"], "strasse": ["Jóga"], "jork": ["Jóga"],
            "joga": ["Jóga", "Don’t Stop"],
            "dont": ["Don’t Stop"], "don't": ["Don’t Stop"], "acdc": ["Don’t Stop"], "図書": ["夜の図書館"], "!!!": ["夜の図書館"],
            "елка café": ["夜の図書館"], "\"bjork* OR stop": [], "'; DROP TABLE tracks; --": [], "%": [], "": [],
            "NEAR(": [],
        ]
        for (words, titles) in expected { #expect(try fixture.search(words) == titles, "\(words)") }
        #expect(try fixture.search("joga", limit: 1) == ["Jóga"])
        #expect(try await fixture.titles(.search("bjo")) == ["Björk", "Straße", "Jóga"])
    }

    /// FTS5 splits such a word at the vowel sign, and rejects the resulting phrase query.
    @Test func aWordWithACombiningVowelSignIsFound() async throws {
        try music.song("1.flac", title: "राम धुन")
        try await fixture.scan()
        #expect(try await fixture.search("राम") == ["राम धुन"])
    }

    @Test func booksAreMarkedAndKeepTheirKeysUnderAnotherPath() async throws {
        try music.song("in/Music/song.flac", title: "song")
        try music.write(TaggedAudio.flac(["TITLE": "long"], claimedSeconds: 7200), to: "in/Music/long.flac")
        try music.song("in/Music/novel.m4b", title: "m4b")
        for part in 1...2 {
            try music.song("in/Hörbücher/Voyage/CD\(part)/1.flac", title: "shelf\(part)")
            try music.song("in/Tales/\(part).flac", title: "genre\(part)", album: "Tales", ["GENRE": "Audio Book"])
        }
        func books(_ tracks: [Track]) -> [String: Track.Key] {
            tracks.reduce(into: [:]) { $0[$1.displayTitle] = $1.book }
        }
        try await fixture.scan()
        let before = await books(try fixture.tracks(in: .directories))
        #expect(before.keys.sorted() == ["genre1", "genre2", "long", "m4b", "shelf1", "shelf2"])
        #expect(
            before["shelf1"] == before["shelf2"] && before["genre1"] == before["genre2"]
                && Set(before.values).count == 4)

        let elsewhere = try TemporaryDirectory()
        try Files.move(music.path / "in", to: elsewhere.path / "moved")
        await #expect(books(Array(try fixture.resolveTracks(elsewhere.path).tracks)) == before)
    }

    @Test func tagsAndNamesAreDecodedFromEveryEncoding() async throws {
        let latin1 = Path(bytes: Array("K".utf8) + [0xF6] + "ln/1.mp3".utf8)
        try music.write(TaggedAudio.mp3(id3: ["TIT2": [0, 0xC4, 0x72, 0xE7]]), to: latin1)
        try music.write(TaggedAudio.mp3(id3: ["TIT2": [1, 0xFF, 0xFE, 0x1C, 0x59]]), to: "Ko\u{308}ln/1.mp3")
        try music.song("K\u{F6}ln/1.flac", title: "Ünï")
        try await fixture.scan()
        let tracks = try await fixture.tracks(in: .directories)
        #expect(Set(tracks.map(\.title)) == ["Ärç", "夜", "Ünï"])
        #expect(tracks.allSatisfy { Files.exists($0.path) })
        #expect(try await fixture.titles(.directories) == ["Köln", "Köln", "Köln"])

        fixture.options.settings.libraryCodePage = "CP1251"
        fixture.library.apply(fixture.options.settings)
        try await fixture.wait { !fixture.status.isScanning }
        #expect(Set(try await fixture.tracks(in: .directories).map(\.title)) == ["Дrз", "夜", "Ünï"])
    }
}
