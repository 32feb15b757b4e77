import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor struct InconsistentTagTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    init() throws { fixture = try LibraryFixture() }

    /// Returns each album's titles, after checking that resolving the directory gives the same order.
    private func albums() async throws -> [[String]] {
        try await fixture.scan()
        var albums: [[String]] = []
        for query in try await fixture.items(.albums).compactMap(\.query) {
            albums.append(try await fixture.tracks(in: query).map(\.displayTitle))
        }
        albums.sort { $0.lexicographicallyPrecedes($1) }
        #expect(try await fixture.resolveTracks(music.path).tracks.map(\.displayTitle) == albums.flatMap { $0 })
        return albums
    }

    @Test(arguments: ["MUSICBRAINZ_ALBUMID", "ALBUMARTIST", "ARTIST", "DATE"])
    func twoAlbumsOfOneTitleInADirectoryStayTwo(
        tag: String
    ) async throws {
        for (name, value) in [("a", "1999"), ("b", "2004")] {
            for number in 1...2 {
                try music.song(
                    "\(number)\(name).flac", title: "\(name)\(number)", album: "Hits", track: number, [tag: value])
            }
        }
        #expect(try await albums() == [["a1", "a2"], ["b1", "b2"]])
        for number in 1...2 { try Files.remove(music.path / Path("\(number)a.flac")) }
        #expect(try await albums() == [["b1", "b2"]])
    }

    @Test func twoEncodingsInADirectoryAreTwoAlbums() async throws {
        for number in 1...2 {
            try music.song("\(number).flac", title: "a\(number)", album: "Salt", track: number)
            let frames = ["TIT2": "b\(number)", "TALB": "Salt", "TRCK": "\(number)"].mapValues { [0] + Array($0.utf8) }
            try music.write(TaggedAudio.mp3(id3: frames), to: "\(number).mp3")
        }
        #expect(try await albums() == [["a1", "a2"], ["b1", "b2"]])
    }

    @Test func aCompilationWhoseEveryTrackNamesAnotherAlbumArtistIsStillOne() async throws {
        for number in 1...3 {
            try music.song(
                "\(number).flac", title: "t\(number)", album: "Mix", track: number, ["ALBUMARTIST": "\(number)"])
        }
        #expect(try await albums() == [["t1", "t2", "t3"]])
    }

    @Test func aCompilationFiledUnderEachArtistIsOneAlbumButTwoCopiesAreTwo() async throws {
        let tags = ["ALBUMARTIST": "Various Artists", "DATE": "2011"]
        for (number, artist) in [(2, "Gull"), (3, "Tern"), (1, "Wren")] {
            try music.song(
                "\(artist)/Mix/x.flac", title: "a\(number)", artist: artist, album: "Mix", track: number, tags)
            try await fixture.scan()
        }
        #expect(try await albums() == [["a1", "a2", "a3"]])
        for number in 1...3 {
            try music.song("Z/\(number).flac", title: "b\(number)", album: "Mix", track: number, tags)
        }
        #expect(try await albums() == [["a1", "a2", "a3"], ["b1", "b2", "b3"]])
    }

    @Test func releaseIDsDecideWhichDirectoriesAreJoined() async throws {
        for (number, id) in [(1, "a"), (2, "a"), (3, "b")] {
            try music.song(
                "\(number)/x.flac", title: "t\(number)", artist: "Band \(number)", album: "Mix", track: number,
                ["MUSICBRAINZ_ALBUMID": id])
        }
        #expect(try await albums() == [["t1", "t2"], ["t3"]])
    }

    @Test func searchCorrectsMissingSpacesAndOneWrongLetter() async throws {
        try music.song("a/1.flac", title: "Aria, BWV 988", artist: "Tern", album: "Goldberg", ["COMPOSER": "Bach"])
        try music.song("b/1.flac", title: "The Far Side of the Bay", artist: "Мусоргский", album: "Salt")
        try await fixture.scan()
        for typed in ["bwv988", "goldbreg", "goldborg", "golberg", "golddberg", "tern bwv988 goldborg"] {
            #expect(try fixture.search(typed) == ["Aria, BWV 988"], "\(typed)")
        }
        for typed in ["farsideofthebay", "мусаргский"] { #expect(try fixture.search(typed).count == 1, "\(typed)") }
        for typed in ["bwv989", "galdborg", "turn goldborg", "bax", "salt goldborg"] {
            #expect(try fixture.search(typed).isEmpty, "\(typed)")
        }
        #expect(try await fixture.titles(.search("bahc")) == ["Bach", "Aria, BWV 988"])
    }

    @Test func aSetIsJoinedWhateverItsDirectoriesAreCalled() async throws {
        for (disc, directory) in [(1, "Morning"), (2, "Evening")] {
            try music.song(
                "Days/\(directory)/1.flac", title: "t\(disc)", artist: "Tern", album: "Days", track: 1,
                ["DISCNUMBER": "\(disc)"])
        }
        #expect(try await albums() == [["t1", "t2"]])
    }

    @Test(arguments: [["A1", "A2", "B1", "B2"], ["a-01", "a-10", "B", "C1/4"]])
    func vinylSidesGiveTheOrder(numbers: [String]) async throws {
        for (index, (number, name)) in zip(numbers, ["z", "m", "t", "a"]).enumerated() {
            try music.song("\(name).flac", title: "t\(index)", album: "Sides", ["TRACKNUMBER": number])
        }
        let titles = try await albums()
        #expect(titles == [["t0", "t1", "t2", "t3"]])
    }

    @Test(arguments: [
        ["1-01 x", "1-02 x", "2-01 x", "2-02 x"], ["T CD1 - 01", "T CD1 - 02", "T CD2 - 01", "T CD2 - 02"],
        ["T_01_01", "T_01_02", "T_02_01", "T_02_02"], ["008 T", "009 T", "010 T", "011 T"],
    ])
    func fileNamesGiveTheDiscsWhereTrackNumbersStartAgain(names: [String]) async throws {
        for (index, name) in names.enumerated() {
            try music.song("\(name).flac", title: "t\(index)", album: "Tale", track: index % 2 + 1)
        }
        #expect(try await albums() == [["t0", "t1", "t2", "t3"]])
    }

    @Test func oneNumberThatIsUsedTwiceDoesNotPutAnAlbumInAlphabeticalOrder() async throws {
        for (index, (name, number)) in [("z", 1), ("y", 2), ("b", 3), ("a", 4), ("x", 4)].enumerated() {
            try music.song("\(name).flac", title: "t\(index)", album: "Salt", track: number)
        }
        #expect(try await albums() == [["t0", "t1", "t2", "t3", "t4"]])
    }

    @Test(arguments: [("Progressive Rock", false), ("Classical", false), ("Podcast", true), ("Science Fiction", true)])
    func aLongFileIsABookUnlessItsGenreIsMusic(genre: String, isBook: Bool) async throws {
        try music.write(TaggedAudio.flac(["GENRE": genre], claimedSeconds: 7200), to: "long.flac")
        #expect(try await fixture.resolveTracks(music.path).tracks.map { $0.book != nil } == [isBook])
    }

    private let sheet = """
        FILE "gone.wav" WAVE
        TRACK 01 AUDIO
        TITLE "One"
        INDEX 01 00:00:00
        TRACK 02 AUDIO
        TITLE "Two"
        REM COMPOSER "Tern"
        INDEX 01 00:03:00
        """

    @Test func aSheetInACommentSplitsAnImageButNotATrackThatIsTooShortForIt() async throws {
        try music.song("a/image.flac", album: "Whole", seconds: 5, ["CUESHEET": sheet])
        try music.song("b/track.flac", title: "Single", seconds: 2, ["CUESHEET": sheet])
        #expect(try await albums() == [["One", "Two"], ["Single"]])
        let second = try await fixture.resolveTracks(music.path / "a/image.flac").tracks[1]
        #expect(second.span == Track.Span(start: 3, end: nil) && second[.composer] == "Tern")
    }

    @Test(.enabled(if: Fixtures.hasTool("metaflac"), "needs metaflac")) func aFLACCueSheetBlockSplitsAnImage()
        async throws
    {
        let image = try music.song("image.flac", album: "Whole", seconds: 5)
        let inSamples = sheet.replacing("00:00:00", with: "0").replacing("00:03:00", with: "24000") + "\n"
        let file = try fixture.state.write(Array(inSamples.utf8), to: "sheet.cue")
        try #require(try ChildProcess.run("metaflac", [Path("--import-cuesheet-from=\(file)"), image]).succeeded)
        #expect(try await fixture.resolveTracks(image).tracks.map(\.duration) == [3, 2])
    }

    @Test(
        arguments: [
            ("list.m3u", "#EXTINF:1,Tern - Ferry\n06.flac\n#EXTINF:1,Other\n07.flac\n"),
            ("list.pls", "[playlist]\nFile1=06.flac\nTitle1=Tern - Ferry\nFile2=07.flac\nTitle2=Other\n"),
        ] as [(Path, String)])
    func aPlaylistNamesOnlyUntaggedFiles(name: Path, text: String) async throws {
        try music.song("06.flac")
        try music.song("07.flac", title: "Tagged")
        let tracks = try await fixture.resolveTracks(try music.write(Array(text.utf8), to: name)).tracks
        #expect(tracks.map(\.title) == ["Ferry", "Tagged"] && tracks[0].artist == "Tern")
    }

    @Test func aPlaylistFollowsAFileThatMovesUnlessTwoCouldBeIt() async throws {
        let list = try music.write(Array("#EXTINF:4,Kept\nInbox/song.flac\n".utf8), to: "list.m3u")
        let moved = try music.song("Sorted/01 Kept.flac", title: "Kept", seconds: 4)
        try music.song("Sorted/02 Kept.flac", title: "Kept", seconds: 9)
        try await fixture.scan()
        #expect(try await fixture.resolveTracks(list).tracks.map(\.path) == [moved])
        try music.song("Other/Kept.flac", title: "Kept", seconds: 4)
        try await fixture.scan()
        #expect(try await fixture.resolveTracks(list).errors.count == 1)
    }
}
