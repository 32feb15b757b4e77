import ScreenTestSupport
import TactusCore
import TactusFeedProtocol
import TactusMedia
import TactusPodcastProvider
import TactusPreviews
import TactusSourceForms
import TactusUserData
import TactusWorkerProtocol
import TestSupport
import Testing

/// A job runner that answers each request with a feed of one episode.
private final class FakeFeedServer: NetworkJobRunning {
    func run<Job: NetworkJob>(_ job: Job) async throws -> Job.Reply {
        let request = try #require(job as? FetchFeed)
        var feed = Feed()
        feed.title = "Bedtime Stories"
        feed.episodes = [Feed.Episode(guid: "1", title: "The Owl", audioURL: "https://cdn.example/1.mp3")]
        let reply: FetchFeed.Reply = FetchFeed.Response(
            feed: feed, url: request.url, scope: .internet, validators: FetchFeed.Validators(entityTag: "1"))
        return try WorkerMessage(kind: 0, encoding: reply).decode(Job.Reply.self)
    }
}

/// The library's pages and the settings over the real podcast provider.
@MainActor
@Suite struct PodcastScreenTests {
    private let directory: TemporaryDirectory
    private let provider: PodcastProvider
    private let fixture: ScreenFixture

    init() throws {
        directory = try TemporaryDirectory()
        let clock = ManualClock()
        let downloads = EpisodeDownloads(
            stateDirectory: directory.path, getResumePositions: { ResumePositionStore() }, getCurrentTrack: { nil },
            download: { _ in .finished(validator: nil) })
        let library = PodcastLibrary(
            stateDirectory: directory.path, documents: DocumentCache(store: UserStore(stateDirectory: directory.path)),
            jobs: FakeFeedServer(), downloads: downloads, scheduler: clock,
            getResumePositions: { ResumePositionStore() })
        provider = PodcastProvider(library: library) { _, _ in }
        fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider(), providers: [provider], clock: clock)
            .retainForSuite()
        fixture.formRegistry.addRow(to: .addMusic) { [provider] in PodcastsForm.makeLink(provider: provider) }
    }

    @Test func theEmptyTabLeadsToAddingAPodcastWhileHomeShowsNothing() async {
        await fixture.showScreens()
        await fixture.navigate("library")
        #expect(!fixture.window.describeViews().contains { $0.id.contains("podcast") && $0.isVisible })
        await fixture.navigate("tab.podcasts")
        #expect(fixture["message.title"]?.text == "No podcasts yet")
        await fixture.navigate("message.command")
        #expect(fixture.isVisible("podcasts.add"))
    }

    @Test func visitorsHaveNoEmptyTab() async {
        await fixture.showScreens { $0.settings.uiVisitor = true }
        await fixture.navigate("library", "tabs.more")
        #expect(fixture.isVisible("sheet.albums") && fixture["sheet.podcasts"] == nil)
    }

    @Test func theAddButtonLeadsToAPodcastsSettingsAndThoseToItsEpisodes() async throws {
        _ = try await provider.library.subscribe(to: "https://feeds.example/show.xml")
        await fixture.showScreens()
        await fixture.navigate("library", "tab.podcasts", "podcast.add", "podcasts.0", "podcast.episodes")
        // The provider reads its database on another thread.
        try await EventLoop().waitUntil { fixture.itemTitles == ["The Owl"] }
        #expect(fixture["page.title"]?.text == "Bedtime Stories" && fixture.isVisible("menu.item.0"))
    }
}
