import TactusUI
import Testing

/// The track spans x = 100 to 500, and a thumb of 2 by 20 stands at (300, 210).
@MainActor
@Suite struct SliderTests {
    let fixture = WindowFixture()
    let slider = Slider(value: 0.5, thumb: View().background(.white).size(width: 2, height: 20)).id("v")
    let changes = Record<Double>()

    init() {
        let parent = fixture.add(Group(), 100, 200, 400, 20)
        fixture.add(slider, 0, 0, 400, 20, to: parent)
        slider.onChange = changes.add
    }

    private func grabs(_ x: Double, _ y: Double) -> Bool {
        fixture.touch(.down, x, y)
        defer { fixture.touch(.cancel, x, y) }
        return slider.isTracking
    }

    @Test func aThinThumbGetsTenMillimetresBothWays() {
        #expect(fixture["v.thumb"]?.frame == PixelRect(x: 299, y: 200, width: 2, height: 20))
        #expect(fixture["v.thumb"]?.hit == PixelRect(x: 275, y: 185, width: 50, height: 50))
        #expect(fixture["v"]?.hit == nil)
    }

    @Test func theFourInsetsAreIndependentAndOverhangSliderAndParent() {
        slider.thumbInsets = Insets(top: 1, left: 2, bottom: 8, right: 4)
        #expect(fixture["v.thumb"]?.hit == PixelRect(x: 289, y: 195, width: 32, height: 65))
        #expect(grabs(289, 195) && grabs(320.5, 259.5))
        #expect(!grabs(288.5, 210) && !grabs(321, 210) && !grabs(300, 194.5) && !grabs(300, 260))
    }

    @Test func aTouchElsewhereOnTheTrackIsNotTheSliders() {
        let taps = Record<Touch>()
        fixture.root.gesture(TapGestureRecognizer(action: taps.add))
        fixture.tap(480, 210)
        fixture.touch(.down, 480, 210)
        fixture.touch(.move, 300, 210)
        fixture.touch(.up, 400, 210)
        #expect(slider.value == 0.5 && changes.count == 0 && taps.count == 1)
    }

    @Test func grabbingOffCentreMakesNoJumpAndTheValueFollowsTheFinger() {
        fixture.touch(.down, 320, 230)
        #expect(slider.value == 0.5 && changes.count == 0)
        fixture.touch(.move, 324, 230)
        #expect(changes.count == 1 && changes.values[0].isNear(0.51) && fixture.centerX("v.thumb") == 304)
    }

    @Test(arguments: [280.0, 320]) func bothEndsAreReachableEvenAtTheEdgeOfTheScreen(grab: Double) {
        slider.superview?.frame.x = 5
        slider.frame.width = 790
        slider.value = 295.0 / 790
        fixture.touch(.down, grab, 210)
        fixture.touch(.move, 799, 210)
        #expect(slider.value.isNear(1))
        fixture.touch(.move, 0, 210)
        #expect(slider.value.isNear(0))
    }

    @Test func theAreaOfAThumbAtTheEdgeStaysOnTheScreen() {
        slider.superview?.frame = Rect(x: 5, y: 0, width: 400, height: 20)
        slider.value = 0
        #expect(fixture["v.thumb"]?.hit == PixelRect(x: 0, y: 0, width: 50, height: 50))
    }

    @Test(arguments: [true, false]) func whereAreasOverlapTheNearerControlWins(buttonInFront: Bool) {
        let button = fixture.add(Button {}, 331, 205, 10, 10)
        if !buttonInFront { fixture.root.addSubview(button, at: 0) }
        #expect(fixture.window.hitTest(Point(x: 315, y: 210)) === slider)
        #expect(fixture.window.hitTest(Point(x: 317, y: 210)) === button)
    }

    @Test func badValuesAndAnEmptyRangeAreSafe() {
        slider.value = .nan
        #expect(slider.value == 0)
        slider.value = .infinity
        #expect(slider.value == 1)
        slider.range = 5...5
        #expect(fixture["v"]?.value == 0 && fixture.centerX("v.thumb") == 100)
    }

    @Test func theOverlayIsDashedFollowsTheThumbAndTakesNoTouches() {
        let red = Color(hex: 0xFF0000)
        func dashes(from x: Int, y: Int) -> [Bool] {
            let picture = fixture.window.snapshot()
            return (x..<x + 8).map { picture[$0, y] == red }
        }
        let pattern = [true, true, false, false, true, true, false, false]
        fixture.window.hitAreaColor = red
        #expect(!dashes(from: 275, y: 185).contains(true))
        fixture.window.showsHitAreas = true
        #expect(dashes(from: 275, y: 185) == pattern && dashes(from: 275, y: 234) == pattern)
        #expect(!dashes(from: 277, y: 186).contains(true) && !dashes(from: 275, y: 184).contains(true))

        fixture.touch(.down, 275, 185)
        fixture.touch(.move, 375, 185)
        #expect(dashes(from: 375, y: 185) == pattern && !dashes(from: 275, y: 185).contains(true))
    }
}
