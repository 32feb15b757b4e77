import TactusCore
import TactusMedia
import Testing

@testable import TactusLocalProvider

/// "Bär" is spelt `B\u{E4}r` in form C, and `Ba\u{308}r` in form D.
@MainActor struct UnicodeFormTests {
    let fixture: LibraryFixture

    init() throws { fixture = try LibraryFixture() }

    @Test(arguments: [("B\u{E4}r", "Ba\u{308}r"), ("Ba\u{308}r", "B\u{E4}r")] as [(Path, Path)])
    func everyReferenceFindsTheOtherForm(stored: Path, written: Path) async throws {
        let file = try fixture.music.song("\(stored)/\(stored).flac", seconds: 2)
        try fixture.music.write("[0:01]Words".utf8, to: "\(stored)/\(written).lrc")
        let playlist = try fixture.music.write("\(written)/\(written).flac".utf8, to: "list.m3u")
        let sheet = try fixture.music.write(
            "FILE \"\(written)/\(written).flac\" WAVE\nTRACK 1\nINDEX 1 0:0:0".utf8, to: "a.cue")
        for path in [playlist, sheet, fixture.music.path / written, fixture.music.path / "\(written)/\(written).flac"] {
            #expect(try await fixture.resolveTracks(path).tracks.map(\.path) == [file])
        }
        #expect(try await fixture.library.extras(of: Track(path: file)).lyrics.lines.map(\.text) == ["Words"])
        try await fixture.scan()
        #expect(try fixture.search(written.description).map { Array($0.utf8) } == [Array("B\u{E4}r".utf8)])
    }

    @Test func directoriesInBothFormsMakeOneAlbum() async throws {
        try fixture.music.song("B\u{E4}r/1.flac", title: "One", artist: "Z\u{F6}e", album: "B\u{E4}r", track: 1)
        try await fixture.scan()
        try fixture.music.song("Ba\u{308}r/2.flac", title: "Two", artist: "Zo\u{308}e", album: "Ba\u{308}r", track: 2)
        try await fixture.scan()
        #expect(try await fixture.items(.albums).map(\.subtitle) == ["Z\u{F6}e"])
        #expect(try await fixture.tracks(in: .albums).map(\.title) == ["One", "Two"])
    }

    @Test func aRecordingInALanguageReplacesTheSharedOneInEitherForm() async throws {
        try fixture.music.song("B\u{E4}r.flac")
        let own = try fixture.music.song("de/Ba\u{308}r.flac")
        let exhibit = try await fixture.library.exhibit(in: fixture.music.path)
        #expect(exhibit.editions.first?.items.map(\.track.path) == [own])
    }
}
