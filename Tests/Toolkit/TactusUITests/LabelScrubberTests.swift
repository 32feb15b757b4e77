import TactusUI
import Testing

/// The scrubber spans x = 100 to 500 at y = 200 to 260, and its range is 100 to 300.
@MainActor
@Suite struct LabelScrubberTests {
    let fixture = WindowFixture()
    let scrubber = LabelScrubber(label: Label("1:24 / 4:10"), slider: Slider(value: 150, in: 100...300)).id("s")
    let commits = Record<Double>()
    var slider: Slider { scrubber.slider }

    init() {
        fixture.add(scrubber, 100, 200, 400, 60)
        slider.onCommit = commits.add
    }

    /// The slider stays for `ms`, then fades for 300 ms, and only then does the label return.
    private func expectFade(after ms: Int, sourceLocation: SourceLocation = #_sourceLocation) {
        fixture.wait(ms: ms - 1)
        #expect(fixture.alpha("s.slider") == 1, sourceLocation: sourceLocation)
        fixture.wait(ms: 2)
        #expect(fixture.alpha("s.slider") < 1, sourceLocation: sourceLocation)
        fixture.wait(ms: 298)
        #expect(fixture.alpha("s.slider") > 0 && !fixture.isVisible("s.label"), sourceLocation: sourceLocation)
        fixture.wait(ms: 1)
        #expect(!fixture.isVisible("s.slider") && fixture.alpha("s.label") == 1, sourceLocation: sourceLocation)
    }

    @Test func atRestOnlyTheLabelShowsAndItTakesNoTouches() {
        #expect(fixture.isVisible("s.label") && !fixture.isVisible("s.slider") && !fixture.isVisible("s.thumb"))
        #expect(fixture["s.label"]?.hit == nil && fixture["s"]?.hit != nil)
    }

    @Test func itTakesItsNaturalSizeFromTheLabelAndTheTrackSpansItsFrame() {
        #expect(scrubber.preferredSize() == scrubber.label.preferredSize() && scrubber.preferredSize().width > 50)
        #expect(
            fixture["s.slider"]?.frame == fixture["s"]?.frame && slider.track.frameInWindow == scrubber.frameInWindow)
    }

    @Test func hitTestingAnswersWithTheSliderAndChangesNothing() {
        #expect(fixture.window.hitTest(Point(x: 400, y: 230)) === slider)
        #expect(!scrubber.isShowingSlider && slider.value == 150)
    }

    @Test(arguments: [(400.0, 250.0), (100, 100), (95, 100), (505, 300), (205, 152.5)])
    func aLandingFingerSwapsInTheSliderAndSetsTheValue(x: Double, value: Double) {
        fixture.touch(.down, x, 205)
        #expect(fixture.alpha("s.slider") == 1 && !fixture.isVisible("s.label"))
        #expect(slider.value.isNear(value))
    }

    @Test func theThumbGlidesToTheFinger() {
        fixture.touch(.down, 400, 230)
        #expect(fixture.centerX("s.thumb") == 200)
        fixture.wait(ms: 50)
        #expect((220..<390).contains(fixture.centerX("s.thumb")))
        fixture.wait(ms: 100)
        #expect(fixture.centerX("s.thumb") == 400)
    }

    @Test func theSameTouchDragsByItsShareOfTheWidth() {
        fixture.touch(.down, 300, 230)
        fixture.touch(.move, 340, 230)
        #expect(slider.value.isNear(220) && commits.count == 0)
        fixture.touch(.move, 700, 230)
        #expect(slider.value == 300)
        fixture.touch(.move, 480, 230)
        #expect(slider.value.isNear(290))
    }

    @Test(arguments: [230.0, 20]) func theSliderStaysWhileTheFingerDoesAndUpdatesNeverMoveIt(y: Double) {
        fixture.touch(.down, 300, 230)
        fixture.touch(.move, 300, y)
        fixture.wait(ms: 60_000)
        slider.value = 111
        scrubber.reveal()
        fixture.wait(ms: 60_000)
        #expect(fixture.alpha("s.slider") == 1 && slider.value.isNear(200) && fixture.centerX("s.thumb") == 300)
    }

    @Test(arguments: [230.0, 460]) func liftingCommitsOnceAndTheFadeBeginsAfter700ms(y: Double) {
        fixture.touch(.down, 300, 230)
        fixture.touch(.up, 400, y)
        expectFade(after: 700)
        #expect(commits.count == 1 && commits.values[0].isNear(250))
    }

    @Test func aCancelledTouchCommitsNothingAndTheFadeBeginsAfter1200ms() {
        fixture.touch(.down, 300, 230)
        fixture.wait(ms: 5000)
        fixture.touch(.cancel, 300, 230)
        expectFade(after: 1200)
        #expect(commits.count == 0)
    }

    @Test func aRevealWithNoTouchFadesAfter1200ms() {
        scrubber.reveal()
        fixture.wait(ms: 1000)
        scrubber.reveal()
        expectFade(after: 1200)
    }

    @Test(arguments: [300, 850]) func aNewTouchCancelsTheWaitOrTheFade(after ms: Int) {
        fixture.tap(300, 230)
        fixture.wait(ms: ms)
        fixture.touch(.down, 450, 230)
        #expect(fixture.alpha("s.slider") == 1 && slider.value.isNear(275))
        fixture.wait(ms: 5000)
        #expect(fixture.alpha("s.slider") == 1 && !fixture.isVisible("s.label"))
    }

    @Test(arguments: [300, 850]) func aNewTouchOnTheThumbsAreaGrabsWithoutAJump(after ms: Int) {
        fixture.tap(300, 230)
        fixture.wait(ms: ms)
        fixture.touch(.down, 322, 250)
        #expect(slider.value.isNear(200))
        fixture.touch(.move, 324, 250)
        #expect(slider.value.isNear(201))
    }

    @Test func aSecondFingerIsIgnored() {
        fixture.touch(.down, 300, 230)
        fixture.tap(450, 230, finger: 1)
        fixture.wait(ms: 5000)
        #expect(slider.value.isNear(200) && commits.count == 0 && fixture.alpha("s.slider") == 1)
    }

    @Test func disabledItStaysALabel() {
        fixture.touch(.down, 300, 230)
        scrubber.isEnabled = false
        fixture.touch(.up, 300, 230)
        fixture.touch(.down, 400, 230)
        scrubber.reveal()
        #expect(
            fixture.isVisible("s.label") && !fixture.isVisible("s.slider") && fixture["s"]?.hit == nil
                && commits.count == 0)
    }

    @Test func itsTimesCanBeSet() {
        scrubber.delayAfterRelease = .seconds(2)
        fixture.tap(300, 230)
        expectFade(after: 2000)
    }
}
