import ScreenTestSupport
import TactusCore
import TactusMedia
import TactusPreviews
import TactusUI
import Testing

/// The track lasts 250 s and has reached 84 s.
@MainActor
@Suite struct SeekingTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()
    var player: PreviewPlayer { fixture.player }
    var thumb: Double { (fixture["scrubber"]?.value ?? .nan) * (player.status.duration ?? 0) }

    init() async { await fixture.showNowPlaying() }

    private func scrubberPoint(_ seconds: Double) -> Point { fixture.point(in: "scrubber", across: seconds / 250) }

    @Test func atRestItShowsTheTimeOverAHairlineOfProgress() throws {
        #expect(fixture["scrubber.label"]?.text == "1:24 / 4:10")
        let picture = fixture.window.snapshot()
        let frame = try #require(fixture["scrubber"]).frame
        func brightRows(at seconds: Double) -> Int {
            (frame.maxY - 15..<frame.maxY).count { picture[Int(scrubberPoint(seconds).x), $0].luminance > 0.5 }
        }
        #expect((1...3).contains(brightRows(at: 80)) && brightRows(at: 88) == 0)
    }

    @Test func fromRestSeekingIsOneGesture() async {
        await fixture.advance(4)
        fixture.touch(.down, at: scrubberPoint(100))
        fixture.touch(.up, at: scrubberPoint(125))
        #expect(fixture.seekPositions.map { $0.rounded() } == [125] && !fixture.isVisible("controls"))
    }

    @Test func controlsThatAreShowingStayWhileItIsUsed() async {
        fixture.touch(.down, at: scrubberPoint(100))
        await fixture.advance(30)
        fixture.touch(.up, at: scrubberPoint(100))
        await fixture.advance(2.999)
        #expect(fixture["controls"]?.alpha == 1)
        await fixture.advance(0.301)
        #expect(!fixture.isVisible("controls"))
    }

    @Test func aBubbleAboveTheFingerShowsTheTarget() throws {
        for touchPoint in [scrubberPoint(170.5), scrubberPoint(170.5) + fixture.millimetres(down: -10)] {
            fixture.touch(fixture.isVisible("scrubber.bubble") ? .move : .down, at: touchPoint)
            let bubble = try #require(fixture["scrubber.bubble"])
            #expect(bubble.isVisible && bubble.text == "2:50")
            #expect(abs(Rect(bubble.frame).center.x - touchPoint.x) <= 1)
            #expect(Double(bubble.frame.maxY) < (touchPoint + fixture.millimetres(down: -5)).y)
        }
        fixture.touch(.up, at: scrubberPoint(170))
        #expect(!fixture.isVisible("scrubber.bubble"))
    }

    @Test(
        arguments: [
            (-14.9, 1, ""), (14.9, 1, ""), (-15.1, 0.5, "½ speed"), (15.1, 0.5, "½ speed"), (-26, 0.25, "¼ speed"),
            (-36, 0.1, "Fine"),
        ] as [(Double, Double, String)])
    func movingAwayFromTheTrackSlowsItAndTheBubbleSaysSo(down: Double, rate: Double, name: String) {
        let away = fixture.millimetres(down: down)
        fixture.touch(.down, at: scrubberPoint(100))
        fixture.touch(.move, at: scrubberPoint(100) + away)
        fixture.touch(.move, at: scrubberPoint(140) + away)
        let expected = 100 + 40 * rate
        #expect(abs(thumb - expected) < 0.01)
        #expect(fixture["scrubber.bubble"]?.text?.split(separator: " · ").dropFirst().joined() == name)
    }

    @Test(arguments: Panel.allOrientations) func everyPanelCanPickOneSecondOfATenHourBook(panel: Panel) async {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        fixture.player.play(Track(path: "/book.m4b", duration: 36_000))
        await fixture.showNowPlaying()
        let start = fixture.point(in: "scrubber")
        let isLow = start.y > Double(panel.pixels.height) / 2
        let edge =
            Point(x: start.x, y: isLow ? 0 : Double(panel.pixels.height)) + fixture.millimetres(down: isLow ? 3 : -3)
        fixture.touch(.down, at: start)
        fixture.touch(.move, at: edge)
        fixture.touch(.move, at: edge + fixture.millimetres(right: 3))
        fixture.touch(.up, at: edge + fixture.millimetres(right: 1))
        #expect(fixture.seekPositions.map { abs($0 - 18_001) < 0.01 } == [true])
    }

    @Test func staleStatusNeverMovesTheThumbAndOneReleaseSendsOneSeek() async {
        player.defersCommands = true
        fixture.touch(.down, at: scrubberPoint(200))
        player.status.position = 85
        #expect(abs(thumb - 200) < 0.01 && player.commands.isEmpty)
        fixture.touch(.up, at: scrubberPoint(200.5))
        player.status.position = 86
        await fixture.advance(2)
        #expect(abs(thumb - 200.5) < 0.01 && fixture["scrubber.label"]?.text == "3:20 / 4:10")
        player.runDeferredCommands()
        await runPendingTasks()
        player.status.position = 202
        #expect(abs(thumb - 202) < 0.01 && player.commands.count == 1 && fixture.isVisible("scrubber.label"))
    }

    @Test func aTouchSeekFadesAfter700msAndARemoteSeekAfter1200ms() async {
        await fixture.tap(at: scrubberPoint(150))
        await fixture.advance(1)
        #expect(fixture.isVisible("scrubber.label"))
        player.send(.seek(.seconds(10)))
        await fixture.advance(1.199)
        #expect(fixture["scrubber.slider"]?.alpha == 1 && abs(thumb - 10) < 0.01)
        await fixture.advance(0.301)
        #expect(fixture.isVisible("scrubber.label"))
    }

    @Test func aCancelledTouchRestoresTheThumb() {
        fixture.touch(.down, at: scrubberPoint(200))
        fixture.touch(.cancel, at: .zero)
        #expect(abs(thumb - 84) < 0.01 && player.commands.isEmpty && !fixture.isVisible("scrubber.bubble"))
    }

    @Test func aTrackChangeCancelsADragButAQueueEditDoesNot() {
        fixture.touch(.down, at: scrubberPoint(200))
        var edited = player.status
        edited.queueIndex = 1
        edited.queueVersion = 1
        player.status = edited
        #expect(fixture.isVisible("scrubber.bubble"))
        player.send(.playEntry(index: 5))
        fixture.touch(.up, at: scrubberPoint(210))
        #expect(fixture.seekPositions.isEmpty && thumb == 0 && !fixture.isVisible("scrubber.bubble"))
    }

    @Test(arguments: [(93.9, false), (94.1, true), (74.1, false), (73.9, true)])
    func aJumpOfOverTenSecondsOffersUndo(to seconds: Double, offered: Bool) {
        fixture.touch(.down, at: scrubberPoint(150))
        fixture.touch(.up, at: scrubberPoint(seconds))
        #expect(fixture.seekPositions.count == 1 && fixture.isVisible("undo") == offered)
    }

    @Test func undoLastsEightSecondsEvenOnceTheControlsHaveGone() async {
        await fixture.tap(at: scrubberPoint(200))
        await fixture.advance(7.999)
        #expect(
            fixture["undo"]?.text == "Back to 1:24" && fixture["undo"]?.hit != nil && !fixture.isVisible("controls"))
        await fixture.advance(0.001)
        #expect(!fixture.isVisible("undo"))
    }

    @Test func undoGoesBackOnceAndEndsWithTheTrack() async {
        await fixture.tap(at: scrubberPoint(200))
        await fixture.tap("undo")
        #expect(player.status.position == 84 && !fixture.isVisible("undo"))
        await fixture.tap(at: scrubberPoint(200))
        player.send(.next)
        #expect(!fixture.isVisible("undo"))
    }

    @Test(arguments: [nil, 0, .nan, .infinity] as [Double?]) func withNoDurationTheLabelStaysALabel(duration: Double?) {
        var station = Track(streamURL: "http://radio.example/live")
        station.duration = duration
        player.play(station)
        fixture.touch(.down, at: scrubberPoint(100))
        #expect(fixture.isVisible("scrubber.label") && fixture["scrubber.label"]?.text == "1:24")
        fixture.touch(.up, at: scrubberPoint(100))
        #expect(player.commands.isEmpty)
    }

    @Test func theHintIsBriefAndComesBackUntilTheScrubberHasBeenUsed() async {
        var uses = 0
        let subscription = await fixture.showNowPlaying(hint: true).hintDismissals.observe { uses += 1 }
        defer { subscription.cancel() }
        await fixture.advance(5.9)
        #expect(fixture["hint"]?.text == "Touch to seek" && fixture["hint"]?.alpha == 1)
        await fixture.advance(0.5)
        player.status.position += 1
        #expect(!fixture.isVisible("hint"))
        player.send(.next)
        #expect(fixture.isVisible("hint"))
        fixture.touch(.down, at: scrubberPoint(100))
        #expect(!fixture.isVisible("hint"))
        fixture.touch(.up, at: scrubberPoint(120))
        await fixture.advance(2)
        player.send(.next)
        #expect(!fixture.isVisible("hint") && uses == 1)
    }
}
