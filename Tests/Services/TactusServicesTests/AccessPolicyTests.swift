import ProviderTestSupport
import TactusAccess
import TactusConfig
import TactusMedia
import TactusPlayerAPI
import Testing

@MainActor @Suite struct AccessPolicyTests {
    private nonisolated static let remoteAlbumID = UnreliableProvider.makeID("album/1")
    private nonisolated static let queriesOutsideScope: [BrowseQuery] = [
        .albums, .artists, .directories, .playlists, .stations,
        .album(AlbumReference(key: Track.Key(volume: "", relativePath: "1"), title: "")), .search("low"),
        .directory("/music"), .directory("/music/Children2"), .directory("/music/Children/../Adults"),
        .playlist("/music/Children/all.m3u"), .node(UnreliableProvider.makeID("")), .node(remoteAlbumID),
    ]

    let fixture = ServiceFixture(visitorDirectory: "/music/Children")

    /// Sends each command to a new player, and returns those that reach it. Every other one must throw.
    private func filterCommands(_ commands: [Command], from caller: Caller, visitorDirectory: String?) async
        -> [Command]
    {
        let fixture = ServiceFixture(visitorDirectory: visitorDirectory)
        var rejectedCount = 0
        for command in commands {
            do { try await fixture[caller].queue.perform(command) } catch { rejectedCount += 1 }
        }
        #expect(rejectedCount + fixture.player.commands.count == commands.count)
        return fixture.player.commands
    }

    private func isEmpty(_ query: BrowseQuery, for caller: Caller) async throws -> Bool {
        let library = fixture[caller].library
        let counts = try await [
            library.summary(of: query).count, library.items(of: query, in: 0..<100).count,
            library.tracks(in: query).count,
        ]
        return counts == [0, 0, 0]
    }

    @Test func aCommandReachesThePlayerOnlyWithItsPermission() async {
        let commands: [Command] = [.pause, .setVolume(10), .setShuffle(true), .remove(0..<1), .clearQueue]
        let basicCommands: [Command] = [.pause, .setVolume(10)]
        #expect(await filterCommands(commands, from: .owner, visitorDirectory: "/music/Children") == commands)
        #expect(await filterCommands(commands, from: .visitor, visitorDirectory: "/music") == commands.dropLast())
        // The queue is from outside this directory, so a visitor may not edit it.
        #expect(await filterCommands(commands, from: .visitor, visitorDirectory: "/music/Children") == basicCommands)
        #expect(await filterCommands(commands, from: .guest, visitorDirectory: "/music/Children") == basicCommands)
        for caller in Caller.allCases {
            let expected = caller == .pairedGuest ? basicCommands : commands
            #expect(await filterCommands(commands, from: caller, visitorDirectory: nil) == expected)
        }
    }

    @Test(arguments: queriesOutsideScope) func aVisitorSeesNothingOutsideTheScope(query: BrowseQuery) async throws {
        #expect(try await isEmpty(query, for: .visitor))
        #expect(try await !isEmpty(query, for: .owner))
    }

    @Test func aVisitorSeesTheDirectoryAndItsSubdirectories() async throws {
        #expect(try await !isEmpty(.directory("/music/Children"), for: .visitor))
        #expect(try await !isEmpty(.directory("/music/Children/Tales/1"), for: .visitor))
    }

    @Test func aVisitorCanNeitherSaveNorScan() async {
        let library = fixture[.visitor].library
        await #expect(throws: PlayerError.notAllowed) { try await library.apply(.playlist("Mine", .replace([]))) }
        library.scan()
        #expect(!fixture.library.playlists.contains("Mine"))
        #expect(fixture.library.status.scan == nil)
    }

