import TactusUI
import Testing

@MainActor
@Suite struct WindowTests {
    let fixture = WindowFixture()

    @Test func onlyWhatChangedIsPaintedAndAFrameIsAskedForOnce() {
        let box = fixture.add(View().background(.white), 10, 20, 30, 40)
        #expect(
            fixture.window.render() == [PixelRect(x: 0, y: 0, width: 800, height: 480)] && !fixture.window.needsFrame)
        let requests = Record<Void>()
        fixture.window.onNeedsFrame = { requests.add(()) }
        box.alpha = 0.5
        box.offset.x = 5
        _ = fixture.window.snapshot()
        #expect(requests.count == 1 && fixture.window.render() == [PixelRect(x: 10, y: 20, width: 35, height: 40)])
        var blues: [UInt32] = []
        fixture.window.pixels.read(PixelRect(x: 12, y: 30, width: 9, height: 1)) {
            blues += [$1[0, 0] & 255, $1[8, 0] & 255]
        }
        #expect(blues == [0, 128])
        #expect(fixture.window.render().isEmpty && requests.count == 1)
    }

    @Test func anAnimationAsksForFramesOnlyAsTheClockMoves() {
        let box = fixture.add(View().background(.white), 0, 0, 10, 10)
        box.animate(\.alpha, to: 0, over: .seconds(1))
        fixture.window.render()
        #expect(!fixture.window.needsFrame)
        fixture.wait(ms: 16)
        #expect(fixture.window.needsFrame)
        fixture.wait(ms: 1000)
        fixture.window.render()
        #expect(!fixture.window.needsFrame && fixture.clock.pendingTimerCount == 0)
    }

    @Test func anInterruptedAnimationGoesOnFromWhereItIsAndNeverCompletes() {
        let (box, ends) = (fixture.add(View().id("box"), 0, 0, 10, 10), Record<String>())
        box.animate(\.alpha, to: 0, over: .seconds(1), curve: .linear) { ends.add("out") }
        fixture.wait(ms: 600)
        box.animate(\.alpha, to: 1, over: .seconds(1), curve: .linear) { ends.add("in") }
        fixture.wait(ms: 500)
        #expect(fixture.alpha("box").isNear(0.7))
        fixture.wait(ms: 500)
        #expect(ends.values == ["in"] && box.alpha == 1)
    }

    @Test func aViewThatLeavesFinishesItsAnimationsAndIsFreed() {
        weak var left: View?
        do {
            let box = fixture.add(View(), 0, 0, 10, 10)
            box.fadeOut(over: .seconds(1))
            box.removeFromSuperview()
            #expect(box.isHidden)
            left = box
        }
        #expect(left == nil && fixture.clock.pendingTimerCount == 0)
    }

    @Test func aStackSharesWhatIsLeftAmongItsFlexibleViews() {
        let stack = Stack(.horizontal, spacing: 10) {
            View().size(width: 50, height: 20).id("fixed")
            for share in 1...2 { View().size(height: 40).flexible(Double(share)).id("share \(share)") }
        }
        fixture.add(stack.padding(Insets(all: 15)), 0, 0, 400, 100)
        #expect(
            fixture.window.describeViews().map(\.frame) == [
                PixelRect(x: 15, y: 40, width: 50, height: 20), PixelRect(x: 75, y: 30, width: 100, height: 40),
                PixelRect(x: 185, y: 30, width: 200, height: 40),
            ])
    }

    @Test func aLongerTextMovesItsNeighbours() {
        let label = Label("a")
        let stack = Stack(.horizontal, distribution: .start) {
            label
            View().size(width: 10, height: 10).id("after")
        }
        fixture.add(stack, 0, 0, 400, 100)
        let before = fixture.centerX("after")
        label.text = "a good deal more"
        #expect(fixture.centerX("after") > before + 80)
    }

    @Test func aReadoutRepaintsOnlyTheDigitThatChanged() {
        let readout = fixture.add(Readout("1:11", font: Font(size: 30)), 0, 0, 200, 50)
        readout.suffix = " / 4:10"
        fixture.window.render()
        readout.text = "0:11"
        #expect(fixture.window.render().map { $0.maxX <= 21 } == [true])
    }

    @Test func aCircleIsRoundInMillimetresWherePixelsAreNotSquare() throws {
        fixture.window.panel = KnownPanel.all[0].panel
        fixture.add(View().id("dot"), 0, 0, 300, 300)
        let (frame, density) = (try #require(fixture["dot"]).frame, fixture.window.panel.pixelsPerMillimetre)
        #expect(frame.height > frame.width + 15)
        let (across, down) = (Double(frame.width) / density.width, Double(frame.height) / density.height)
        #expect(abs(across - down) < 0.2)
    }

    @Test func aPointIsA160thOfAnInchTimesTheScale() {
        let panel = Panel(pixels: PixelSize(width: 320, height: 320), millimetres: Size(square: 25.4), scale: 1.5)
        #expect(Metrics(panel: panel).pixelsPerPoint.width.isNear(3))
    }
}
