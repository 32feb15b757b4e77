import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI
import TactusPreviews
import TactusRootUI
import TactusUI
import Testing

/// The page that adds a station, with a station directory.
@MainActor
@Suite struct StationDirectoryTests {
    private func openPage(with directory: FakeStationDirectory = FakeStationDirectory()) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider(), providers: [directory])
        await fixture.showScreens()
        await fixture.navigate("library", "tab.radio", "station.add")
        await fixture.waitForLists()
        return fixture
    }

    private func search(_ text: String, in fixture: ScreenFixture) async {
        await fixture.type(text)
        await fixture.advance(0.5)
        await fixture.waitForLists()
    }

    @Test func oneTapPlaysAndTheResultsStayForOneMoreThatSaves() async {
        let fixture = await openPage()
        await search("est", in: fixture)
        await fixture.navigate("item.0")
        #expect(fixture.queuedTitles == ["Estuary Jazz"] && fixture.library.changes.isEmpty)
        await fixture.navigate("library")
        await fixture.advance(0.5)
        await fixture.navigate("menu.item.0")
        let station = Track(streamURL: "http://radio.example/jazz", directoryKey: "1", title: "Estuary Jazz")
        #expect(fixture.library.changes == [.addStation(station)])
    }

    @Test func aStationOfAListPlaysAlone() async {
        let fixture = await openPage()
        #expect(fixture.itemTitles == ["Popular"])
        await fixture.navigate("item.0")
        #expect(!fixture.isVisible("page.play"))
        await fixture.navigate("item.1")
        #expect(fixture.queuedTitles == ["Harbour News"])
    }

    @Test func aFailedSearchNamesItsCauseAndAnAddressIsNotSearchedFor() async {
        let directory = FakeStationDirectory()
        directory.error = TactusError("the directory did not respond")
        let fixture = await openPage(with: directory)
        await search("fm", in: fixture)
        #expect(fixture.window.describeTexts().contains { $0.text.hasSuffix("he directory did not respond") })
        await search(".example", in: fixture)
        #expect(fixture["message.title"]?.text == "Add a station")
        await fixture.navigate("key.done")
        #expect(fixture.library.changes == [.addStation(Track(streamURL: "http://fm.example", title: "Estuary Jazz"))])
    }
}