    @Test(arguments: [Caller.visitor, .guest, .pairedGuest])
    func aCallerConfinedToADirectoryCannotReachAnotherProvider(caller: Caller) async throws {
        let fixture = ServiceFixture(visitorDirectory: "/music/Children") {
            $0.uiVisitorHoldsNetwork = true
            $0.uiVisitorMay = Set(Permission.grantable)
            $0.uiVisitorNetworkMay = Set(Permission.grantable)
        }
        let library = fixture[caller].library
        let tracks = try await fixture[.owner].library.tracks(in: .node(Self.remoteAlbumID))
        #expect(tracks.count == 3)
        #expect(library.roots.map(\.title) == ["Children"])
        #expect(try await library.items(of: .roots, in: 0..<100).map(\.title) == ["Children"])
        #expect(try await !library.items(of: .search("dawn"), in: 0..<100).contains { $0.target.provider == "remote" })
        #expect(
            try await library.resolveTracks(at: [tracks[0].path, "remote://../../music/Children/a"]).tracks.isEmpty)
        #expect(!library.isCoverVisible(.provider(tracks[0].id)))
        #expect(!fixture[caller].queue.allows(.open(tracks, .inOrder(from: 0))))
    }

    @Test(arguments: [Caller.visitor, .guest, .pairedGuest], [false, true])
    func aRestrictedCallerReachesAServerOnlyWithItsPermission(caller: Caller, isGranted: Bool) async throws {
        let fixture = ServiceFixture {
            $0.uiVisitor = true
            guard isGranted else { return }
            $0.uiVisitorMay = [.browse, .search, .useServers]
            $0.uiVisitorNetworkMay = [.browse, .search, .useServers]
        }
        let library = fixture[caller].library
        let tracks = try await fixture[.owner].library.tracks(in: .node(Self.remoteAlbumID))
        try await fixture[.owner].library.apply(.favourite(.plays(tracks[0]), isOn: true))
        let results = try await [
            library.roots.contains { $0.title == "Server" },
            library.searchProviderIDs.contains("remote"),
            library.summary(of: .node(Self.remoteAlbumID)).count > 0,
            library.summary(of: .searchIn("remote", "dawn")).count > 0,
            library.items(of: .search("dawn"), in: 0..<100).contains { $0.target.provider == "remote" },
            !library.searchAddedProviders(for: "dawn").tracks.isEmpty,
            library.summary(of: .favourites).count > 0,
            !library.resolveTracks(at: [tracks[0].path]).tracks.isEmpty,
            library.isCoverVisible(.provider(tracks[0].id)),
            fixture[caller].queue.allows(.open(tracks, .inOrder(from: 0))),
        ]
        #expect(results == results.map { _ in isGranted })
        #expect(try await library.summary(of: .albums).count > 0)
    }

    @Test func eachOnlineSourceHasItsOwnPermission() {
        var settings = Settings()
        settings.uiVisitor = true
        settings.uiVisitorMay = [.browse, .usePodcasts]
        let policy = AccessPolicy(settings)
        #expect(policy.hiddenSources(for: .visitor) == [.stationDirectory, .servers])
        #expect(policy.hiddenSources(for: .owner).isEmpty)
        #expect(policy.narrow(.stationDirectory, for: .visitor) == nil)
        #expect(policy.isVisible("podcast://1/2", to: .visitor))
        #expect(!policy.isVisible("podcast://1/2", to: .guest))
        // A station that the owner saved from the directory is one of the owner's stations.
        let station = Track(streamURL: "http://radio.example/jazz", directoryKey: "1", title: "Estuary Jazz")
        #expect(policy.allowsPlaying([station], to: .visitor))
    }

    @Test(arguments: [true, false]) func aMusicServersTracksNeedTheirPermission(isPermitted: Bool) {
        var settings = Settings()
        settings.uiVisitorNetworkMay = isPermitted ? [.browse, .useServers] : [.browse]
        let policy = AccessPolicy(settings)
        let track = Track(path: "/@servers/den/Coast/Tides/01 Ebb.flac")
        #expect(policy.allowsPlaying([track], to: .pairedGuest) == isPermitted)
        #expect(policy.isVisible("/music/../@servers/den", to: .pairedGuest) == isPermitted)
        #expect(policy.allowsPlaying([track], to: .owner))
    }

    @Test func aCallerWhoMayOnlySearchOpensResultsButNoRoot() {
        let fixture = ServiceFixture { $0.uiVisitorNetworkMay = [.search, .useServers] }
        let library = fixture[.pairedGuest].library
        #expect(library.isVisible(.node(Self.remoteAlbumID)))
        #expect(!library.isVisible(.node(UnreliableProvider.makeID(""))))
        fixture.provider.rootKey = "albums"
        #expect(!library.isVisible(.node(UnreliableProvider.makeID("albums"))))
    }

    @Test func aScanDoesNotKeepTheVisitorsPlaylistFromLoading() async throws {
        let fixture = ServiceFixture()
        let track = try #require(try await fixture.library.tracks(in: .playlist("/music/all.m3u")).first)
        var settings = Settings()
        settings.uiVisitor = true
        settings.uiVisitorDirectory = "/music/all.m3u"
        fixture.library.delay = .seconds(2)
        fixture.policies.apply(settings)
        var status = fixture.library.status
        for _ in 0..<4 {
            await fixture.clock.run(for: .seconds(1))
            status.revision += 1
            fixture.library.statusChanges.emit(status)
        }
        #expect(fixture.policies.policy.isVisible(track.path, to: .visitor))
    }

    @Test func aSessionFollowsAChangeOfPolicy() {
        let visitor = fixture[.visitor]
        var queueLengths: [Int] = []
        let subscription = visitor.queue.statusChanges.observe { queueLengths.append($0.queueLength) }
        #expect(visitor.queue.queue.isEmpty)
        fixture.policies.apply(Settings())
        withExtendedLifetime(subscription) { #expect(queueLengths == [fixture.player.queue.count]) }
        #expect(visitor.library.roots.contains { $0.title == "Server" })
    }

    @Test func anItemOffersOnlyThePermittedActions() {
        let item = LibraryItem(.opens(.node(Self.remoteAlbumID)), title: "Harbour Lights")
        #expect(fixture[.owner].library.allowedActions(for: item) == item.actions)
        #expect(fixture[.pairedGuest].library.allowedActions(for: item) == .play)
    }
}
