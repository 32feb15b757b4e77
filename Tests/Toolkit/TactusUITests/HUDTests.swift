import TactusUI
import Testing

/// The panel is 200 by 200, so it spans x = 300 to 500 and y = 140 to 340.
@MainActor
@Suite struct HUDTests {
    let fixture = WindowFixture()
    let hud: HUD

    init() { hud = HUD(in: fixture.window) }

    private func show(_ text: String = "") { hud.show(Label(text).size(width: 200, height: 200)) }
    private var scale: Double { Double(fixture["hud"]?.frame.width ?? 0) / 200 }

    @Test func itEntersEasingOutAndLeavesEasingIn() {
        #expect(fixture["hud"] == nil)
        show()
        #expect(fixture.alpha("hud") == 0 && scale == 0.8)
        fixture.wait(ms: 100)
        #expect(fixture.alpha("hud").isNear(0.75) && scale == 0.95)
        fixture.wait(ms: 99)
        #expect(fixture.alpha("hud") < 1)
        fixture.wait(ms: 1)
        #expect(
            fixture.alpha("hud") == 1 && fixture["hud"]?.frame == PixelRect(x: 300, y: 140, width: 200, height: 200))
        fixture.wait(ms: 799)
        #expect(fixture.alpha("hud") == 1)
        fixture.wait(ms: 2)
        #expect(fixture.alpha("hud") < 1)
        fixture.wait(ms: 99)
        #expect(fixture.alpha("hud").isNear(0.75) && scale == 0.95)
        fixture.wait(ms: 99)
        #expect(fixture.alpha("hud") > 0 && scale == 0.8)
        fixture.wait(ms: 1)
        #expect(fixture["hud"] == nil && !hud.isPresented)
    }

    @Test func showingAgainUpdatesAndRestartsWithNoSecondEntrance() {
        show("one")
        fixture.wait(ms: 100)
        show("two")
        fixture.wait(ms: 100)
        #expect(fixture.alpha("hud") == 1)
        fixture.wait(ms: 700)
        show("three")
        #expect(fixture.window.describeViews().map(\.text) == ["three"] && fixture.alpha("hud") == 1)
        fixture.wait(ms: 999)
        #expect(fixture.alpha("hud") == 1)
        fixture.wait(ms: 201)
        #expect(fixture["hud"] == nil)
    }

    @Test func shownWhileLeavingItTurnsRound() {
        show()
        fixture.wait(ms: 1100)
        show()
        #expect(fixture.alpha("hud").isNear(0.75))
        fixture.wait(ms: 50)
        #expect(fixture.alpha("hud") > 0.75)
        fixture.wait(ms: 900)
        #expect(fixture.alpha("hud") == 1)
    }

    @Test func touchesPassThroughAndADragGoesOn() {
        let slider = fixture.add(Slider(value: 0.5), 200, 230, 400, 20)
        fixture.touch(.down, 400, 240)
        hud.show(Button {}.size(width: 200, height: 200))
        fixture.wait(ms: 300)
        fixture.touch(.up, 440, 240)
        #expect(slider.value.isNear(0.6))
        #expect(fixture.window.hitTest(Point(x: 440, y: 240)) === slider && fixture["hud"]?.hit == nil)
    }

    @Test(arguments: [0xFFFFFF, 0x000000, 0xFFFF00, 0x00FFFF] as [UInt32])
    func whiteIsLegibleOnItAndNothingOutsideIsDimmed(behind: UInt32) {
        let color = Color(hex: behind)
        fixture.root.background(color)
        show()
        fixture.wait(ms: 200)
        let picture = fixture.window.snapshot()
        #expect(Color.white.contrast(over: picture[400, 240]) >= 4.5 && picture[400, 240].contrast(over: color) > 1.2)
        #expect([picture[299, 240], picture[500, 240], picture[400, 139], picture[0, 0]].allSatisfy { $0 == color })
        // A radius of 14 cuts the diagonal 4.1 points in.
        #expect(picture[302, 142] == color && picture[305, 145] != color)
    }

    @Test func itBlursWhatIsBehindAndFollowsItsChanges() {
        let left = fixture.add(View().background(Color(hex: 0x505050)), 0, 0, 400, 480)
        show()
        fixture.wait(ms: 200)
        let picture = fixture.window.snapshot()
        let reds = stride(from: 368, through: 432, by: 16).map { picture[$0, 240].red }
        #expect(zip(reds, reds.dropFirst()).allSatisfy { (0.004..<0.12).contains($0 - $1) })
        left.background(Color(hex: 0x0000FF))
        #expect(fixture.window.snapshot()[330, 240].blue > 0.6)
    }

    @Test func itStaysAboveLaterOverlaysAndANewRoot() {
        show()
        fixture.window.root = View().id("root")
        fixture.window.addOverlay(View().id("overlay"))
        #expect(fixture.window.describeViews().map(\.id) == ["root", "overlay", "hud"])
    }
}
