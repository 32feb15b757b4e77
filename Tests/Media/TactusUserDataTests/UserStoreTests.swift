import Glibc
import TactusCore
import TestSupport
import Testing

@testable import TactusMedia
@testable import TactusPlaylists
@testable import TactusUserData

@MainActor struct UserStoreTests {
    private static let tokens = UserStore.Document<[String]>("tokens", empty: []).revocable(
        listIDs: { $0 }, removeItems: { tokens, ids in tokens.removeAll(where: ids.contains) })

    let directory: TemporaryDirectory
    let store: UserStore

    init() throws {
        directory = try TemporaryDirectory()
        store = UserStore(stateDirectory: directory.path)
    }

    /// Makes each replacement of the file `name` fail, by putting a directory where its draft would go.
    private func blockWrites(to name: Path) throws { try directory.write([], to: name.appending(suffix: ".new") / "x") }
    private func allowWrites(to name: Path) throws {
        try Files.removeTree(directory.path / name.appending(suffix: ".new"))
    }
    private func reopen() -> UserStore { UserStore(stateDirectory: directory.path) }

    @Test func otherUsersCannotReadCredentials() throws {
        let userDirectory = (directory.path / "user").description
        func getMode() -> mode_t {
            var status = stat()
            stat(userDirectory, &status)
            return status.st_mode & 0o707
        }
        try store.write(["secret"], to: Self.tokens)
        #expect(getMode() == 0o700)
        // Release 0.2.0 created the directory with this mode.
        chmod(userDirectory, 0o755)
        try reopen().applyRevocations(to: Self.tokens)
        #expect(getMode() == 0o700)
    }

    @Test(arguments: [false, true]) func aFailedWriteStaysInMemoryAndIsRetried(atShutdown: Bool) async throws {
        let loop = try EventLoop()
        let clock = ManualClock()
        let monitor = UserStoreMonitor(stateDirectory: directory.path, clock: clock)
        try blockWrites(to: "user/tokens.json")
        #expect(throws: TactusError.self) { try monitor.userStore.change(Self.tokens) { $0 = ["a"] } }
        #expect(try monitor.userStore.read(Self.tokens) == ["a"] && reopen().read(Self.tokens) == [])
        try await loop.waitUntil { monitor.faults.map(\.kind) == [.unsaved] }
        monitor.flush(timeout: .seconds(60))

        try allowWrites(to: "user/tokens.json")
        if atShutdown {
            monitor.flush(timeout: .seconds(60))
        } else {
            try await loop.waitUntil {
                clock.advance(by: Saver.retryDelay)
                return monitor.faults.isEmpty
            }
        }
        #expect(try reopen().read(Self.tokens) == ["a"])
    }

    @Test func aRevocationSurvivesAFailedWriteAndTwoRestarts() throws {
        try store.write(["a", "b"], to: Self.tokens)
        try blockWrites(to: "user/tokens.json")
        #expect(throws: TactusError.self) { try store.write(["b"], to: Self.tokens) }

        let second = reopen()
        #expect(throws: TactusError.self) { try second.applyRevocations(to: Self.tokens) }
        #expect(try second.read(Self.tokens) == ["b"])

        try allowWrites(to: "user/tokens.json")
        try reopen().applyRevocations(to: Self.tokens)
        #expect(try reopen().read(Self.tokens) == ["b"] && Files.list(directory.path) == ["user"])
    }

