import TactusCatalogue
import TactusCore
import TactusMedia
import TactusMediaLibrary
import TactusServerLibrary
import TactusUserData
import TactusWorkerProtocol
import TestSupport
import Testing

/// A library with one local album, and a mock Subsonic server that can be added to it. The workers are real.
@MainActor private final class ServerFixture {
    let base: LibraryFixture
    let mock: SubsonicMock
    let clock = ManualClock()
    private var openServers: (library: ServerLibrary, documents: DocumentCache)?

    init() async throws {
        base = try LibraryFixture()
        mock = try SubsonicMock()
        mock.update {
            $0.songs = [
                .init("1", "Tide", album: "Beach"), .init("2", "Foam", album: "Beach", number: 2),
                .init("3", "Peak", album: "Alps"),
            ]
        }
        try base.music.song("Attic/1.flac", title: "Tide Pool", artist: "Near", album: "Attic")
        try await base.scan()
    }

    var library: MediaLibrary { base.mediaLibrary }

    var servers: ServerLibrary {
        if let openServers { return openServers.library }
        let documents = DocumentCache(store: base.library.storage.userStore)
        let servers = ServerLibrary(
            local: base.library, documents: documents,
            jobs: NetworkJobClient(program: Fixtures.mediaWorker, scheduler: clock), scheduler: clock
        ) { [loop = base.loop] in try await $0.run(program: Fixtures.mediaWorker, loop: loop, onProgress: $1) }
        openServers = (servers, documents)
        library.servers = servers
        servers.start()
        return servers
    }

    func restart() {
        openServers?.documents.flush()
        openServers = nil
        base.restart()
    }

    /// Runs `operation` while the event loop delivers the workers' messages.
    func run(_ operation: @escaping @MainActor (ServerLibrary) async throws -> Void) async throws {
        var result: Result<Void, any Error>?
        let task = TaskSlot()
        task.start { [servers] in
            do { result = .success(try await operation(servers)) } catch { result = .failure(error) }
        }
        try await base.wait { result != nil }
        try result?.get()
    }

    func addServer(named name: String = "den", password: String = SubsonicMock.password) async throws {
        try await run { [mock] servers in
            let server = try await servers.addSubsonicServer(
                named: name, at: mock.address + "/", user: "ada", password: password, allowsPlainPassword: false)
            try await servers.waitForSync(of: server)
        }
    }

