import TactusUI
import Testing

@MainActor
@Suite struct MirroringTests {
    let fixture = WindowFixture()

    init() { fixture.window.layoutDirection = .rightToLeft }

    private func getPixels(in direction: LayoutDirection) -> [UInt32] {
        fixture.window.layoutDirection = direction
        return fixture.window.snapshot().pixels
    }

    @Test func framesOffsetsAndTouchesMirror() {
        let taps = Record<Point>()
        let view = fixture.add(View().id("view"), 100, 0, 200, 100)
        view.gesture(TapGestureRecognizer { taps.add($0.location(in: $0.view)) }).offset.x = 10
        #expect(fixture["view"]?.frame == PixelRect(x: 490, y: 0, width: 200, height: 100))
        fixture.tap(680, 30)
        #expect(taps.count == 1 && taps.values[0].x.isNear(10) && taps.values[0].y.isNear(30))
        #expect(fixture.root.convert(view.bounds, from: view).x.isNear(110))
    }

    @Test func aLeftToRightSubtreeMovesButKeepsItsOrder() {
        let row = Stack(.horizontal, distribution: .start) {
            for id in ["previous", "next"] { View().id(id).size(width: 100) }
        }
        fixture.add(row.layoutDirection(.leftToRight), 0, 0, 300, 100)
        #expect(fixture.centerX("previous") == 550 && fixture.centerX("next") == 650)
    }

    @Test(arguments: [true, false])
    func onlyADirectionalIconFlips(isDirectional: Bool) {
        let icon = Icon(.fill(.rounded(Rect(x: 0, y: 0, width: 8, height: 24), radius: 0)))
        fixture.add(IconView(isDirectional ? icon.directional : icon, side: 24), 0, 0, 24, 24)
        let snapshot = fixture.window.snapshot()
        #expect((snapshot[796, 12] == .white) == isDirectional && (snapshot[780, 12] == .white) != isDirectional)
    }

    @Test func aReadoutKeepsTheOrderOfItsDigits() {
        let readout = fixture.add(Readout("12:47", alignment: .center), 300, 0, 200, 40)
        readout.suffix = " / 3:05"
        let mirrored = getPixels(in: .rightToLeft)
        let plain = getPixels(in: .leftToRight)
        let isSameImage = mirrored == plain
        #expect(isSameImage && plain.contains { $0 & 0xFFFFFF != 0 })
    }

    @Test func aSliderMirrorsAndAScrubberDoesNot() {
        let slider = fixture.add(Slider(value: 0.25).id("slider"), 200, 0, 400, 50)
        let scrubber = fixture.add(LabelScrubber(label: Label("0:00")), 200, 200, 400, 50)
        #expect(fixture.centerX("slider.thumb") == 500)
        fixture.drag(from: Point(x: 500, y: 25), by: Point(x: -200, y: 0))
        fixture.tap(300, 225)
        #expect(slider.value.isNear(0.75) && scrubber.slider.value.isNear(0.25))
    }

    @Test func aPageEntersFromTheLeftAndIsSwipedBackFromTheRight() {
        let stack = fixture.add(PageStack(View().background(.black)), 0, 0, 800, 480)
        stack.push(View().background(.white))
        fixture.wait(ms: 50)
        let snapshot = fixture.window.snapshot()
        #expect(snapshot[10, 100] == .white && snapshot[790, 100] == .black)
        fixture.drag(from: Point(x: 5, y: 100), by: Point(x: 500, y: 0))
        #expect(stack.pages.count == 2)
        fixture.drag(from: Point(x: 795, y: 100), by: Point(x: -100, y: 0))
        #expect(stack.pages.count == 2)
        fixture.drag(from: Point(x: 795, y: 100), by: Point(x: -500, y: 0))
        #expect(stack.pages.count == 1)
    }
}
