import TactusUI
import Testing

@MainActor
@Suite struct PageTests {
    let fixture = WindowFixture()
    let presses = Record<String>()
    let stack: PageStack

    init() {
        stack = PageStack(Button(action: { [presses] in presses.add("first") }, content: {}).id("first"))
        fixture.add(stack, 0, 0, 800, 480)
        fixture.window.render()
    }

    private func page(_ name: String) -> View {
        Button(action: { [presses] in presses.add(name) }, content: {}).id(name)
    }

    @Test func aPageSlidesInAndOutAndOnlyTheTopOneTakesTouches() {
        stack.push(page("second"))
        fixture.wait(ms: 249)
        #expect(fixture.window.isAnimating && !fixture.isVisible("first"))
        fixture.wait(ms: 1)
        #expect(!fixture.window.isAnimating && fixture.centerX("second") == 400)
        fixture.tap(50, 200)
        stack.pop()
        fixture.tap(50, 200)
        fixture.wait(ms: 250)
        #expect(presses.values == ["second", "first"] && fixture["second"] == nil)
    }

    @Test func anyRushOfPushesAndPopsEndsWithTheRightPageAlone() {
        var random = SeededRandom(seed: 1)
        let others = ["a", "b", "c"].map(page)
        for _ in 0..<200 {
            for _ in 0..<4 {
                switch Int.random(in: 0..<6, using: &random) {
                case 0: stack.popToFirst()
                case 1, 2: stack.pop()
                case let number: stack.push(others[number - 3])
                }
                fixture.wait(ms: .random(in: 0..<200, using: &random))
            }
            fixture.wait(ms: 250)
            let shown = fixture.window.describeViews().filter(\.isVisible)
            #expect(shown.map(\.id) == [stack.pages.last?.id] && shown[0].hit?.x == 0)
        }
    }

    @Test func aLongParagraphScrollsToItsLastWord() {
        let label = Label(String(repeating: "Many words. ", count: 200), lineLimit: .max)
        let short = Label(String(repeating: "Many words. ", count: 50), lineLimit: .max)
        let (long, brief) = (ScrollView(holding: label), ScrollView(holding: short))
        fixture.add(long, 0, 0, 300, 200)
        fixture.add(brief, 400, 0, 300, 200)
        fixture.window.render()
        #expect(!label.isTruncated(atWidth: 300) && long.contentHeight > 3.5 * brief.contentHeight)
    }

    /// The picture is a red, a green and a blue square in a row, and the view is square.
    @Test(
        arguments: [
            (.stretch, [0xFF0000, 0xFF0000]), (.fit, [0, 0xFF0000]), (.fill, [0x00FF00, 0x00FF00]),
        ] as [(ImageView.Scaling, [UInt32])])
    func aPictureKeepsItsProportionsIfAsked(scaling: ImageView.Scaling, leftEdge: [UInt32]) {
        let pixels = (0..<300).map { UInt32(0xFF0000) >> ($0 % 30 / 10 * 8) }
        let view = ImageView(Surface(size: PixelSize(width: 30, height: 10), pixels: pixels))
        view.scaling = scaling
        fixture.add(view, 0, 0, 90, 90)
        let screen = fixture.window.snapshot()
        let colours: [UInt32] = [10, 45].map { (row: Int) in screen.pixels[row * 800 + 10] & 0xFFFFFF }
        #expect(colours == leftEdge)
    }
}
