import TactusCore
import TactusMedia
import TactusUserData
import TestSupport
import Testing

@testable import TactusLocalProvider

@MainActor struct SavedReferenceTests {
    private static let document = UserStore.Document<[SavedMediaReference]>("chosen", empty: [])
    private static let originalLocations = [
        "Tern/Salt/1.flac", "Loose/memo.flac", "Tern/Salt/2.flac", "Tern", "Tern/Best.m3u", "http://radio.example/a",
    ]

    let fixture: LibraryFixture
    var music: Path { fixture.music.path }

    /// Stores references to a tagged track, an untagged track, an album, a directory, a playlist and a station.
    init() async throws {
        fixture = try LibraryFixture()
        try fixture.music.song("Tern/Salt/1.flac", title: "Ferry", artist: "Tern", album: "Salt")
        try fixture.music.song("Tern/Salt/2.flac", title: "Pier", artist: "Tern", album: "Salt")
        try fixture.music.song("Wren/Live/1.flac", title: "Ferry", artist: "Wren", album: "Live")
        try fixture.music.song("Loose/memo.flac", seconds: 3)
        try fixture.music.write("Salt/1.flac\n".utf8, to: "Tern/Best.m3u")
        try await fixture.scan()
        let items: [LibraryItem] = try await [
            fixture.items(.directory(music / "Tern/Salt"))[0], fixture.items(.directory(music / "Loose"))[0],
            fixture.items(.artist("Tern"))[0], LibraryItem(.opens(.directory(music / "Tern")), title: "Tern"),
            fixture.items(.playlists)[0], LibraryItem(Track(streamURL: "http://radio.example/a", title: "FM")),
        ]
        var references: [SavedMediaReference] = []
        for item in items { references.append(try #require(await fixture.mediaLibrary.makeReference(to: item))) }
        try fixture.library.access.userStore.write(references, to: Self.document)
    }

    /// Returns the current location of each stored reference, relative to `root`. That of an album is its last track.
    private func resolveLocations(under root: Path? = nil) async throws -> [String?] {
        var locations: [String?] = []
        for reference in try UserStore(stateDirectory: fixture.state.path).read(Self.document) {
            let media = try? await fixture.mediaLibrary.resolve(reference)
            let path = media?.reference.location ?? media?.tracks.last?.path
            locations.append(path.map { ($0.relative(to: root ?? music) ?? $0).description })
        }
        return locations
    }

    @Test func referencesSurviveADamagedCatalogue() async throws {
        fixture.restart()
        for name: Path in ["catalogue.sqlite", "catalogue.sqlite-wal"] {
            try fixture.state.write("junk".utf8, to: name)
        }
        try await fixture.scan()
        #expect(try await resolveLocations() == Self.originalLocations)
    }

    @Test func referencesSurviveMovesAndRenames() async throws {
        try Files.move(music / "Tern", to: music / "Wren/Guests")
        try Files.move(music / "Wren/Guests/Salt/1.flac", to: music / "Wren/Guests/Salt/01 Ferry.flac")
        try Files.move(music / "Loose", to: music / "Notes")
        try await fixture.scan()
        let expected = [
            "Wren/Guests/Salt/01 Ferry.flac", "Notes/memo.flac", "Wren/Guests/Salt/2.flac", "Wren/Guests",
            "Wren/Guests/Best.m3u", "http://radio.example/a",
        ]
        // The playlist is found, but its entry names the file that was renamed.
        try fixture.music.write("Salt/2.flac\n".utf8, to: "Wren/Guests/Best.m3u")
        #expect(try await resolveLocations() == expected)
    }

    @Test func referencesAreFoundOnAnotherVolume() async throws {
        let drive = try TemporaryDirectory()
        for name: Path in ["Tern", "Loose"] { try Files.move(music / name, to: drive.path / name) }
        fixture.library.removeRoot(at: music)
        try await fixture.scan(LibraryRoot(drive.path, volume: "another"))
        #expect(try await resolveLocations(under: drive.path) == Self.originalLocations)
    }

    @Test func deletedMusicMatchesNoOtherItem() async throws {
        try Files.removeTree(music / "Tern")
        try await fixture.scan()
        #expect(try await resolveLocations() == [nil, "Loose/memo.flac", nil, nil, nil, "http://radio.example/a"])
    }

    @Test func aStationIsFoundByNameAndAtANewURL() async throws {
        let library = fixture.mediaLibrary
        try await library.apply(.addStation(Track(streamURL: "http://radio.example/old", title: "Night Jazz")))
        let reference = try await library.resolve(SavedMediaReference("night jazz")).reference
        #expect(reference.location == "http://radio.example/old")
        try fixture.library.access.savedLists.remove(station: "http://radio.example/old")
        try await library.apply(.addStation(Track(streamURL: "http://radio.example/new", title: "Night Jazz")))
        #expect(try await library.resolve(reference).tracks.map(\.path) == ["http://radio.example/new"])
    }

    @Test func aFileOfANewerReleaseIsNeverOverwritten() throws {
        let content = "{\"version\":2}"
        let file = try fixture.state.write(content.utf8, to: "user/chosen.json")
        let result = Result { try fixture.library.access.userStore.change(Self.document) { $0 = [] } }
        let error = try #require(result.error as? TactusError)
        #expect(error.code == .unsupported && error.description.hasPrefix("\(file) has format version 2"))
        #expect(Files.text(file) == content)
    }
}
