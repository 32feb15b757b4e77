import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusPreviews
import TactusUI
import Testing

/// The buttons that open the menus of rows and tiles without a long press.
@MainActor
@Suite struct MenuButtonTests {
    private static let cases: [(path: [String], cellID: String, expectedActionID: String)] = [
        (["library"], "home.resume", "sheet.album"), (["library", "tab.radio"], "item.0", "sheet.rename"),
        (["library", "tab.albums", "item.0"], "item.0", "sheet.next"),
        (["library", "tab.books"], "item.0", "sheet.add"), (["queue"], "entry.2", "sheet.remove"),
    ]

    @Test(arguments: [Panel.sevenInch, KnownPanel.all[1].panel]) func aButtonOpensTheMenuAndPlaysNothing(panel: Panel)
        async
    {
        for (path, cellID, expectedActionID) in Self.cases {
            let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
            await fixture.showScreens()
            for id in path + ["menu." + cellID] { await fixture.navigate(id) }
            #expect(fixture[expectedActionID] != nil && fixture.player.commands.isEmpty, "\(path)")
        }
    }

    @Test func aTapOnTheNameBesideATilesButtonPlays() async throws {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("tab.radio")
        let tile = Rect(try #require(fixture["item.1"]).frame)
        await fixture.advance(1)
        await fixture.tap(at: Point(x: tile.x + 30, y: tile.maxY - 30))
        await fixture.waitForLists()
        #expect(fixture.queuedTitles == ["Night Kitchen Radio"])
    }

    @Test(arguments: [(10.0, "tab.albums"), (20, "tab.radio")])
    func albumTilesAndVisitorsHaveNone(target: Double, tabID: String) async {
        let fixture = await ScreenFixture.openLibrary(target: target)
        await fixture.navigate(tabID)
        #expect(fixture.isVisible("item.0") && fixture["menu.item.0"] == nil)
    }
}