    /// Advances the clock by `delay`, and waits for the sync that starts. Returns its error.
    @discardableResult
    func sync(after delay: Duration = .seconds(3600)) async throws -> TactusError? {
        clock.advance(by: delay)
        let sync = servers.getSync(of: try #require(servers.servers.first))
        try await base.wait { !sync.isRunning }
        // The import after a periodic sync is not reported, and a requested scan ends after it.
        try await base.scan()
        return sync.error
    }

    func getTracks(ofAlbum title: String) async throws -> [Track] {
        try await base.tracks(in: #require(try await base.items(.albums).first { $0.title == title }?.query))
    }

    func setSource(_ source: String) {
        var settings = base.options.settings
        settings.librarySource = source
        base.library.apply(settings)
    }
}

/// The music of a Subsonic server in the library.
@MainActor struct ServerTests {
    private func catchError(_ operation: () async throws -> Void) async -> TactusError? {
        do { try await operation() } catch { return TactusError(error) }
        return nil
    }

    @Test(arguments: [true, false])
    func aServerSharesTheListsAndTheSearchOfLocalMusic(listsAllInSearch: Bool) async throws {
        let fixture = try await ServerFixture()
        fixture.mock.update {
            $0.listsAllInSearch = listsAllInSearch
            $0.playlists = ["Mix": ["3", "1", "3"]]
        }
        try await fixture.addServer()
        #expect(fixture.mock.listRequests(for: "getAlbum").count == (listsAllInSearch ? 0 : 2))
        #expect(try await fixture.base.titles(.albums) == ["Alps", "Attic", "Beach"])
        #expect(try await fixture.base.titles(.albumArtists) == ["Near", "Remote"])
        #expect(try await fixture.base.titles(.search("tide")) == ["Tide Pool", "Tide"])
        let playlist = try #require(try await fixture.base.items(.playlists).first?.query)
        #expect(try await fixture.base.titles(playlist) == ["Peak", "Tide", "Peak"])

        fixture.setSource("local")
        #expect(try await fixture.base.titles(.albums) == ["Attic"])
        #expect(try await fixture.base.titles(.artist("Remote")) == ["Alps", "Beach"])
        fixture.setSource("den")
        #expect(try await fixture.base.titles(.albums) == ["Alps", "Beach"])
        #expect(try await fixture.base.titles(.search("tide")) == ["Tide"])
    }

    @Test func onlyTheResolvedURLsHaveTheCredential() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        let track = try await fixture.getTracks(ofAlbum: "Beach")[1]
        #expect(track.path == "/@servers/den/Remote/Beach/02 Foam.flac")
        guard case .remoteFile(let url, _) = try await fixture.library.resolvePlayback(of: track),
            case .url(let coverURL, _, _) = try await fixture.library.resolveArtwork(.file(track.path))
        else { throw TactusError("the track or its cover did not resolve to a URL") }
        #expect(url.description.hasSuffix("&id=2&format=raw") && coverURL.description.hasSuffix("&id=al-Beach"))

        let token = try #require(fixture.mock.listRequests(for: "ping").first?["t"])
        #expect(url.description.contains(token) && !"\(url)".contains(token))
        let matches = try ChildProcess.run(
            "grep", ["-rlF", "-e", Path(token), "-e", "sesame", fixture.base.state.path])
        let accountsFile = fixture.base.state.path / "server-accounts.json"
        #expect(matches.text.trimmed == accountsFile.description)
        #expect(try ChildProcess.run("stat", ["-c%a", accountsFile]).text.trimmed == "600")
    }

    @Test func aSyncReadsTheListsOnlyAfterAChange() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        let reference = SavedMediaReference(try await fixture.getTracks(ofAlbum: "Beach")[0])
        let requestCount = fixture.mock.listRequests(for: "search3").count
        try await fixture.sync()
        #expect(fixture.mock.listRequests(for: "getIndexes").count == 2)
        #expect(fixture.mock.listRequests(for: "search3").count == requestCount)

        fixture.mock.update {
            $0.songs = [.init("new", "Tide", album: "Beach"), .init("4", "Dune", album: "Desert")]
            $0.lastModified += 1
        }
        try await fixture.sync()
        #expect(try await fixture.base.titles(.albums) == ["Attic", "Beach", "Desert"])
        #expect(fixture.base.status.tracks == 3)
        // The stored reference survives the change of the song's id.
        let track = try await fixture.library.resolve(reference).tracks[0]
        guard case .remoteFile(let url, _) = try await fixture.library.resolvePlayback(of: track) else {
            throw TactusError("the track did not resolve to a URL")
        }
        #expect(url.description.contains("&id=new&"))
    }

    @Test func tagsBecomeUniquePathsWithinTheRoot() async throws {
        let fixture = try await ServerFixture()
        fixture.mock.update {
            $0.songs = [
                .init("1", "../../x", album: ".."), .init("2", "../../x", album: ".."),
                .init("3", "A\nB", album: "Twin", albumID: "a"), .init("4", "A\nB", album: "Twin", albumID: "b"),
            ]
        }
        try await fixture.addServer()
        let paths = try await fixture.base.resolveTracks("/@servers/den").tracks.map(\.path.description).sorted()
        let expected = [
            "Twin (2)/01 A B.flac", "Twin/01 A B.flac", "Unknown/01 ..-..-x (2).flac", "Unknown/01 ..-..-x.flac",
        ]
        #expect(paths == expected.map { "/@servers/den/Remote/" + $0 })
    }

