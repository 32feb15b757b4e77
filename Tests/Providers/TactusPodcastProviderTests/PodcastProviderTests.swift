import TactusCore
import TactusMedia
import TactusWorkerProtocol
import TestSupport
import Testing

@testable import TactusPodcastProvider

@MainActor struct PodcastProviderTests {
    @Test func nothingShowsOrRunsWithoutASubscription() async throws {
        let fixture = try PodcastFixture()
        #expect(fixture.provider.roots.isEmpty && fixture.provider.shelves.isEmpty)
        #expect(try await fixture.provider.search("story").isEmpty)
        await fixture.clock.run(for: .seconds(86400))
        #expect(fixture.requests.isEmpty)
        #expect(try Files.list(fixture.directory.path).isEmpty)
    }

    @Test func aPodcastPlaysItsNewestUnplayedEpisode() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        let reference = SavedMediaReference(title: "", id: podcast.id)
        var titles: [String?] = []
        for _ in 0..<4 {
            let track = try #require(try await fixture.provider.loadMedia(for: reference).tracks.first)
            titles.append(track.title)
            try await fixture.provider.perform(.setPlayed(true), on: track.id)
        }
        #expect(titles == ["Story 3", "Story 2", "Story 1", "Story 3"])
        let shelf = try #require(fixture.provider.shelves.first?.query)
        #expect(try await fixture.provider.browse(shelf, in: 0..<10).isEmpty)
        try await fixture.provider.perform(.setPlayed(false), on: fixture.findTrack(2, of: podcast).id)
        #expect(try await fixture.provider.browse(shelf, in: 0..<10).map(\.title) == ["Story 2"])
    }

    @Test func anEpisodeIsFoundAndResolvedWithoutRevealingTheFeed() async throws {
        let fixture = try PodcastFixture()
        try await fixture.library.subscribe(to: PodcastFixture.url)
        #expect(try await fixture.provider.search("BEDT").map(\.title) == ["Bedtime Stories"])
        let track = try #require(try await fixture.provider.search("story 2").first?.track)
        #expect(!track.path.description.contains("secret") && track.kind == .episode && track.date == "1970-01-03")
        #expect(
            try await fixture.provider.resolve(track)
                == .url("https://cdn.example/2.mp3", headers: [:], scope: .internet))
    }

    @Test func aDueFeedCostsOneConditionalRequest() async throws {
        let fixture = try PodcastFixture()
        try await fixture.library.subscribe(to: PodcastFixture.url)
        await runPendingTasks()
        try await fixture.loop.waitUntil {
            fixture.clock.advance(by: .seconds(60))
            return fixture.requests.count == 2
        }
        #expect(fixture.clock.now >= PodcastLibrary.refreshInterval)
        #expect(fixture.requests[1].validators.entityTag == "[3, 2, 1]" && fixture.requests[1].scope == .internet)
    }

    @Test func aFailedRefreshKeepsTheEpisodesAndNamesTheCause() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        fixture.serverError = TactusError("no route", code: .unavailable)
        await #expect(throws: TactusError.self) { try await fixture.library.refresh(podcast) }
        #expect(try await fixture.listItems(of: podcast).count == 3)
        #expect(try await fixture.provider.lookUp(podcast.id)?.statusText?.description == "no route")
        fixture.serverError = nil
        try await fixture.library.refresh(podcast)
        #expect(fixture.library.errors.isEmpty)
    }

    @Test func aCorruptDatabaseIsFilledAgainWithTheSameIDs() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        let items = try await fixture.listItems(of: podcast)
        fixture.restart()
        for name: Path in ["podcasts.sqlite", "podcasts.sqlite-wal"] {
            try Files.replace(fixture.directory.path / name, with: [UInt8](repeating: 7, count: 9000))
        }
        #expect(try await fixture.listItems(of: podcast) == items)
    }

    @Test func evictionSparesAnEpisodeInProgress() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        let tracks = try await fixture.listItems(of: podcast).compactMap(\.track)
        func listStates() async throws -> [String?] {
            try await fixture.listItems(of: podcast).map(\.statusText?.description)
        }
        fixture.positions.recordPosition(tracks[0], position: 30)
        for track in tracks { try await fixture.download(track) }
        #expect(try await listStates() == ["Downloaded", nil, "Downloaded"])
        fixture.positions.recordPosition(tracks[2], position: 30)
        try await fixture.download(tracks[1])
        #expect(try await listStates() == ["Downloaded", "there is no room for the download", "Downloaded"])

        try await fixture.library.unsubscribe(from: podcast)
        #expect(try Files.list(fixture.directory.path / "podcasts").isEmpty)
    }

    @Test(
        arguments: [
            (1400, [nil, "Downloaded", "Downloaded"]), (2400, [nil, nil, "Downloaded"]),
            (2600, ["Downloaded", "Downloaded", "there is no room for the download"]),
        ] as [(Int64, [String?])])
    func aDownloadOfUnknownLengthEvictsOthersOnlyIfItCompletes(size: Int64, expectedStates: [String?]) async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        let tracks = try await fixture.listItems(of: podcast).compactMap(\.track)
        for track in tracks.prefix(2) { try await fixture.download(track) }
        try await fixture.provider.perform(.setPlayed(true), on: tracks[0].id)
        fixture.statesLength = false
        fixture.downloadSize = size
        try await fixture.download(tracks[2])
        #expect(try await fixture.listItems(of: podcast).map(\.statusText?.description) == expectedStates)
    }

    @Test func fetchedChaptersStayThroughARefresh() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        let track = try await fixture.findTrack(3, of: podcast)
        #expect(try await fixture.provider.extras(of: track).chapters.map(\.title) == ["Opening"])
        fixture.episodeNumbers = [4, 3]
        try await fixture.library.refresh(podcast)
        fixture.serverError = TactusError("no route", code: .unavailable)
        #expect(try await fixture.provider.extras(of: track).chapters.map(\.title) == ["Opening"])
    }

    @Test func anEpisodeInProgressStaysAfterItLeavesTheFeed() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        fixture.positions.recordPosition(try await fixture.findTrack(1, of: podcast), position: 30)
        try await fixture.library.setDownloadsNewEpisodes(true, of: podcast)
        try await fixture.loop.waitUntil { !fixture.library.downloads.isBusy }
        fixture.episodeNumbers = [4]
        try await fixture.library.refresh(fixture.library.podcasts[0])
        try await fixture.loop.waitUntil { !fixture.library.downloads.isBusy }
        let items = try await fixture.listItems(of: podcast)
        #expect(items.map(\.title) == ["Story 4", "Story 3", "Story 1"])
        #expect(items.map { $0.statusText != nil } == [true, true, false])
        #expect(items[2].progress?.elapsed == 30)
    }

    @Test func theLargestContentLengthIsRefusedAfterTheLimitIsLowered() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        try await fixture.download(fixture.findTrack(3, of: podcast))
        fixture.library.downloads.sizeLimit = 500
        fixture.downloadResult = .tooLarge(size: .max)
        try await fixture.download(fixture.findTrack(2, of: podcast))
        let states = try await fixture.listItems(of: podcast).map(\.statusText?.description)
        #expect(states == ["Downloaded", "there is no room for the download", nil])
    }

    @Test func aFailedAutomaticDownloadIsRetriedAtTheNextRefresh() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        fixture.downloadResult = .failed(TactusError("no route", code: .unavailable))
        try await fixture.library.setDownloadsNewEpisodes(true, of: podcast)
        try await fixture.loop.waitUntil { !fixture.library.downloads.isBusy }
        #expect(try await fixture.library.downloads.listKeys().isEmpty)
        fixture.downloadResult = nil
        try await fixture.library.refresh(podcast)
        try await fixture.loop.waitUntil { !fixture.library.downloads.isBusy }
        #expect(try await fixture.listItems(of: podcast).first?.statusText?.description == "Downloaded")
    }

    @Test func aRefreshSendsNoRequestAfterUnsubscribing() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        try await fixture.library.unsubscribe(from: podcast)
        try await fixture.library.refresh(podcast)
        #expect(fixture.requests.count == 1)
    }

    @Test func anImportedFeedGetsItsScopeDespiteStoredValidators() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.importSubscription(to: PodcastFixture.url, title: nil)
        let state = EpisodeDatabase.FeedState(validators: .init(entityTag: "[3, 2, 1]"), refreshTime: 0)
        try await fixture.library.store.run { try $0.store(state, of: podcast.key) }
        #expect(try await fixture.library.refresh(podcast).scope == .internet)
    }

    @Test func aChangedRefreshErrorIsSignalled() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        var changeCount = 0
        fixture.library.changes.observe(fixture) { _ in changeCount += 1 }
        for reason in ["no route", "no route", "not found"] {
            fixture.serverError = TactusError("\(reason)")
            await #expect(throws: TactusError.self) { try await fixture.library.refresh(podcast) }
        }
        #expect(changeCount == 2)
    }

    @Test func aFactoryResetDeletesTheEpisodesAndDownloads() async throws {
        let fixture = try PodcastFixture()
        let podcast = try await fixture.library.subscribe(to: PodcastFixture.url)
        try await fixture.download(fixture.findTrack(3, of: podcast))
        PodcastLibrary.removeEpisodes(in: fixture.directory.path)
        #expect(try Files.list(fixture.directory.path).filter { $0.description.hasPrefix("podcasts") }.isEmpty)
    }

    @Test(arguments: ["file:///etc/passwd", "", "/music", "http://", "http://a\nb"])
    func anotherAddressIsRefused(address: String) {
        #expect(throws: TactusError.self) { try Podcast(address: address) }
    }
}
