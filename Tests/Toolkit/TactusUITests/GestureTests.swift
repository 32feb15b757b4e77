import TactusUI
import Testing

/// A clipping list spans y = 100 to 300, and holds a row at y = 150 to 210.
@MainActor
@Suite struct GestureTests {
    let fixture = WindowFixture()
    let list = Group()
    let row = Button {}.id("row")
    let events = Record<String>()
    let pan: PanGestureRecognizer

    init() {
        pan = PanGestureRecognizer(axis: .vertical) { [events] phase, _ in if phase != .moved { events.add("\(phase)") }
        }
        list.clipsToBounds = true
        fixture.add(list.gesture(pan), 0, 100, 400, 200)
        fixture.add(row, 0, 50, 400, 60, to: list)
        row.action = { [events] in events.add("tap") }
        row.gesture(LongPressGestureRecognizer { [events] _ in events.add("long") })
    }

    @Test func aJitteringTapPressesAndFiresOnLifting() {
        let resting = fixture.window.snapshot()[200, 180]
        fixture.touch(.down, 200, 180)
        fixture.touch(.move, 206, 188)
        #expect(row.isPressed && fixture.window.snapshot()[200, 180] != resting && events.count == 0)
        fixture.touch(.up, 206, 188)
        fixture.wait(ms: 1000)
        #expect(events.values == ["tap"] && fixture.window.snapshot()[200, 180] == resting)
    }

    @Test func slidingOffAButtonFiresNothingAndSlidingBackDoes() {
        fixture.touch(.down, 380, 180)
        fixture.touch(.up, 500, 180)
        #expect(events.count == 0)
        fixture.touch(.down, 380, 180)
        fixture.touch(.move, 500, 180)
        #expect(!row.isPressed)
        fixture.touch(.up, 380, 180)
        #expect(events.values == ["tap"])
    }

    @Test func aLongPressFiresAtHalfASecondInPlaceOfTheTap() {
        fixture.touch(.down, 200, 180)
        fixture.wait(ms: 499)
        #expect(events.count == 0)
        fixture.wait(ms: 1)
        #expect(events.values == ["long"] && !row.isPressed)
        fixture.touch(.up, 200, 180)
        #expect(events.values == ["long"])
    }

    @Test func aPanStealsTheTouchAndOutlivesTheRow() {
        fixture.touch(.down, 200, 160)
        fixture.wait(ms: 20)
        fixture.touch(.move, 200, 180)
        #expect(!row.isPressed && pan.translation.y.isNear(7.5) && pan.velocity.y.isNear(1000))
        row.removeFromSuperview()
        fixture.wait(ms: 1000)
        fixture.touch(.move, 200, 400)
        #expect(pan.translation.y.isNear(227.5))
        fixture.touch(.up, 200, 400)
        #expect(events.values == ["began", "ended"])
    }

    @Test func aFingerThatPausesBeforeLiftingHasNoVelocity() {
        let speeds = Record<Double>()
        fixture.root.gesture(PanGestureRecognizer { if $0 == .ended { speeds.add($1.velocity.length) } })
        fixture.touch(.down, 600, 100)
        fixture.wait(ms: 20)
        fixture.touch(.move, 600, 200)
        fixture.wait(ms: 300)
        fixture.touch(.up, 600, 200)
        #expect(speeds.values == [0])
    }

    @Test func aPanCanCatchATouchBeforeTheRowSeesIt() {
        pan.beginsImmediately = { true }
        fixture.touch(.down, 200, 180)
        #expect(!row.isPressed)
        fixture.touch(.cancel, 200, 180)
        #expect(events.values == ["began", "cancelled"])
    }

    @Test func aSliderInAListKeepsItsTouch() {
        let slider = fixture.add(Slider(value: 0.5), 100, 150, 200, 20, to: list)
        fixture.touch(.down, 200, 260)
        fixture.touch(.up, 220, 120)
        #expect(slider.value.isNear(0.6) && events.count == 0)
    }

    @Test func clippingCutsDrawingAndTouchAreas() {
        row.background(.white).offset.y = -80
        #expect(fixture["row"]?.hit == PixelRect(x: 0, y: 100, width: 400, height: 30))
        #expect(fixture.window.hitTest(Point(x: 200, y: 90)) == nil && fixture.window.snapshot()[200, 99] == .black)
        row.offset.y = -200
        #expect(!fixture.isVisible("row") && fixture["row"]?.hit == nil)
    }

    @Test func aViewWithARecogniserShieldsControlsBehindIt() {
        let cover = fixture.add(View().gesture(TapGestureRecognizer()), 0, 0, 800, 480)
        #expect(fixture.window.hitTest(Point(x: 200, y: 180)) === cover)
    }

    @Test(arguments: ["hide", "remove", "new panel", "lost lift", "nan"]) func aVoidTouchFiresNothing(cause: String) {
        fixture.touch(.down, 200, 180)
        switch cause {
        case "hide": list.isHidden = true
        case "remove": list.removeFromSuperview()
        case "new panel": fixture.window.panel.millimetres.width = 150
        case "lost lift": fixture.touch(.down, 700, 400)
        default: fixture.touch(.move, .nan, 0)
        }
        #expect(!row.isPressed && row.interactions.count == 0)
        fixture.wait(ms: 1000)
        fixture.touch(.up, 200, 180)
        #expect(events.count == 0)
    }
}
