import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusCatalogue
@testable import TactusLocalProvider

@MainActor struct ListeningTests {
    let fixture: LibraryFixture
    var music: Path { fixture.music.path }

    init() async throws {
        fixture = try LibraryFixture()
        try fixture.music.song("Tern/Salt/1.flac", title: "Ferry", artist: "Tern", album: "Salt", track: 1)
        try fixture.music.song("Tern/Salt/2.flac", title: "Pier", artist: "Tern", album: "Salt", track: 2)
        try fixture.music.song("Wren/Live/1.flac", title: "Ferry", artist: "Wren", album: "Live")
        try await fixture.scan()
    }

    private func setFavourite(_ item: LibraryItem, _ isOn: Bool = true) async throws {
        try await fixture.mediaLibrary.apply(.favourite(item.target, isOn: isOn))
    }

    private func isFavourite(_ item: LibraryItem) async throws -> Bool {
        try await fixture.mediaLibrary.isFavourite(item.target)
    }

    private func play(_ name: Path) async throws {
        let revision = fixture.status.listeningRevision
        fixture.mediaLibrary.recordPlay(of: try await fixture.resolveTracks(music / name).tracks[0])
        try await fixture.wait { fixture.status.listeningRevision > revision }
    }

    @Test func tracksAlbumsAndStationsAreKeptOnceWithTheLatestFirst() async throws {
        let (ferry, live) = await (
            try fixture.items(.directory(music / "Tern/Salt"))[0], try fixture.items(.artist("Wren"))[0]
        )
        let station = LibraryItem(Track(streamURL: "http://radio.example/a", title: "FM"))
        for item in [ferry, live, station, ferry] { try await setFavourite(item) }
        await #expect(try fixture.titles(.favourites) == ["Ferry", "FM", "Live"])
        await #expect(try fixture.tracks(in: .favourites).map(\.artist) == ["Tern", "Wren"])
        await #expect(
            try !isFavourite(fixture.items(.directory(music / "Wren/Live"))[0]), "another track with the same title")
        try await setFavourite(LibraryItem(Track(streamURL: "http://radio.example/a", title: "Renamed")), false)
        await #expect(try fixture.titles(.favourites) == ["Ferry", "Live"])
    }

    @Test func favouritesAndHistorySurviveARebuildAMoveAndAnotherVolume() async throws {
        try await setFavourite(fixture.items(.directory(music / "Tern/Salt"))[1])
        try await setFavourite(fixture.items(.artist("Wren"))[0])
        try await play("Tern/Salt/1.flac")
        let drive = try TemporaryDirectory()
        try Files.move(music / "Tern/Salt", to: drive.path / "S")
        try Files.move(music / "Wren", to: drive.path / "W")
        fixture.restart()
        fixture.library.rebuild()
        try await fixture.scan(LibraryRoot(drive.path))
        await #expect(
            try fixture.tracks(in: .favourites).map(\.path) == [drive.path / "W/Live/1.flac", drive.path / "S/2.flac"])
        await #expect(try fixture.tracks(in: .history).map(\.path) == [drive.path / "S/1.flac"])
        let moved = try await fixture.items(.directory(drive.path / "S"))[1]
        await #expect(try isFavourite(moved))
        try await setFavourite(moved, false)
        await #expect(try fixture.titles(.favourites) == ["Live"])
    }

    @Test func aDeletedFavouriteIsOfflineAndRemovable() async throws {
        try await setFavourite(fixture.items(.directory(music / "Tern/Salt"))[1])
        try Files.remove(music / "Tern/Salt/2.flac")
        try await fixture.scan()
        let lost = try await #require(fixture.items(.favourites).first)
        #expect(lost.title == "Pier" && lost.isOffline)
        await #expect(try fixture.tracks(in: .favourites).isEmpty)
        try await setFavourite(lost, false)
        await #expect(try fixture.summary(.favourites).count == 0)
    }

    @Test func aDamagedFileIsNamedAndKept() async throws {
        let file = try fixture.state.write("{".utf8, to: "user/favourites.json")
        let target = try await fixture.items(.albums)[0].target
        try await fixture.mediaLibrary.apply(.favourite(target, isOn: true))
        await #expect(try fixture.summary(.favourites).count == 1)
        let faults = fixture.library.access.userStore.files.faults
        #expect(
            faults.map(\.message.description) == ["\(file) is damaged"]
                && faults.first?.renamedFile.flatMap(Files.text) == "{")
    }

    @Test func theHistoryCanBeClearedAndSwitchedOff() async throws {
        for name: Path in ["Tern/Salt/1.flac", "Tern/Salt/2.flac", "Tern/Salt/1.flac"] { try await play(name) }
        await #expect(try fixture.titles(.history) == ["Ferry", "Pier"])
        fixture.options.settings.libraryHistory = false
        fixture.library.apply(fixture.options.settings)
        fixture.mediaLibrary.recordPlay(of: try await fixture.resolveTracks(music / "Wren").tracks[0])
        // This write is queued behind any history write.
        try await setFavourite(fixture.items(.albums)[0])
        await #expect(try fixture.titles(.history) == ["Ferry", "Pier"])
        try await fixture.mediaLibrary.apply(.clearHistory)
        await #expect(
            try fixture.titles(.history).isEmpty && Files.list(fixture.state.path / "user") == ["favourites.json"])
    }

    @Test func aRecentlyPlayedAlbumIsNotSuggested() async throws {
        func unheard(after days: Int) throws -> [String] {
            try fixture.library.access.read {
                var executor = $0
                executor.today += days
                return try executor.items(of: .unheard).map(\.title)
            }
        }
        #expect(try unheard(after: 0).isEmpty, "with no history it cannot tell")
        try await play("Tern/Salt/2.flac")
        #expect(try unheard(after: 0).isEmpty && unheard(after: 30).isEmpty, "the history is younger than 60 days")
        #expect(try unheard(after: 90) == ["Salt", "Live"])
    }

    @Test func anAlbumCopiedInWithItsOldDatesIsRecent() async throws {
        let file = try fixture.music.song("Old/1.flac", album: "Old")
        _ = try ChildProcess.run("touch", ["-d", "2001-01-01", file])
        try await fixture.scan()
        await #expect(try fixture.titles(.recentlyAdded).first == "Old")
        fixture.library.rebuild()
        try await fixture.scan()
        await #expect(try fixture.titles(.recentlyAdded).last == "Old", "a first scan has only the dates to go by")
    }
}
