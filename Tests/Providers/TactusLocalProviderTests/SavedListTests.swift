import TactusCore
import Testing

@testable import TactusLocalProvider
@testable import TactusMedia
@testable import TactusPlaylists
@testable import TactusUserData

@MainActor struct SavedListTests {
    let fixture: LibraryFixture

    init() throws { fixture = try LibraryFixture() }

    private func text(_ file: Path) throws -> String { String(decoding: try Files.read(file), as: UTF8.self) }

    @Test(arguments: ["\n", "\r\n"]) func anEditLeavesTheRestOfTheFileAsItWas(ending: String) throws {
        let lines = [
            "#EXTM3U", "#PLAYLIST:Mine", "# For Sundays", "#EXTINF:5 logo=\"x\",A", "a.flac", "", "\0\0\0",
            "#EXTINF:6,B", "# The good one", "..\\b.flac", "c.flac",
        ]
        func edited(_ change: (inout PlaylistText) throws -> Void) throws -> [String] {
            let file = try fixture.state.write(lines.joined(separator: ending).utf8, to: "playlists/P.m3u8")
            try fixture.library.access.savedLists.edit("P", expecting: .existing, change)
            return try text(file).split(separator: ending, omittingEmptySubsequences: false).map(String.init)
        }
        func only(_ indexes: Int...) -> [String] { indexes.map { lines[$0] } }
        #expect(try edited { $0.remove(1..<2) } == only(0, 1, 2, 3, 4, 5, 6, 8, 10))
        #expect(try edited { $0.move(2, to: 0) } == only(0, 1, 2, 10, 3, 4, 5, 6, 7, 8, 9) + [""])
        #expect(try edited { $0.move(0, to: 2) } == only(0, 1, 2, 5, 6, 7, 8, 9, 10, 3, 4) + [""])
        #expect(try edited { try $0.append([Track(path: "/d")]) } == lines + ["#EXTINF:-1,", "/d", ""])
    }

    @Test(arguments: 0..<5, 0..<5) func aTrackMovesAsShownThoughAnEntryIsADirectory(from: Int, to: Int) async throws {
        var names: [Path] = ["b", "A/1", "A/2", "B/3", "B/4"]
        for name in names { try fixture.music.song("\(name).flac") }
        let entries = ["b.flac", "gone.flac", "A", "B"].map { "\(fixture.music.path)/\($0)\n" }
        let file = try fixture.state.write(entries.joined().utf8, to: "playlists/P.m3u8")
        try fixture.library.access.edit(playlist: "P", .move(from, to: to))
        names.insert(names.remove(at: from), at: to)
        let found = try await fixture.resolveTracks(file)
        #expect(found.tracks.map(\.path.stem) == names.map(\.name) && found.errors.count == 1)
    }

    @Test func anIndexRefersToTheListedItem() async throws {
        for name: Path in ["b", "c", "Album/1", "Album/2"] { try fixture.music.song("\(name).flac") }
        let entries = ["gone.flac", "b.flac", "Album", "c.flac"].map { "\(fixture.music.path)/\($0)\n" }
        let file = try fixture.state.write(entries.joined().utf8, to: "playlists/P.m3u8")
        func shown(afterRemoving position: Int) async throws -> [Path] {
            try fixture.library.access.edit(playlist: "P", .remove(position))
            let found = try await fixture.resolveTracks(file)
            return (found.tracks.map(\.path) + found.errors.map(\.path)).map(\.stem)
        }
        await #expect(try fixture.items(.playlist(file)).map { $0.error == nil } == [true, true, true, true, false])
        await #expect(try fixture.summary(.playlist(file)).count == 5)
        await #expect(try shown(afterRemoving: 3) == ["b", "1", "2", "gone"])
        await #expect(try shown(afterRemoving: 1) == ["b", "2", "gone"])
        await #expect(try shown(afterRemoving: 2) == ["b", "2"])
        await #expect(throws: TactusError.self) { try await shown(afterRemoving: 2) }
    }

    @Test func aDamagedLineCostsOneStationAndIsNamed() async throws {
        let stations = "#EXTINF:-1,A\nhttp://a.invalid\n#EXTINF:-1,Lost\nhtt\0\0\0\0\nhttp://b.invalid\n"
        let file = try fixture.state.write(stations.utf8, to: "stations.m3u8")
        try fixture.library.access.savedLists.add(stations: [Track(streamURL: "http://c.invalid", title: "C")])
        #expect(fixture.library.access.savedLists.stations.map(\.title) == ["A", nil, "C"])
        #expect(try text(file).hasPrefix(stations))
        try await fixture.wait {
            fixture.library.storage.faults.map(\.message.description) == ["\(file): line 4 is damaged"]
        }
    }

    @Test func aFileThatCannotBeReadIsNamedAndLeftAlone() async throws {
        let junk = (0..<400).map { UInt8($0 % 7) }
        let file = try fixture.state.write(junk, to: "playlists/P.m3u8")
        await #expect(try fixture.save([Track(path: "/a")], as: "P")?.description.contains(file.description) == true)
        #expect(try Files.read(file) == junk)
    }

    @Test func manyRootsAreAddedInOneStatusChange() throws {
        try fixture.replaceWorker(with: "exec sleep 600")
        let roots = (0..<2000).map { LibraryRoot("/absent/\($0 / 2)" / ($0.isMultiple(of: 2) ? "" : "inner")) }
        var changes = 0
        let subscription = fixture.library.statusChanges.observe { _ in changes += 1 }
        fixture.library.changeRoots(adding: roots)
        #expect(fixture.status.roots.count == 1000 && changes <= 2)
        subscription.cancel()
    }

    @Test func aReaderOutlivesARebuild() async throws {
        try fixture.music.song("a.flac", title: "Orchard")
        try await fixture.scan()
        let reader = try fixture.library.access.openConnection()
        try fixture.music.song("b.flac", title: "Orchard")
        fixture.library.rebuild()
        try await fixture.wait {
            let found = try fixture.search("orchard")
            #expect(found.count <= 2)
            return !fixture.status.isScanning
        }
        #expect(try reader.read { try $0.contents.tracks(beneath: $0.contents.roots.map(\.path)) }.count == 2)
    }
}
