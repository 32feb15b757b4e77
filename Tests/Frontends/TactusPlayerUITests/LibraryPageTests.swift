import ScreenTestSupport
import TactusCore
import TactusPreviews
import Testing

@MainActor
@Suite struct LibraryPageTests {
    @Test(arguments: Panel.allOrientations) func anAlbumIsFoundInThreeGestures(panel: Panel) async throws {
        let fixture = await ScreenFixture.openLibrary(on: panel, albums: 2800)
        await fixture.tap(at: fixture.point(in: "index") - Point(x: 0, y: 2))
        await fixture.waitForLists()
        let found = try #require(fixture.window.describeViews().first { $0.text == "Meltwater 1400" })
        await fixture.navigate(found.id)
        #expect(fixture["page.title"]?.text == "Meltwater 1400")
        await fixture.navigate("item.1")
        #expect(fixture.player.status.track?.path == "/music/Meltwater 1400/Salt on the Window.flac")
        #expect(fixture.player.queue.count == 11 && fixture.isOnNowPlaying)
    }

    @Test func theStripShowsItsLetterLargeAndJumpsOnlyOnRelease() async {
        let fixture = await ScreenFixture.openLibrary(albums: 200_000)
        let bottom = fixture.point(in: "index") + Point(x: 0, y: 300)
        fixture.touch(.down, at: fixture.point(in: "index") - Point(x: 0, y: 2))
        #expect(fixture.isVisible("index.preview") && fixture["index.preview"]?.text?.first == "M")
        fixture.touch(.move, at: bottom)
        #expect(fixture["index.preview"]?.text?.first == "#")
        #expect(fixture["list"]?.value == 0)
        fixture.touch(.up, at: bottom)
        await fixture.waitForLists()
        #expect(fixture.itemTitles.contains("夜の図書館 192858") && !fixture.isVisible("index.preview"))

        let before = fixture.itemTitles
        fixture.touch(.down, at: fixture.point(in: "index"))
        fixture.window.cancelAllTouches()
        #expect(fixture.itemTitles == before && !fixture.isVisible("index.preview"))
    }

    @Test func slidingOutOfTheStripChoosesWithinTheLetter() async {
        let fixture = await ScreenFixture.openLibrary(albums: 2800)
        let out = fixture.point(in: "index") + fixture.millimetres(right: -30, down: 15)
        fixture.touch(.down, at: fixture.point(in: "index") - Point(x: 0, y: 2))
        fixture.touch(.move, at: out)
        await fixture.waitForLists()
        let title = String((fixture["index.preview"]?.text ?? "").dropFirst("M: ".count))
        #expect(title.hasPrefix("Meltwater 148"))
        fixture.touch(.up, at: out)
        await fixture.waitForLists()
        #expect(fixture.itemTitles.prefix(4).contains(title))
    }

    @Test func aFlingOverASlowLibraryLeavesNoBacklog() async {
        let fixture = await ScreenFixture.openLibrary(albums: 200_000)
        fixture.library.delay = .seconds(1)
        let before = fixture.library.requestCount
        let start = fixture.point(in: "list")
        fixture.touch(.down, at: start)
        for step in 1...100 {
            fixture.touch(.move, at: start - Point(x: 0, y: Double(step) * 3000))
            await fixture.advance(0.005)
        }
        #expect(fixture.library.requestCount == before + 1)
        fixture.touch(.cancel, at: start)
        for _ in 0..<4 { await fixture.advance(1) }
        #expect(fixture.itemTitles.count >= 4)
    }

    @Test func aSlowSelectionIsCancelledByALaterTap() async {
        let fixture = await ScreenFixture.openLibrary(albums: 20)
        await fixture.navigate("item.0")
        let expected = fixture["item.2"]?.text
        fixture.library.delay = .seconds(5)
        await fixture.tap(at: fixture.point(in: "item.1"))
        await fixture.advance(1)
        fixture.library.delay = .zero
        await fixture.tap(at: fixture.point(in: "item.2"))
        await fixture.advance(6)
        #expect(expected != nil && fixture.player.status.track?.title == expected)
    }

    @Test func aSlowSelectionIsCancelledByRemotePlayback() async {
        let fixture = await ScreenFixture.openLibrary(albums: 20)
        await fixture.navigate("item.0")
        fixture.library.delay = .seconds(5)
        await fixture.tap(at: fixture.point(in: "item.1"))
        await fixture.advance(1)
        fixture.player.send(.open(PreviewBooks.startedBook, .keepingShuffle(from: 0)))
        await fixture.advance(6)
        #expect(fixture.player.status.track?.path == PreviewBooks.startedBook.first?.path)
    }

