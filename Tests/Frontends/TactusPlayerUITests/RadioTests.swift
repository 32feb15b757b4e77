import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI
import TactusPreviews
import TactusRootUI
import TactusUI
import Testing

@MainActor
@Suite struct RadioTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()

    init() async {
        await fixture.showScreens()
        await fixture.navigate("library", "tab.radio")
    }

    @Test(arguments: [("Estuary Jazz", "Estuary Jazz"), (nil, "fm.example")] as [(String?, String)])
    func anAddressIsTestedAndSuppliesTheName(broadcastName: String?, expectedName: String) async {
        fixture.library.probeResult = .success(broadcastName)
        fixture.library.delay = .seconds(2)
        await fixture.navigate("station.add")
        await fixture.enter("fm.example/a")
        #expect(fixture["message.title"]?.text == "Testing the stream…" && fixture.library.changes.isEmpty)
        for _ in 0..<6 { await fixture.advance(2) }
        await fixture.waitForLists()
        #expect(fixture.library.changes == [.addStation(Track(streamURL: "http://fm.example/a", title: expectedName))])
        #expect(fixture.itemTitles.contains(expectedName))
    }

    @Test func aFailedTestSavesNothingAndStaysUntilTheAddressChanges() async {
        fixture.library.probeResult = .failure(TactusError("the station sends no audio", code: .timedOut))
        await fixture.navigate("station.add")
        await fixture.enter("fm.example")
        await fixture.advance(60)
        #expect(fixture["message.title"]?.text == "The station sends no audio")
        #expect(fixture["message.text"]?.text == "Correct the address, or try again later")
        #expect(fixture.library.changes.isEmpty && fixture["field"]?.text == "fm.example")
        await fixture.navigate("key.delete")
        #expect(fixture["message.title"]?.text == "Add a station")
    }

    @Test func leavingDuringTheTestSavesNothing() async {
        await fixture.navigate("station.add")
        fixture.library.delay = .seconds(2)
        await fixture.enter("fm.example")
        await fixture.navigate("back")
        for _ in 0..<4 { await fixture.advance(2) }
        #expect(fixture.library.changes.isEmpty)
    }

    @Test func aStationIsRenamedAndCorrected() async {
        await fixture.longPress("item.0")
        await fixture.navigate("sheet.rename", "key.delete", "key.done")
        await fixture.longPress("item.0")
        await fixture.navigate("sheet.address")
        await fixture.enter("x")
        let expected: [LibraryChange] = [
            .addStation(Track(streamURL: "http://radio.example/0", title: "Harbour F")),
            .replaceStation(
                "http://radio.example/0", with: Track(streamURL: "http://radio.example/0x", title: "Harbour F")),
        ]
        #expect(fixture.library.changes == expected && fixture.itemTitles.first == "Harbour F")
    }

    @Test func aRenamedStationHasItsNewNameWhileItPlays() async {
        await fixture.navigate("item.0", "library", "menu.item.0", "sheet.rename", "key.delete", "key.done")
        #expect(fixture["mini"]?.text == "Harbour F")
        await fixture.navigate("mini")
        #expect(fixture["title"]?.text == "Harbour F")
    }

    @Test(arguments: [("sheet.confirm", 2), ("sheet.cancel", 3)])
    func removalAsksFirst(answer: String, expectedCount: Int) async {
        await fixture.longPress("item.0")
        #expect(fixture["sheet.delete"]?.text == "Remove")
        await fixture.navigate("sheet.delete")
        #expect(fixture["sheet.title"]?.text == "Remove “Harbour FM”?" && fixture.library.changes.isEmpty)
        await fixture.navigate(answer)
        #expect(fixture.itemTitles.count == expectedCount)
    }

    @Test func anEmptyTabOffersToAddAStation() async {
        fixture.provider.stations = []
        await fixture.waitForLists()
        #expect(fixture["message.command"]?.text == "Add a station")
        await fixture.navigate("message.command")
        #expect(fixture.isVisible("keyboard"))
    }

    @Test func visitorsCannotEditStations() async {
        let fixture = await ScreenFixture.openLibrary(target: 20)
        await fixture.navigate("tab.radio")
        #expect(!fixture.isVisible("station.add"))
        await fixture.longPress("item.0")
        #expect(fixture["sheet.play"] != nil && fixture["sheet.rename"] == nil && fixture["sheet.delete"] == nil)
    }

    @Test func nextAndPreviousChangeStation() async {
        var titles: [String?] = []
        await fixture.navigate("item.0")
        for id in ["next", "previous", "previous"] {
            await fixture.navigate(id)
            titles.append(fixture["title"]?.text)
        }
        #expect(titles == ["Night Kitchen Radio", "Harbour FM", "Slow Classical"])
        #expect(
            fixture.player.status.state == .playing && !fixture.isVisible("shuffle") && !fixture.isVisible("lyrics"))
    }

    @Test func aDeadStationsReasonStaysOnEveryPage() async {
        await fixture.navigate("item.0")
        fixture.player.status.state = .stopped
        fixture.player.status.trackError = TactusError("the station sends no audio")
        await fixture.advance(600)
        #expect(
            fixture["note"]?.text == "The station sends no audio. Tap Play to try again" && fixture.isVisible("note"))
        await fixture.navigate("library")
        #expect(fixture.window.describeTexts().contains { $0.text.hasPrefix("The station sends no audio") })
    }
}
