import TactusUI
import Testing

/// Next is at (400, 400), a scrubber at (300, 230), and (700, 50) is background.
@MainActor
@Suite struct AutoHideTests {
    let fixture = WindowFixture()
    let controls = Group().id("controls")
    let presses = Record<Void>()

    init() {
        let tap = TapGestureRecognizer()
        let scrubber = fixture.add(LabelScrubber(label: Label("0:00")), 100, 200, 400, 60)
        fixture.add(
            Button(action: { [presses] in presses.add(()) }, content: {}).id("next"), 370, 10, 60, 60, to: controls)
        controls.frame = Rect(x: 0, y: 360, width: 800, height: 80)
        fixture.root.gesture(tap).scene {
            scrubber
            controls.autoHides(after: .seconds(3), toggledBy: tap, heldBy: scrubber)
        }
    }

    private func expectFadeInThreeSeconds(sourceLocation: SourceLocation = #_sourceLocation) {
        fixture.wait(ms: 2999)
        #expect(fixture.alpha("next") == 1, sourceLocation: sourceLocation)
        fixture.wait(ms: 2)
        #expect(fixture.alpha("next") < 1, sourceLocation: sourceLocation)
        fixture.wait(ms: 298)
        #expect(fixture.alpha("next") > 0, sourceLocation: sourceLocation)
        fixture.wait(ms: 1)
        #expect(!fixture.isVisible("next") && fixture["next"]?.hit == nil, sourceLocation: sourceLocation)
    }

    @Test func untouchedControlsFadeAfterThreeSeconds() { expectFadeInThreeSeconds() }

    @Test func aTapTogglesAndHidingPausesTheTimer() {
        fixture.tap(700, 50)
        fixture.wait(ms: 300)
        #expect(!fixture.isVisible("controls") && fixture.clock.pendingTimerCount == 0)
        fixture.touch(.down, 700, 50)
        fixture.wait(ms: 400)
        #expect(!fixture.isVisible("controls"))
        fixture.touch(.up, 700, 50)
        expectFadeInThreeSeconds()
    }

    @Test func aSwipeIsNoTap() {
        fixture.touch(.down, 700, 50)
        fixture.touch(.up, 600, 50)
        expectFadeInThreeSeconds()
    }

    @Test(arguments: [(400.0, 400.0), (300, 230), (700, 50)]) func anyInteractionHoldsThemUp(x: Double, y: Double) {
        fixture.wait(ms: 2900)
        fixture.touch(.down, x, y)
        fixture.wait(ms: 60_000)
        fixture.touch(.up, x - 80, y)
        expectFadeInThreeSeconds()
    }

    @Test func interactionsAreCountedSoTwoFingersWork() {
        fixture.touch(.down, 400, 400)
        fixture.touch(.down, 405, 400, finger: 1)
        fixture.touch(.up, 400, 400)
        fixture.wait(ms: 60_000)
        fixture.tap(700, 50)
        fixture.touch(.up, 405, 400, finger: 1)
        expectFadeInThreeSeconds()
    }

    @Test(arguments: [true, false]) func aCancelOrAnUnplugEndsTheInteraction(unplug: Bool) {
        fixture.touch(.down, 400, 400)
        fixture.wait(ms: 10_000)
        if unplug { fixture.window.cancelAllTouches() } else { fixture.touch(.cancel, 0, 0) }
        expectFadeInThreeSeconds()
        #expect(presses.count == 0)
    }

    @Test func aTapWhereNextWasOnlyReveals() {
        fixture.wait(ms: 3300)
        fixture.tap(400, 400)
        #expect(presses.count == 0 && fixture.alpha("next") == 1)
        fixture.tap(400, 400)
        #expect(presses.count == 1 && fixture.alpha("next") == 1)
    }

    @Test(arguments: [(400.0, 400.0), (700, 50)]) func aTapDuringTheFadeBringsThemBack(x: Double, y: Double) {
        fixture.wait(ms: 3150)
        fixture.tap(x, y)
        expectFadeInThreeSeconds()
    }

    @Test func scrubbingFromRestLeavesThemHidden() {
        fixture.wait(ms: 3300)
        fixture.tap(300, 230)
        #expect(!fixture.isVisible("controls"))
    }

    @Test func theyCanBeKeptUp() {
        fixture.wait(ms: 3300)
        controls.timeoutHost?.keepsShown = true
        fixture.tap(700, 50)
        fixture.wait(ms: 60_000)
        #expect(fixture.alpha("controls") == 1)
        controls.timeoutHost?.keepsShown = false
        expectFadeInThreeSeconds()
    }

    @Test func aControllerPausesResumesAndObservesViewsAndRecognisers() {
        let (clock, fired) = (ManualClock(), Record<Void>())
        let controller = TimeoutController(timeout: .seconds(1), scheduler: clock) { fired.add(()) }
        let providers: [any TimeoutInteractionProviding] = [Label(), PanGestureRecognizer { _, _ in }]
        controller.observe(providers)
        controller.resume()
        controller.pause()
        clock.advance(by: .seconds(5))
        controller.resume()
        for provider in providers {
            provider.interactions.begin()
            clock.advance(by: .seconds(5))
            provider.interactions.end()
        }
        clock.advance(by: .milliseconds(999))
        #expect(fired.count == 0)
        clock.advance(by: .milliseconds(1))
        #expect(fired.count == 1)
    }
}
