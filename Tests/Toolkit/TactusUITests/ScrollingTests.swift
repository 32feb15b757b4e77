import TactusUI
import Testing

/// A list 400 high, of rows 100 high.
@MainActor
@Suite struct ScrollingTests {
    let fixture = WindowFixture()
    let taps = Record<Int>()
    let list = ListView(grid: Grid(rowHeight: 100)) { Button {} }

    init() {
        list.count = 200_000
        list.update = { [taps] row, index in
            row.id = "row.\(index)"
            row.action = { taps.add(index) }
        }
        fixture.add(list, 0, 0, 400, 400)
    }

    private var rows: [String] { fixture.window.describeViews().map(\.id) }

    private var position: Double {
        fixture.window.settle()
        return list.position
    }

    /// Five steps of 10 ms each.
    private func fling(from start: Double = 350, step: Double = -50, thenRest rest: Int = 0) {
        fixture.touch(.down, 200, start)
        for count in 1...5 {
            fixture.wait(ms: 10)
            fixture.touch(.move, 200, start + Double(count) * step)
        }
        fixture.wait(ms: rest)
        fixture.touch(.up, 200, start + 5 * step)
    }

    @Test func onlyTheRowsInSightExist() {
        list.scroll(toItem: 150_000)
        #expect(rows == (150_000...150_004).map { "row.\($0)" })
        #expect(fixture["row.150000"]?.frame.y == 0)
        list.scroll(toItem: 199_999)
        #expect(fixture["row.199999"]?.frame.maxY == 400)
        list.removeFromSuperview()
        #expect(list.content.subviews.isEmpty)
    }

    @Test func aTapFiresItsRowEvenIfTheFingerJitters() {
        fixture.touch(.down, 200, 150)
        fixture.touch(.move, 204, 158)
        fixture.touch(.up, 204, 158)
        #expect(taps.values == [1])
        #expect(position == 0)
    }

    @Test func aScrollThatEndsWhereItBeganFiresNothing() {
        fixture.touch(.down, 200, 150)
        fixture.touch(.move, 200, 100)
        fixture.touch(.move, 200, 150)
        fixture.touch(.up, 200, 150)
        #expect(taps.values.isEmpty)
    }

    @Test func aFingerThatPausesLeavesTheListWhereItIs() {
        fling(thenRest: 200)
        #expect(position.isNear(237.5))
        #expect(!list.isMoving)
    }

    @Test func aFlingGlidesOnEverMoreSlowlyAndThenCostsNothing() {
        fling()
        let positions = (0..<4).map { _ in
            defer { fixture.wait(ms: 200) }
            return position
        }
        let steps = zip(positions.dropFirst(), positions).map { $0 - $1 }
        #expect(steps == steps.sorted(by: >) && steps.allSatisfy { $0 > 0 })
        fixture.wait(ms: 3000)
        #expect(position > 2000 && position < 2300)
        #expect(fixture.clock.pendingTimerCount == 0)
        #expect(taps.values.isEmpty)
    }

    @Test func aTouchStopsAGlideAndFiresNothing() {
        fling()
        fixture.wait(ms: 100)
        let caught = position
        fixture.tap(200, 200)
        fixture.wait(ms: 1000)
        #expect(position.isNear(caught))
        #expect(taps.values.isEmpty)
        fixture.tap(200, 200)
        #expect(taps.values == [Int((caught + 200) / 100)])
    }

    @Test func anEndStretchesLessThanTheFingerAndSpringsBack() {
        fling(from: 50, step: 50)
        #expect(position < 0 && position > -200)
        fixture.wait(ms: 300)
        #expect(position == 0)
    }

    @Test func aGlideBouncesOffTheEnd() {
        list.count = 8
        fling()
        fixture.wait(ms: 120)
        #expect(position > 400)
        fixture.wait(ms: 400)
        #expect(position.isNear(400))
    }

    @Test func aListThatShrinksDuringAGlideEndsUpInSight() {
        fling()
        list.count = 2
        fixture.window.settle()
        fixture.wait(ms: 4000)
        #expect(rows == ["row.0", "row.1"])
    }

    @Test func aSliverOfARowTakesNoTaps() {
        fixture.window.settle()
        list.scroll(to: 51)
        #expect(fixture["row.0"]?.hit == nil)
        #expect(fixture["row.4"]?.hit?.height == 51)
        fixture.tap(200, 20)
        #expect(taps.values.isEmpty)
    }

    @Test func theSameItemStaysAtTheTopWhenTheColumnsChange() {
        list.scroll(toItem: 900)
        fixture.window.settle()
        list.grid = Grid(columns: 3, rowHeight: 120)
        #expect(fixture["row.900"]?.frame == PixelRect(x: 0, y: 0, width: 133, height: 120))
        #expect(fixture["row.902"]?.frame.x == 266)
    }
}