    @Test func unsavedPlaylistsAndStationsAreListedAndRetried() throws {
        for name: Path in ["playlists/Mix.m3u8", "stations.m3u8"] { try blockWrites(to: name) }
        #expect(throws: TactusError.self) {
            try store.lists.edit("Mix", expecting: .new) { try $0.append([Track(path: "/a")]) }
        }
        #expect(throws: TactusError.self) {
            try store.lists.add(stations: [Track(streamURL: "http://a.invalid", title: "A")])
        }
        #expect(store.lists.playlists.map(\.entries) == [1] && store.lists.stations.map(\.title) == ["A"])
        #expect(Set(store.files.faults.map(\.screenMessage)) == ["Changes are not being saved"])
        let text = store.lists.withReadablePaths([store.lists.path(ofPlaylist: "Mix")]) { paths, _ in
            Files.text(paths[0])
        }
        #expect(text?.hasSuffix("/a") == true)

        for name: Path in ["playlists/Mix.m3u8", "stations.m3u8"] { try allowWrites(to: name) }
        try store.files.retryPendingWrites()
        #expect(reopen().lists.playlists.map(\.entries) == [1] && reopen().lists.stations.count == 1)
        #expect(store.files.faults.isEmpty)
    }

    @Test(arguments: ["{", "", #"{"version":1,"value":7}"#, String(repeating: "[", count: 9999)])
    func aDamagedFileIsNamedAndRenamedBeforeItIsReplaced(contents: String) throws {
        let file = try directory.write(contents.utf8, to: "user/tokens.json")
        #expect(
            try store.read(Self.tokens) == [] && store.files.faults.map(\.message.description) == ["\(file) is damaged"]
        )
        try store.change(Self.tokens) { $0 = ["a"] }
        #expect(try reopen().read(Self.tokens) == ["a"])
        #expect(store.files.faults.first?.renamedFile.flatMap(Files.text) == contents)
    }

    @Test func stationsCanBeAddedAfterTheirFileIsDestroyed() throws {
        let junk = (0..<400).map { UInt8($0 % 7) }
        try directory.write(junk, to: "stations.m3u8")
        try store.lists.add(stations: [Track(streamURL: "http://a.invalid", title: "A")])
        #expect(try store.lists.stations.count == 1 && Files.read(directory.path / "stations.m3u8.unreadable") == junk)
    }

    @Test func stickersMatchADictionaryThroughMergesAndRestarts() throws {
        var expected = Dictionary(uniqueKeysWithValues: (0..<500).map { ("A, \"B\"/\($0)}.flac", ["rating": "\($0)"]) })
        let document = UserStore.Document("stickers", empty: expected)
        try directory.write(document.encode(expected), to: "user/stickers.json")
        var random = SeededRandom(seed: 1)
        var stickerStore = store.stickers
        for step in 0..<90 {
            let uri = "A, \"B\"/\(Int.random(in: 0..<600, using: &random))}.flac"
            let stickers = step % 4 == 0 ? [:] : ["note": String(repeating: "é", count: 300) + "\(step)"]
            try stickerStore.changeStickers(of: uri) { $0 = stickers }
            expected[uri] = stickers.isEmpty ? nil : stickers
            if step % 20 == 0 { stickerStore = reopen().stickers }
            #expect(try stickerStore.stickers(of: uri) == stickers)
        }
        for name in ["rating", "note"] {
            let found = try reopen().stickers.findValues(named: name) { _, _ in true }
            #expect(Dictionary(found.map { ($0.uri, $0.value) }) { $0 + $1 } == expected.compactMapValues { $0[name] })
        }
        #expect(try reopen().read(document).values.contains { $0["note"] != nil }, "the changes were merged")
    }

    @Test func oneStickerDoesNotRewriteALargeTable() throws {
        let entries = Dictionary(uniqueKeysWithValues: (0..<2000).map { ("\($0).flac", ["rating": "5"]) })
        let bytes = try UserStore.Document("stickers", empty: entries).encode(entries)
        let file = try directory.write(bytes, to: "user/stickers.json")
        try store.stickers.changeStickers(of: "7.flac") { $0["rating"] = "1" }
        #expect(try Files.read(file) == bytes && reopen().stickers.stickers(of: "7.flac") == ["rating": "1"])
    }

    @Test func aRenameUpdatesIncludingPlaylistsAndEarlierReferences() throws {
        try directory.write("/a\n".utf8, to: "playlists/Old.m3u8")
        let outer = try directory.write("/b\nOld.m3u8\n".utf8, to: "playlists/Outer.m3u8")
        try store.lists.rename("Old", to: "New")
        let newFile = store.lists.path(ofPlaylist: "New")
        #expect(try store.lists.readPlaylist(at: outer).entries.map(\.path) == ["/b", newFile])
        let reference = SavedMediaReference(title: "Old", id: LocalReference.playlist(name: "Old", key: nil).id)
        #expect(store.lists.applyingRecentRenames(reference).location == newFile)
    }

    @Test func onlyARenameThatTookEffectIsReplayed() throws {
        for name: Path in ["A.m3u8", "B.m3u8"] { try directory.write("/a\n".utf8, to: "playlists" / name) }
        try store.lists.rename("A", to: "C")
        store.lists.renameJournal.append([.playlist(from: "B", to: "D")])
        #expect(reopen().lists.readInterruptedRenames() == [.playlist(from: "A", to: "C")])
    }
}
