import TactusUI
import Testing

@MainActor
@Suite struct LayoutTests {
    let fixture = WindowFixture()

    private func makeBox(_ id: String, width: Double? = nil, height: Double? = nil) -> View {
        View().id(id).size(width: width, height: height)
    }

    /// Returns the x and the width of each view in `ids`, in turn.
    private func getSpans(_ ids: String...) -> [Int] {
        ids.compactMap { fixture[$0]?.frame }.flatMap { [$0.x, $0.width] }
    }

    @Test func aHiddenViewTakesNoRoomUnlessItKeepsItsSpace() {
        let first = makeBox("first", width: 100)
        let row = Stack(.horizontal, spacing: 10, distribution: .start) { [first, makeBox("second", width: 50)] }
        fixture.add(Stack(.horizontal, distribution: .start) { [row, makeBox("after", width: 5)] }, 0, 0, 800, 100)
        #expect(getSpans("second", "after") == [110, 50, 160, 5])
        first.isHidden = true
        #expect(getSpans("second", "after") == [0, 50, 50, 5])
        first.keepingSpaceWhenHidden()
        #expect(getSpans("second", "after") == [110, 50, 160, 5])
    }

    @Test func autoHidingMovesNoNeighbour() {
        let controls = makeBox("controls", width: 100).autoHides(after: .seconds(1), toggledBy: TapGestureRecognizer())
        fixture.add(
            Stack(.horizontal, distribution: .start) { [controls, makeBox("next", width: 50)] }, 0, 0, 800, 100)
        fixture.wait(ms: 2000)
        #expect(controls.isHidden && getSpans("next") == [100, 50])
    }

    @Test func flexibleViewsShareWhatTheirLimitsAndMarginsLeave() {
        let row = Stack(.horizontal) {
            makeBox("capped").flexible().maxSize(width: 100)
            makeBox("free").flexible().margin(Insets(left: 20))
            makeBox("wide").flexible().minSize(width: 500)
        }
        fixture.add(row, 0, 0, 800, 100)
        #expect(getSpans("capped", "free", "wide") == [0, 100, 120, 180, 300, 500])
    }

    @Test func collapsibleViewsGoInOrderOfPriorityAndReturn() {
        let row = Stack(.horizontal) {
            makeBox("title").flexible().minSize(width: 200)
            makeBox("next", width: 100, height: 50).collapsible(priority: 2)
            makeBox("queue", width: 100, height: 50).collapsible(priority: 1)
        }
        fixture.add(row, 0, 0, 399, 100)
        #expect(fixture.isVisible("next") && !fixture.isVisible("queue") && getSpans("title") == [0, 299])
        row.frame.width = 299
        #expect(!fixture.isVisible("next"))
        row.frame.width = 400
        #expect(fixture.isVisible("next") && fixture.isVisible("queue"))
    }

    @Test func aLongLabelLeavesRoomForALaterButton() {
        let label = Label(String(repeating: "word ", count: 100))
        fixture.add(Stack(.horizontal) { [label, Spacer(), Button {}.id("button")] }, 0, 0, 400, 100)
        #expect(getSpans("button") == [350, 50] && label.frame.maxX <= 350)
    }

    @Test func aPlainViewOverlaysAndAlignsItsSubviews() {
        let overlay = View().padding(Insets(all: 10)).scene {
            makeBox("fill")
            makeBox("badge", width: 40, height: 20).aligned(.end, .start).margin(Insets(all: 5))
            makeBox("square").aspectRatio(1)
        }
        fixture.add(overlay, 0, 0, 420, 220)
        #expect(fixture["fill"]?.frame == PixelRect(x: 10, y: 10, width: 400, height: 200))
        #expect(fixture["badge"]?.frame == PixelRect(x: 365, y: 15, width: 40, height: 20))
        #expect(fixture["square"]?.frame == PixelRect(x: 110, y: 10, width: 200, height: 200))
    }

    @Test func aGridWrapsSpansAndSkipsHiddenCells() {
        let grid = GridStack(columns: .adaptive(minWidth: 200), spacing: 10) {
            makeBox("wide", height: 30).columnSpan(2)
            makeBox("hidden", height: 300).hidden()
            makeBox("tall", height: 60)
            makeBox("last", height: 20)
        }
        fixture.add(grid, 0, 0, 800, 210)
        #expect(fixture["wide"]?.frame == PixelRect(x: 0, y: 0, width: 530, height: 60))
        #expect(fixture["last"]?.frame == PixelRect(x: 0, y: 70, width: 260, height: 20))
        #expect(grid.preferredSize(within: Size(width: 800, height: .infinity)).height == 90)
        grid.fillsHeight = true
        #expect(fixture["last"]?.frame == PixelRect(x: 0, y: 110, width: 260, height: 100))
        grid.frame.height = 110
        #expect(fixture["last"]?.frame == PixelRect(x: 0, y: 80, width: 260, height: 30))
    }

    @Test func aBindingFollowsTheSizeClass() {
        let stack = Stack(.horizontal).bind { $0.axis = $0.sizeClass.isPortrait ? .vertical : .horizontal }
        fixture.add(stack, 0, 0, 100, 100)
        #expect(stack.axis == .horizontal && stack.sizeClass.horizontal == .regular)
        fixture.window.panel = Panel(
            pixels: PixelSize(width: 720, height: 1280), millimetres: Size(width: 87, height: 154))
        fixture.window.render()
        #expect(stack.axis == .vertical && stack.sizeClass.horizontal == .compact && stack.sizeClass.vertical == .large)
    }

    @Test func aLabelMeasuresOutsideAWindow() { #expect(Label("Hello").preferredSize().width > 30) }

    @Test func disablingAButtonKeepsTheAlphaOfItsContent() {
        let content = makeBox("content")
        content.alpha = 0.5
        let button = fixture.add(Button { content }, 0, 0, 100, 100)
        button.isEnabled = false
        #expect(content.alpha == 0.5 && fixture.alpha("content").isNear(0.175))
        button.isEnabled = true
        #expect(fixture.alpha("content") == 0.5)
    }
}