    @Test func itemsAppearDuringAContinuousScan() async {
        let fixture = await ScreenFixture.openLibrary(albums: 0)
        fixture.library.scan()
        #expect(fixture["message.title"]?.text == "Looking for music…")
        #expect(fixture["scan"]?.text == "Scanning… 12,480 files" && fixture["scan"]?.value == 0.6)
        fixture.library.delay = .milliseconds(30)
        for count in 1...20 {
            fixture.provider.albumCount = count
            await fixture.advance(0.02)
        }
        #expect(fixture.itemTitles.count >= 4)
        fixture.library.status.scan = nil
        #expect(!fixture.isVisible("scan") && !fixture.isVisible("message.title"))
    }

    @Test(arguments: Panel.allOrientations) func anEmptyLibrarySaysHowToAddMusic(panel: Panel) async {
        let fixture = await ScreenFixture.openLibrary(on: panel, albums: 0)
        #expect(fixture.isVisible("message.title") && fixture["message.command"]?.text == "Add music")
        await fixture.navigate("message.command")
        #expect(fixture["page.title"]?.text == "Add music" && fixture.isVisible("music.stick"))
    }

    @Test func holdingOffersPlayNextAndAddToQueue() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.longPress("item.0")
        #expect(fixture["sheet.title"]?.text == "After the Rain" && fixture["item.0"]?.hit == nil)
        await fixture.navigate("sheet.add")
        #expect(fixture.player.queue.count == 22 && fixture.player.queue[11].track.album == "After the Rain")
        await fixture.navigate("item.1")
        await fixture.longPress("item.0")
        await fixture.navigate("sheet.next")
        #expect(fixture.player.queue[3].track.path == "/music/Amber Hours/First Light.flac")
        #expect(fixture.player.commands.count == 2 && fixture["sheet"] == nil)
    }

    @Test func aTapOutsideASheetOnlyDismissesIt() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.longPress("item.0")
        await fixture.tap("mini.next")
        #expect(fixture["sheet"] == nil && fixture.player.commands.isEmpty)
    }

    @Test func anOfflineAlbumOpensButSaysWhyItWillNotPlay() async {
        let fixture = await ScreenFixture.openLibrary()
        fixture.provider.isHalfOffline = true
        fixture.library.status.revision += 1
        await fixture.waitForLists()
        await fixture.navigate("item.1", "item.0")
        #expect(fixture["hud"]?.text == "Offline\nIts drive or share is not connected.")
        #expect(fixture["page.play"] == nil && fixture.player.commands.isEmpty)
    }

    @Test func aStationPlaysAlone() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("tab.radio", "item.1")
        #expect(fixture.queuedTitles == ["Night Kitchen Radio"])
    }

    @Test(arguments: Panel.allOrientations) func searchNarrowsWithEachKey(panel: Panel) async {
        let fixture = await ScreenFixture.openLibrary(on: panel)
        await fixture.navigate("search")
        await fixture.type("melx")
        #expect(fixture["message.title"]?.text == "Nothing found")
        await fixture.navigate("key.delete")
        #expect(fixture.itemTitles == ["Meltwater"])
        await fixture.navigate("item.0", "back")
        #expect(fixture["field"]?.text == "mel" && fixture.itemTitles == ["Meltwater"])
    }

    @Test func aSmallKeyIsShownLargeAndCountsOnRelease() async {
        let fixture = await ScreenFixture.openLibrary(on: KnownPanel.all[7].panel)
        await fixture.navigate("search")
        fixture.touch(.down, at: fixture.point(in: "key.q"))
        fixture.touch(.move, at: fixture.point(in: "key.w"))
        let centers = ["keyboard.preview", "key.w"].compactMap { fixture[$0].map { Rect($0.frame).center.x } }
        #expect(fixture.isVisible("keyboard.preview") && centers.count == 2 && abs(centers[0] - centers[1]) <= 1)
        #expect(fixture["field"]?.text == "")
        fixture.touch(.up, at: fixture.point(in: "key.w"))
        fixture.touch(.down, at: fixture.point(in: "key.e"))
        fixture.touch(.up, at: .zero)
        await fixture.navigate("key.layout", "key.7", "key.layout", "key.layout", "key.я")
        #expect(fixture["field"]?.text == "w7я" && !fixture.isVisible("keyboard.preview"))
    }

    @Test func anEmptyRootHasNoTab() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("tabs.more")
        #expect(fixture["sheet.genres"] != nil && fixture["sheet.composers"] == nil && fixture["sheet.years"] == nil)
        await fixture.navigate("sheet.genres")
        #expect(fixture.itemTitles == ["Ambient", "Folk", "Jazz"] && fixture["tab.genres"]?.value == 1)
        await fixture.navigate("tab.albums")
        fixture.library.status.facets = [.artist]
        fixture.library.status.hasBooks = false
        #expect(fixture.isVisible("tab.radio") && !fixture.isVisible("tabs.more"))
    }
}
