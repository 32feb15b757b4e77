import ScreenTestSupport
import TactusCore
import TactusPreviews
import TactusUI
import Testing

extension ScreenFixture {
    fileprivate var focused: String? { self["focus"]?.text }

    /// Turns the knob until the view `id` has the focus.
    fileprivate func turn(to id: String, direction: Int = 1) async {
        for _ in 0..<80 where focused != id { await press(.turn(direction)) }
        #expect(focused == id)
    }

    /// Opens the library, and goes back from the first cover of Home to the Albums tab.
    fileprivate func openAlbums() async {
        await choose("library")
        await turn(to: "tab.albums", direction: -1)
        await press(.press)
    }

    fileprivate func choose(_ ids: String...) async {
        for id in ids {
            await turn(to: id)
            await press(.press)
        }
    }
}

@MainActor
@Suite struct FocusTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()

    init() async { await fixture.showScreens() }

    @Test func theFirstKeyOnlyShowsTheFocusWhichKeepsTheControlsUpUntilItGoes() async {
        await fixture.advance(4)
        await fixture.press(.press)
        #expect(fixture.focused == "play" && fixture.player.commands.isEmpty)
        await fixture.advance(14)
        #expect(fixture["controls"]?.alpha == 1)
        await fixture.advance(5)
        #expect(fixture.focused == nil && !fixture.isVisible("controls") && fixture.clock.pendingTimerCount == 0)
    }

    @Test(arguments: [Panel.sevenInch, KnownPanel.all[1].panel, KnownPanel.all[7].panel], [false, true])
    func everyControlOfEveryPageCanBeReached(panel: Panel, byKnob: Bool) async {
        for name in [
            "controls", "more", "audiobook", "home", "albums", "album", "menu", "queue", "pin", "settings", "volume",
        ] {
            let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
            await Preview.all.first { $0.name == name }?.setUp(fixture)
            await fixture.press(.press)
            // On Home, a shelf's title precedes the cover that has the first focus.
            if byKnob, name == "home" { await fixture.press(.turn(-1)) }
            let controls = fixture.window.describeViews().filter { $0.isControl && $0.hit != nil && $0.isVisible }
            // Keys open a menu by holding its cell.
            var missed = Set(controls.map { $0.id.replacing(".thumb", with: "").replacing("menu.", with: "") })
            // Each visit to a control leaves it in the next direction.
            var visits: [String?: Int] = [:]
            for _ in 0..<2000 where !missed.isEmpty {
                missed.remove(fixture.focused ?? "")
                visits[fixture.focused, default: 0] += 1
                let edge = [Rect.Edge.left, .top, .right, .bottom][visits[fixture.focused, default: 0] % 4]
                await fixture.press(byKnob ? .turn(1) : .arrow(edge))
            }
            #expect(missed.isEmpty, "\(name)")
        }
    }

    @Test func aKnobScrollsToAnAlbumRestoresTheFocusAndPlaysIt() async {
        await fixture.openAlbums()
        await fixture.choose("item.20")
        #expect(fixture["page.title"]?.text == "Slow Orbit" && fixture.focused == "item.0")
        await fixture.choose("back")
        #expect(fixture.focused == "item.20")
        await fixture.press(.press)
        await fixture.choose("item.9")
        #expect(fixture.isOnNowPlaying && fixture.player.status.track?.title == "Gulls at Noon")
    }

    @Test func theFirstFocusOnHomeIsTheFirstCover() async throws {
        try await fixture.library.apply(.favourite(.plays(fixture.provider.stations[0]), isOn: true))
        await fixture.choose("library")
        #expect(fixture.focused == "home.resume")
    }

    @Test func holdingOpensARowsMenuAndOtherwiseGoesBack() async {
        await fixture.choose("library")
        await fixture.turn(to: "home.resume")
        await fixture.press(.hold)
        #expect(fixture.focused == "sheet.play")
        await fixture.press(.hold)
        #expect(fixture["sheet"] == nil && fixture.focused == "home.resume")
        await fixture.press(.back)
        #expect(fixture.isOnNowPlaying && fixture.focused == "library")
    }

    @Test func aPressCapturesASliderUntilTheNextPress() async {
        await fixture.choose("volume")
        for input: FocusNavigator.Input in [.turn(1), .arrow(.top), .arrow(.right), .turn(-1), .press] {
            await fixture.press(input)
        }
        await fixture.choose("scrubber")
        await fixture.press(.arrow(.left))
        #expect(fixture.player.status.volume == 47 && fixture.seekPositions == [74])
    }

    @Test func aGripMovesItsEntryAndTheIndexJumpsByLetter() async {
        await fixture.choose("queue", "entry.2.grip")
        for _ in 0..<12 { await fixture.press(.turn(1)) }
        #expect(fixture.queuedTitles.last == "Evening Ferry" && fixture.focused == "entry.10.grip")
        fixture.provider.albumCount = 2800
        for _ in 0..<2 { await fixture.press(.back) }
        await fixture.openAlbums()
        await fixture.turn(to: "index", direction: -1)
        for input: FocusNavigator.Input in [.press, .turn(1), .turn(1)] { await fixture.press(input) }
        #expect(fixture.itemTitles.contains("Cinder Path 400"))
    }

    @Test func aKnobCanType() async {
        await fixture.choose("library")
        await fixture.turn(to: "search", direction: -1)
        await fixture.press(.press)
        await fixture.choose("key.m", "key.layout", "key.7")
        #expect(fixture["field"]?.text == "m7")
    }
}
