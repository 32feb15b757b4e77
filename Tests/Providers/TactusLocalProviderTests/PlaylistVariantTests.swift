import TactusCore
import TactusPlaylists
import TestSupport
import Testing

@MainActor struct PlaylistVariantTests {
    let fixture: LibraryFixture
    var music: TemporaryDirectory { fixture.music }

    init() throws { fixture = try LibraryFixture() }

    @Test func aLineWithAHashIsAnEntryOnlyIfItNamesAFile() async throws {
        let songs = try (["#1 Hit.flac", "#2: Live/a.flac", "#extra.flac", "b.flac"] as [Path]).map {
            try music.song($0)
        }
        let lines = [
            "#EXTM3U", "#EXTINF:1,One", "#1 Hit.flac", "#2: live\\A.flac", "#extra.flac", "#EXTINF:1,Skipped",
            "#b.flac",
            "# see b.flac", "#EXTALB:b.flac", "b.flac",
        ]
        let found = try await fixture.resolveTracks(try music.write(lines.joined(separator: "\n").utf8, to: "list.m3u"))
        #expect(found.tracks.map(\.path) == songs && found.errors.isEmpty)
        #expect(found.tracks.map(\.title) == ["One", "a", "#extra", "b"])
        try await fixture.scan()
        await #expect(try fixture.items(.playlists).map(\.subtitle) == ["4 tracks"])
    }

    @Test(arguments: [
        "Tern/Salt Air/1.flac", "../../../Tern/Salt%20Air/1.flac", "~/Music/Tern/Salt Air/1.flac",
        "smb://nas/music/Tern/Salt%20Air/1.flac",
    ])
    func entriesOfOtherPlayersAreFoundInTheRoots(entry: String) async throws {
        let song = try music.song("Tern/Salt Air/1.flac")
        try await fixture.scan()
        await #expect(
            try fixture.resolveTracks(try music.write(entry.utf8, to: "Lists/Old/list.m3u")).tracks.map(\.path) == [
                song
            ])
    }

    @Test(arguments: [
        "TRACK 02 AUDIO\nTITLE Two\nINDEX 00 00:02:00\nFILE 2.flac WAVE\nTRACK 02 AUDIO\nTITLE Two\nINDEX 01 00:00:00",
        "TRACK 02 AUDIO\nTITLE Two\nINDEX 00 00:02:00\nFILE 2.flac WAVE\nTRACK 02 AUDIO\nINDEX 01 00:00:00",
        "TRACK 02 AUDIO\nTITLE Two\nINDEX 00 00:02:00\nFILE 2.flac WAVE\nINDEX 01 00:00:00",
        "TRACK 02 AUDIO\nINDEX 00 00:02:00\nFILE 2.flac WAVE\nTITLE Two\nINDEX 01 00:00:00",
        "FILE 2.flac WAVE\nTRACK 02 AUDIO\nTITLE \"Two\nINDEX 00 00:00:00\nINDEX 01 00:01:00",
    ])
    func eachFileOfASheetIsOneWholeTrack(secondTrack: String) async throws {
        for number in 1...3 { try music.song("\(number).flac", seconds: 3) }
        let text = """
            TITLE Rip\nFILE 1.flac WAVE\nTRACK 01 AUDIO\nTITLE One\nINDEX 01 00:00:00
            \(secondTrack)\nFILE 3.flac WAVE\nTRACK 03 AUDIO\nTITLE Three\nINDEX 01 00:00:00
            """
        let played = try await fixture.resolveTracks(try music.write(text.utf8, to: "rip.cue"))
        try await fixture.scan()
        for tracks in await [Array(played.tracks), try fixture.tracks(in: .albums)] {
            #expect(tracks.map(\.title) == ["One", "Two", "Three"])
            #expect(tracks.allSatisfy { $0.span == nil && $0.duration == 3 && $0.album == "Rip" })
        }
        #expect(try played.errors.isEmpty && fixture.errors().isEmpty)
    }

    @Test func aSheetFillsOnlyTheTagsThatAFileLacks() async throws {
        try music.song("1.flac", artist: "Tern", album: "Salt", seconds: 3)
        let text = "PERFORMER Unknown\nTITLE Untitled\nFILE 1.flac WAVE\nTRACK 01 AUDIO\nTITLE One\nINDEX 01 00:00:00"
        try music.write(text.utf8, to: "rip.cue")
        try await fixture.scan()
        await #expect(
            try fixture.tracks(in: .albums).map { [$0.title, $0.artist, $0.album] } == [["One", "Tern", "Salt"]])
    }

    @Test func theLoginInAShareURLIsDropped() throws {
        let file = try music.write("smb://me:secret@nas/music/a@b.flac".utf8, to: "list.m3u")
        #expect(try Playlist(contentsOf: file).entries.map(\.path) == ["//nas/music/a@b.flac"])
    }

    @Test(arguments: ["01:02:30", "1:02.4", "00:01:02:30", "0:01:02.400"])
    func indexTimesAreReadAsPeopleTypeThem(time: String) throws {
        #expect(try CueSheet(TextFile(Array("TRACK 1 AUDIO\nINDEX 01 \(time)".utf8))).entries.map(\.start) == [62.4])
    }

    @Test func aTracksRemarksAreItsOwn() throws {
        let text = "REM DATE 2001\nREM DISCNUMBER 2/3\nTRACK 1\nREM DATE 1973\nREM GENRE Folk\nTRACK 2"
        let sheet = try CueSheet(TextFile(Array(text.utf8)))
        #expect(sheet.entries.map(\.date) == ["1973", "2001"] && sheet.entries.map(\.genre) == ["Folk", "Folk"])
        #expect(sheet.disc == 2)
    }
}
