import ProviderTestSupport
import ScreenTestSupport
import TactusCore
import TactusLocalization
import TactusPreviews
import Testing

/// Browsing a provider that no screen knows, which takes 2 s for each request and can fail.
@MainActor
@Suite struct ProviderTests {
    let remote: UnreliableProvider
    let fixture: ScreenFixture

    init() async {
        let clock = ManualClock()
        remote = UnreliableProvider(scheduler: clock)
        fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider(), providers: [remote], clock: clock)
            .retainForSuite()
        await fixture.showScreens()
        await fixture.navigate("library")
    }

    private func openRemoteTab() async {
        await fixture.navigate("tabs.more", "sheet." + UnreliableProvider.makeID("").description)
    }

    /// Advances past a summary request and the page request that follows it.
    private func waitForItems() async {
        for _ in 0..<2 {
            await fixture.advance(2)
            await fixture.waitForLists()
        }
    }

    @Test func aRootBecomesATabWhoseTracksPlay() async {
        await openRemoteTab()
        #expect(fixture["tab.remote://"]?.text == "Server")
        await waitForItems()
        #expect(fixture.itemTitles == ["Harbour Lights", "Night Ferry"])
        await fixture.navigate("item.0")
        await waitForItems()
        await fixture.navigate("item.1")
        await fixture.advance(2)
        #expect(fixture.queuedTitles == ["Dawn", "Noon", "Dusk"])
        #expect(fixture.player.status.track?.title == "Noon")
        #expect(fixture.isOnNowPlaying)
    }

    @Test func aSlowRequestShowsAPlaceholderAfter400ms() async {
        await openRemoteTab()
        await fixture.advance(0.399)
        #expect(!fixture.isVisible("message.title"))
        await fixture.advance(0.001)
        #expect(fixture["message.title"]?.text == "One moment…")
        await waitForItems()
        #expect(!fixture.isVisible("message.title"))
    }

    @Test(arguments: [0.0, 2]) func aFailedSummaryOrPageShowsItsErrorUntilRetried(failureTime: Double) async {
        await openRemoteTab()
        await fixture.advance(failureTime)
        remote.isFailing = true
        await fixture.advance(10)
        #expect(fixture["message.title"]?.text == UnreliableProvider.error.screenText)
        #expect(fixture["message.text"]?.text == "Check the connection, and try again")
        #expect(fixture["message.command"]?.text == "Try again")
        #expect(!fixture.isVisible("list"))
        #expect(remote.pendingRequestCount == 0)
        remote.isFailing = false
        await fixture.navigate("message.command")
        await waitForItems()
        #expect(fixture.itemTitles == ["Harbour Lights", "Night Ferry"])
    }

    @Test(arguments: ["mini", "tab.albums"]) func leavingCancelsTheRequest(destination: String) async {
        await openRemoteTab()
        #expect(remote.pendingRequestCount == 1)
        await fixture.navigate(destination)
        #expect(remote.pendingRequestCount == 0)
        #expect(remote.cancelledRequestCount == 1)
    }

    @Test func searchIncludesItsResultsAndCancelsSupersededQueries() async {
        await fixture.navigate("search")
        await fixture.type("dusk")
        #expect(remote.cancelledRequestCount == 3)
        await waitForItems()
        #expect(fixture.itemTitles == ["Dusk"])
    }

    @Test func searchDoesNotWaitForASlowProvider() async {
        await fixture.navigate("search")
        await fixture.type("harbour")
        #expect(fixture.itemTitles == ["Harbour Lights", "Harbour FM"] && remote.pendingRequestCount == 1)
        await waitForItems()
        await fixture.navigate("key.done")
        #expect(fixture.itemTitles == ["Harbour Lights", "Harbour FM", "Harbour Lights"])
    }

    @Test func aFailureToLoadTracksIsReportedAndKeepsTheQueue() async {
        await openRemoteTab()
        await waitForItems()
        await fixture.longPress("item.0")
        await fixture.navigate("sheet.play")
        remote.isFailing = true
        await fixture.advance(2)
        #expect(fixture["hud"]?.text?.hasPrefix(UnreliableProvider.error.screenText) == true)
        #expect(fixture.player.commands.isEmpty)
    }
}