    @Test func aSavedPlaylistMixesSources() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        let tracks = try await fixture.getTracks(ofAlbum: "Alps") + fixture.getTracks(ofAlbum: "Attic")
        #expect(try await fixture.base.save(tracks, as: "Both") == nil)
        let playlist = try #require(try await fixture.base.items(.playlists).first?.query)
        #expect(try await fixture.base.titles(playlist) == ["Peak", "Tide Pool"])
    }

    @Test func aRestrictedCallerSeesNoServer() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        let track = try await fixture.getTracks(ofAlbum: "Alps")[0]
        try await fixture.library.apply(.favourite(.plays(track), isOn: true))
        #expect(try await fixture.base.titles(.search("tide")).count == 2)
        let titles = try await LibraryRoot.$hidesServers.withValue(true) {
            try await fixture.base.titles(.albums) + fixture.base.titles(.search("tide"))
                + fixture.base.titles(.excluding([.servers], from: .favourites))
        }
        #expect(titles == ["Attic", "Tide Pool"])
        #expect(try await fixture.base.titles(.favourites) == ["Peak"])
    }

    @Test func reportsWaitForAnOfflineServerAcrossARestart() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        let track = try await fixture.getTracks(ofAlbum: "Alps")[0]
        let album = try #require(try await fixture.base.items(.albums).first?.target)
        fixture.mock.update { $0.isOffline = true }
        #expect(try await fixture.sync()?.description == "the server returned HTTP status 503")
        #expect(try await fixture.base.items(.albums).map(\.isOffline) == [true, false, true])
        try await fixture.library.apply(.favourite(.plays(track), isOn: true))
        try await fixture.library.apply(.favourite(album, isOn: true))
        try await fixture.library.apply(.favourite(.plays(track), isOn: false))
        await fixture.servers.reportPlay(of: track)

        fixture.restart()
        try await fixture.base.scan()
        #expect(try await fixture.sync(after: .zero) != nil)
        fixture.mock.update { $0.isOffline = false }
        #expect(try await fixture.sync(after: .seconds(15)) == nil)
        #expect(try await fixture.base.items(.albums).map(\.isOffline) == [false, false, false])
        try await fixture.base.wait { fixture.mock.listRequests(for: "scrobble").map { $0["id"] } == ["3"] }
        #expect(
            fixture.mock.listRequests(for: "star").map { [$0["id"], $0["albumId"]] } == [["3", nil], [nil, "Alps"]])
        #expect(fixture.mock.listRequests(for: "unstar").map { $0["id"] } == ["3"])
    }

    @Test func anErrorNamesItsCauseAndAddsNoServer() async throws {
        let fixture = try await ServerFixture()
        let wrongPassword = await catchError { try await fixture.addServer(password: "wrong") }
        #expect(wrongPassword?.description == "the server refuses the user name or the password")
        for name in ["a/b", "..", "Local", ""] {
            #expect(await catchError { try await fixture.addServer(named: name) }?.code == .usage)
        }
        fixture.mock.update { $0.replacementBody = "<html>" }
        let otherServer = await catchError { try await fixture.addServer() }
        #expect(otherServer?.description == "there is no Subsonic server at this address")
        #expect(fixture.servers.servers.isEmpty && fixture.base.status.roots.count == 1)
    }

    @Test func anUnreadableReplyKeepsTheMusic() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        fixture.mock.update { $0.replacementBody = String(repeating: "[", count: 100_000) }
        #expect(try await fixture.sync()?.description == "the server's reply cannot be read")
        #expect(fixture.base.status.tracks == 4)
    }

    @Test func removingAServerDeletesItsAccountAndItsRows() async throws {
        let fixture = try await ServerFixture()
        try await fixture.addServer()
        try await fixture.run { try await $0.remove(#require($0.servers.first)) }
        try await fixture.base.scan()
        #expect(try await fixture.base.titles(.albums) == ["Attic"])
        let rowCounts = try fixture.base.library.access.read {
            try [$0.catalogue.countRows("tracks"), $0.catalogue.countRows("server_tracks")]
        }
        #expect(rowCounts == [1, 0])
        #expect(try Files.list(fixture.base.state.path / "servers").isEmpty)
        #expect(Files.text(fixture.base.state.path / "server-accounts.json")?.contains("ada") == false)
    }

    @Test func aPlayCountsOnceHalfOfItHasBeenHeard() {
        let clock = ManualClock()
        let detector = PlayDetector(scheduler: clock)
        var playCount = 0
        let subscription = detector.plays.observe { _ in playCount += 1 }
        defer { subscription.cancel() }
        let track = Track(path: "/@servers/den/a/b/c.flac", duration: 100)
        func run(seconds: Int, from position: Double, isPlaying: Bool = true) -> Int {
            detector.update(track: track, isPlaying: isPlaying, position: position)
            clock.advance(by: .seconds(seconds))
            return playCount
        }
        #expect(run(seconds: 30, from: 0) == 0)
        #expect(run(seconds: 600, from: 30, isPlaying: false) == 0)
        #expect(run(seconds: 19, from: 70) == 0)
        #expect(run(seconds: 2, from: 89) == 1)
        #expect(run(seconds: 9, from: 91) == 1)
        #expect(run(seconds: 51, from: 0) == 2)
    }
}
