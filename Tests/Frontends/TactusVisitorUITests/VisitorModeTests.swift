import ScreenTestSupport
import TactusAccess
import TactusConfig
import TactusCore
import TactusPreviews
import Testing

@MainActor @Suite struct VisitorModeTests {
    private func makeFixture(on panel: Panel = .sevenInch, _ settings: [String: String] = [:]) async throws
        -> ScreenFixture
    {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        for (name, value) in ["ui.visitor": "on", "ui.visitor_pin": "1234", "ui.hint": "on"].merging(
            settings, uniquingKeysWith: { $1 })
        {
            try fixture.settings.settings.set(.named(name), to: value, from: .commandLine)
        }
        await fixture.showScreens { $0.settings = fixture.settings.settings }
        await fixture.waitForLists()
        return fixture
    }

    private func listControls(of fixture: ScreenFixture) -> Set<String> {
        Set(fixture.window.describeViews().filter { $0.isVisible && $0.isControl && $0.hit != nil }.map(\.id))
    }

    @Test(arguments: Panel.allOrientations, [false, true]) func allPermittedControlsAreVisible(
        panel: Panel, isBook: Bool
    )
        async
        throws
    {
        let fixture = try await makeFixture(on: panel)
        if isBook { fixture.playBook() }
        let expected = [
            "previous", "play", "next", "volume.thumb", "mute", "sleep", "library", "queue", "about", "scrubber",
        ]
        #expect(
            Set(expected + (isBook ? ["back30", "forward30"] : [])).subtracting(listControls(of: fixture)) == [],
            "\(panel)")
        #expect(!fixture.isVisible("more") && fixture.isVisible("title"), "\(panel)")
        let isRoomy =
            min(panel.millimetres.width, panel.millimetres.height) >= 86
            && max(panel.millimetres.width, panel.millimetres.height) >= 150
        #expect(fixture.window.minimumTarget >= (isRoomy ? 20 : 10), "\(panel)")
        fixture.checkTouchTargets(target: fixture.window.minimumTarget, named: isBook ? "a book" : "music")
    }

    @Test(arguments: [
        ("none", ["settings"]), ("pause", ["play", "settings"]),
        ("skip, browse", ["previous", "next", "library", "about"]),
        ("volume, seek", ["volume.thumb", "scrubber", "settings"]),
        ("mute, sleep, repeat", ["mute", "sleep", "queue", "settings"]),
    ])
    func forbiddenControlsAreHidden(permissions: String, expected: [String]) async throws {
        let fixture = try await makeFixture(["ui.visitor_may": permissions])
        #expect(listControls(of: fixture).subtracting(["format"]) == Set(expected))
    }

    @Test func forbiddenPageActionsAreHidden() async throws {
        let fixture = try await makeFixture(["ui.visitor_may": "browse, repeat"])
        await fixture.navigate("queue")
        #expect(listControls(of: fixture) == ["back", "page.repeat", "mini", "mini.queue"])
        await fixture.navigate("back", "library", "tab.albums")
        #expect(!fixture.isVisible("search"))
        await fixture.navigate("item.0")
        #expect(listControls(of: fixture).filter { $0.hasPrefix("page.") } == Set(["page.play", "page.more"]))
        await fixture.navigate("page.more")
        #expect(listControls(of: fixture) == ["sheet.close", "sheet.artist"])
    }

    @Test func visitorSeeksOnlyByDraggingAndTheHintStaysEnabled() async throws {
        let fixture = try await makeFixture()
        var wasSwitchedOff = false
        fixture.screens?.hintDismissals.observe(fixture) { _ in wasSwitchedOff = true }
        await fixture.tap(at: fixture.point(in: "scrubber", across: 0.9))
        await fixture.advance(5)
        #expect(fixture.seekPositions == [])
        await fixture.swipe(from: fixture.point(in: "scrubber"), by: fixture.millimetres(right: 10))
        await fixture.advance(10)
        fixture.player.send(.next)
        await fixture.advance(1)
        #expect(fixture.seekPositions.count == 1 && !wasSwitchedOff && fixture.isVisible("hint"))
    }

    @Test(arguments: ["pages", "wall", "exhibit"]) func cornerPressOpensThePINPageIfTheButtonIsHidden(layout: String)
        async throws
    {
        let fixture = try await makeFixture([
            "ui.visitor_hides_settings": "on", "ui.visitor_layout": layout, "ui.visitor_folder": "/music",
        ])
        #expect(!fixture.isVisible("settings"))
        for (corner, seconds, opens) in [
            (Point(x: 10, y: 10), 6.0, false), (Point(x: 795, y: 5), 4, false), (Point(x: 795, y: 5), 5.1, true),
        ] {
            fixture.touch(.down, at: corner)
            await fixture.advance(seconds)
            fixture.touch(.cancel, at: corner)
            #expect((fixture["pin.1"] != nil) == opens)
        }
    }

    @Test(arguments: [(0.0, 4.0, true), (6, 0.1, true), (-7, 2, true), (-15, 0.3, false)])
    func aSlowOrSlidingPressOnTheWallIsATap(slide: Double, seconds: Double, plays: Bool) async throws {
        let fixture = try await makeFixture(["ui.visitor_layout": "wall"])
        let start = fixture.point(in: "item.1")
        let step = fixture.millimetres(down: slide)
        await fixture.dragSlowly(from: start, by: step)
        await fixture.advance(seconds)
        fixture.touch(.up, at: start + step)
        await fixture.waitForLists()
        #expect((fixture.player.status.track?.album == "Amber Hours") == plays)
    }

    @Test func coverWallHasNoText() async throws {
        #expect(try await ScreenFixture.showPreview("wall").window.describeTexts().map(\.text) == [])
    }

    @Test func exhibitResetsToTheUILanguage() async throws {
        let fixture = try await ScreenFixture.showPreview("exhibit")
        await fixture.navigate("language.2", "item.3")
        #expect(fixture.player.status.track?.path == "/music/Harbour/fr/The Ice House.flac")
        await fixture.advance(100)
        #expect(fixture.isVisible("caption") && fixture.screens?.keepsDisplayOn == true)
        await fixture.navigate("play")
        await fixture.advance(61)
        #expect(fixture["language.1"]?.value == 1 && fixture.screens?.keepsDisplayOn == false)
    }

    @Test(arguments: ["back", "mute"]) func abandonedRecordingStopsWithoutThePausePermission(by control: String)
        async throws
    {
        let fixture = try await ScreenFixture.showPreview("exhibit")
        fixture.screens?.options.settings.uiVisitorMay = [.browse, .mute]
        await fixture.waitForLists()
        await fixture.navigate("item.0", control)
        await fixture.advance(control == "back" ? 1 : 61)
        #expect(fixture.player.status.state == .stopped && fixture.isVisible("item.0"))
    }

    @Test(arguments: ["wall", "exhibit"]) func emptyScreenShowsTheWarning(layout: String) async throws {
        let fixture = try await makeFixture(["ui.visitor_layout": layout, "ui.visitor_folder": "none"])
        fixture.screens?.options.warning = "The drive is gone"
        #expect(fixture["message.text"]?.text == "The drive is gone")
    }

    @Test(arguments: Panel.allOrientations) func attractScreenLightsNoPixelPermanently(panel: Panel) async throws {
        let fixture = try await ScreenFixture.showPreview("attract", on: panel)
        var common = PixelRect(size: panel.pixels)
        for _ in 0..<8 {
            await fixture.advance(8)
            let words = try #require(fixture["attract.title"]?.frame).union(
                try #require(fixture["attract.invitation"]?.frame))
            #expect(words.intersection(PixelRect(size: panel.pixels)) == words)
            common = common.intersection(words)
        }
        #expect(common.isEmpty)
    }

    @Test func ownerEntersThePINOnceForSeveralChanges() async throws {
        let fixture = try await makeFixture()
        func applySettings() { fixture.screens?.options.settings = fixture.settings.settings }
        await fixture.navigate(
            "library", "settings", "pin.1", "pin.2", "pin.3", "pin.4", "settings.visitors", "settings.visitors_screen",
            "sheet.wall")
        applySettings()
        await fixture.navigate("settings.allowed_at_the_box", "right.skip", "right.mute")
        applySettings()
        #expect(
            fixture.settings.settings.uiVisitorMay
                == Set(Permission.grantable).subtracting([
                    .skip, .mute, .useStationDirectory, .usePodcasts, .useServers,
                ]))
        await fixture.navigate("back", "back", "back")
        #expect(fixture.isVisible("wall"))
    }

    @Test func unknownTimeNoticeOpensTheDateTimePage() async throws {
        let fixture = ScreenFixture(panel: try #require(KnownPanel.all.first { $0.id == "spi-3.5" }).panel)
        await fixture.showScreens()
        fixture.makeTimeUnknown()
        await fixture.advance(0)
        await fixture.tap(at: fixture.point(in: "note", across: 0.1))
        await fixture.waitForLists()
        await fixture.navigate("time")
        await fixture.turnWheel("time.hour", by: 1)
        await fixture.turnWheel("time.minute", by: 2)
        await fixture.navigate("sheet.confirm", "day", "sheet.31", "month", "sheet.2", "year", "sheet.2028")
        #expect(fixture.automation.schedule.isAwaitingTime)
        await fixture.navigate("save")
        let now = try #require(fixture.automation.clock.now)
        #expect(now.date == "2028-02-28" && now.time.description == "13:02" && fixture["save"] == nil)
    }

    @Test func autoplaySourceIsSetByTouch() async {
        let fixture = await ScreenFixture.openSettings("visitors", "programme")
        await fixture.navigate("settings.start_with", "stations", "item.1")
        #expect(fixture.settings.settings.playerStartWith == "http://radio.example/1")
    }
}
