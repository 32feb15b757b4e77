import ScreenTestSupport
import TactusCore
import TactusPreviews
import TactusUI
import Testing

@testable import TactusRootUI
@testable import TactusUIComponents

@MainActor @Suite struct RootControllerTests {
    @Test func nowPlayingIsFirstAndQueriesOnlyTheFavouriteState() async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showScreens()
        fixture.provider.albumCount = 5
        await fixture.advance(10)
        #expect(fixture.isOnNowPlaying && fixture.library.requestCount == 1)
    }

    @Test func miniPlayerControlsPlaybackAndOpensNowPlaying() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("mini.next", "mini.play")
        #expect(fixture["mini"]?.text == "Slack Water" && fixture.player.status.state == .paused)
        await fixture.navigate("mini.queue", "back")
        #expect(fixture.isVisible("tab.albums"))
        await fixture.navigate("mini")
        #expect(fixture.isOnNowPlaying)
    }

    @Test(arguments: [false, true]) func tagPromptAppearsOnlyWhileItsPageIsOpen(closesPage: Bool) async throws {
        let fixture = await ScreenFixture.openLibrary()
        let screens = try #require(fixture.screens)
        screens.context.routes.emit(.assignTag(.init(.opens(.directory("/music/Tales")), title: "Tales")))
        screens.isIdle = closesPage
        await fixture.advance(1)
        #expect((fixture["page.title"]?.text == "Tales") != closesPage)
    }

    @Test func libraryRestoresItsScrollPosition() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("item.13")
        await fixture.navigate("back")
        let titles = fixture.itemTitles
        await fixture.navigate("item.13", "page.play", "queue", "back", "library")
        #expect(fixture.itemTitles == titles && titles.contains("Low Tide"))
    }

    @Test func closedPagesAreIdleAndDeallocated() async {
        let fixture = await ScreenFixture.openLibrary()
        weak var front = fixture.page
        var pages: [() -> View?] = []
        for linkID in ["item.0", "search", "mini.queue", "settings"] {
            await fixture.navigate(linkID)
            pages.append { [weak page = fixture.page] in page }
            await fixture.navigate("back")
        }
        await fixture.navigate("mini")
        await fixture.advance(10)
        #expect(pages.allSatisfy { $0() == nil })
        #expect(front?.descendants.contains { $0 is Cell } == false)

        fixture.window.render()
        let requests = fixture.library.requestCount
        fixture.provider.albumCount = 5
        #expect(fixture.library.requestCount == requests && !fixture.window.needsFrame)
        #expect(fixture.clock.pendingTimerCount == 0)
        fixture.screens?.isIdle = true
        #expect(front == nil)
        front = nil
    }

    @Test func clockUpdatesOnceAMinuteAndReturnsToNowPlaying() async throws {
        let fixture = await ScreenFixture.openLibrary()
        let screens = try #require(fixture.screens)
        fixture.automation.clock.wallTime = { [clock = fixture.clock] in 1_800_000_030 + clock.now.seconds }
        screens.isIdle = true
        let first = fixture["clock.time"]?.text
        #expect(fixture["clock.track"]?.text == "Evening Ferry · Harbour Lights")
        for _ in 0..<2 { fixture.window.render() }
        fixture.player.status.position += 1
        await fixture.advance(29.9)
        #expect(!fixture.window.needsFrame)
        await fixture.advance(0.2)
        #expect(fixture["clock.time"]?.text != first && fixture["clock.time"]?.text?.last == "1")
        screens.isIdle = false
        await fixture.advance(10)
        #expect(fixture.isOnNowPlaying && fixture.clock.pendingTimerCount == 0)
    }

    @Test func visitorModeHidesSettingsAndTimesOutToTheFrontScreen() async {
        let fixture = await ScreenFixture.openLibrary(target: 20)
        #expect(!fixture.isVisible("settings"))
        await fixture.advance(59)
        await fixture.navigate("item.0")
        await fixture.advance(59)
        #expect(!fixture.isOnNowPlaying)
        await fixture.advance(20)
        #expect(fixture.isOnNowPlaying && fixture.isVisible("play"))
    }

    @Test func visitorModeClosesTheSettingsAndCanLimitTheLibrary() async {
        let fixture = await ScreenFixture.openLibrary()
        await fixture.navigate("settings")
        fixture.screens?.options.settings.uiVisitor = true
        fixture.screens?.options.settings.uiVisitorDirectory = "/music/Exhibit"
        await fixture.navigate("library")
        #expect(fixture["page.title"]?.text == "Exhibit" && fixture["search"] == nil)
        await fixture.navigate("back")
        #expect(fixture.isOnNowPlaying)
    }

    @Test(arguments: [nil, "/music/Exhibit"]) func onlyThePINOpensTheSettings(directory: String?) async {
        let fixture = ScreenFixture(panel: .sevenInch, minimumTarget: 20, covers: ManualCoverProvider())
        await fixture.showScreens { ($0.settings.uiVisitorPIN, $0.settings.uiVisitorDirectory) = ("2580", directory) }
        let button = directory == nil ? "settings" : "page.settings"
        func enter(_ keys: String) async {
            for key in keys { await fixture.navigate(key == "<" ? "pin.delete" : "pin.\(key)") }
        }
        var isOpen: Bool { fixture["settings.sound"] != nil }

        await fixture.navigate("library", button)
        await enter("2581")
        #expect(!isOpen && fixture["hud"]?.text == "Wrong PIN")
        await enter("259<80")
        #expect(isOpen)
        await fixture.navigate("back", button)
        #expect(!isOpen)

        for _ in 0..<5 { await enter("0000") }
        await fixture.navigate("back", button)
        await fixture.advance(59)
        await enter("2580")
        #expect(!isOpen)
        await fixture.advance(1)
        await enter("2580")
        #expect(isOpen)
    }

    /// Stricter than the rule for all screens: a row that a list cuts off counts only by the part that shows.
    @Test(arguments: Panel.allOrientations, [10.0, 20]) func touchTargetsAreLargeEnoughAndIDsAreUnique(
        panel: Panel, requestedTarget: Double
    ) async {
        let minTarget = min(requestedTarget, max(10, min(panel.millimetres.width, panel.millimetres.height) / 4.25))
        for preview in Preview.browsing {
            let fixture = ScreenFixture(panel: panel, minimumTarget: requestedTarget, covers: ManualCoverProvider())
            await preview.setUp(fixture)
            let views = fixture.window.describeViews()
            #expect(Set(views.map(\.id)).count == views.count, "\(preview.name)")
            #expect(!fixture.isOnNowPlaying, "\(preview.name)")
            let density = panel.pixelsPerMillimetre
            let small = views.filter { view in
                let side = view.hit.map { min(Double($0.width) / density.width, Double($0.height) / density.height) }
                return side ?? .infinity < min(minTarget, fixture.window.minimumTarget) - 1e-6
            }
            #expect(small.map(\.id) == [], "\(preview.name)")
        }
    }

    @Test func aPageWithAKeyboardNeedsNoFramesAtRest() async {
        let fixture = await ScreenFixture.openLibrary(on: KnownPanel.all[0].panel, albums: 3)
        await fixture.navigate("search")
        await fixture.advance(2)
        fixture.window.render()
        await fixture.advance(1)
        #expect(fixture.isVisible("keyboard") && !fixture.window.needsFrame)
    }

    @Test(arguments: 0..<20 as Range<UInt64>) func randomTouchesLeaveNoPressedViewOrTimer(seed: UInt64) async {
        var random = SeededRandom(seed: seed)
        let fixture = await ScreenFixture.openLibrary(
            on: Panel.allOrientations[Int(seed) % Panel.allOrientations.count], albums: 5000)
        fixture.library.delay = .milliseconds(seed % 3 * 40)
        if seed % 4 < 2 { await fixture.navigate(seed % 4 == 0 ? "search" : "mini") }
        if fixture.isOnNowPlaying { await fixture.navigate("queue") }
        for _ in 0..<150 {
            let finger = Int.random(in: 0..<2, using: &random)
            let point = fixture.randomPoint(&random)
            switch Int.random(in: 0..<24, using: &random) {
            case 0..<4: fixture.touch(.down, at: point, finger: finger)
            case 4..<9: fixture.touch(.move, at: point, finger: finger)
            case 9..<12: fixture.touch(.up, at: point, finger: finger)
            case 12..<16: await fixture.tap(at: point)
            case 16: fixture.window.cancelAllTouches()
            case 17: fixture.provider.albumCount = [0, 3, 5000].randomElement(using: &random) ?? 0
            case 18: fixture.player.send(.remove(0..<min(1, fixture.player.queue.count)))
            case 19: fixture.window.panel = fixture.window.panel.upright(at: .quarter)
            default: await fixture.advance([0.01, 0.05, 0.6].randomElement(using: &random) ?? 0)
            }
            if fixture.isOnNowPlaying, fixture["library"]?.hit != nil { await fixture.tap("library") }
        }

        for finger in 0..<2 { fixture.touch(.up, at: fixture.randomPoint(&random), finger: finger) }
        for _ in 0..<25 { await fixture.advance(1) }
        for _ in 0..<2 { fixture.window.render() }
        let views = fixture.window.root?.descendants ?? []
        #expect(fixture.pressedViewIDs.isEmpty && !views.contains { ($0 as? ScrollView)?.isMoving == true })
        for id in ["index.preview", "keyboard.preview", "lifted"] { #expect(!fixture.isVisible(id)) }
        #expect(!views.contains { ($0 as? Cell).map { $0.content == nil && $0.id != "lifted" } ?? false })
        // A form that lists settings has one timer, with which it polls the system.
        #expect(fixture.clock.pendingTimerCount == (views.contains { $0.id?.hasPrefix("settings.") == true } ? 1 : 0))
        #expect(!fixture.window.needsFrame)
    }
}
