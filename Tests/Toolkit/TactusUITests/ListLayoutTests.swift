import TactusUI
import Testing

@MainActor
@Suite struct ListLayoutTests {
    let fixture = WindowFixture()

    private func makeSection(_ id: String, count: Int, layout: ListSection.Layout, taps: Record<String> = Record())
        -> ListSection
    {
        let header = View().size(height: 40).id(id + ".header")
        let makeCell = { Button {} }
        return ListSection(id, header: header, count: count, layout: layout, makeCell: makeCell) { cell, index in
            cell.id = "\(id).\(index)"
            cell.action = { taps.add("\(id).\(index)") }
        }
    }

    private func makeMeasuredList() -> ListView<View> {
        let list = fixture.add(ListView(grid: Grid(rowHeight: 100)) { View() }, 0, 0, 800, 480)
        list.count = 1000
        list.heightForRow = { _ in nil }
        list.update = { cell, index in cell.id("row.\(index)").size(height: index % 2 == 0 ? 20 : 50) }
        return list
    }

    @Test func rowsHaveTheHeightsThatTheClosureReturns() {
        let list = fixture.add(ListView { View() }, 0, 0, 800, 480)
        list.count = 100_000
        list.heightForRow = { $0 % 2 == 0 ? 50 : 100 }
        list.update = { $0.id = "row.\($1)" }
        #expect(fixture["row.3"]?.frame == PixelRect(x: 0, y: 200, width: 800, height: 100))
        #expect(list.contentHeight.isNear(7_500_000) && list.content.subviews.count == 7)
        list.scroll(toItem: 50_001)
        #expect(fixture["row.50001"]?.frame.y == 0 && fixture["row.50002"]?.frame.y == 100)
    }

    @Test func measuredRowsFillTheViewAndFollowTheirCells() {
        let list = makeMeasuredList()
        #expect(fixture["row.13"]?.frame == PixelRect(x: 0, y: 440, width: 800, height: 50))
        list.content.subviews[0].size(height: 120)
        #expect(fixture["row.1"]?.frame.y == 120)
    }

    @Test func measuringEarlierRowsDoesNotMoveTheRowUnderTheFinger() {
        let list = makeMeasuredList()
        list.scroll(toItem: 500)
        #expect(fixture["row.500"]?.frame.y == 0)
        fixture.touch(.down, 400, 50)
        fixture.touch(.move, 400, 100)
        let startY = fixture["row.500"]?.frame.y ?? 0
        for step in 1...10 {
            fixture.touch(.move, 400, 100 + Double(step) * 30)
            #expect(fixture["row.500"]?.frame.y == startY + step * 30)
        }
    }

    @Test func sectionsLayOutHeadersShelvesGridsAndRows() {
        let list = fixture.add(SectionedListView(), 0, 0, 800, 480)
        list.contentInsets = Insets(left: 10, right: 10)
        list.sections = [
            makeSection("shelf", count: 500, layout: .shelf(itemSize: Size(width: 150, height: 100))),
            makeSection("grid", count: 5, layout: .grid(minItemWidth: 250, height: 80)),
            makeSection("rows", count: 100_000, layout: .rows(height: nil)),
        ]
        #expect(fixture["shelf.1"]?.frame == PixelRect(x: 160, y: 40, width: 150, height: 100))
        #expect(fixture["shelf.6"] == nil && fixture["grid.header"]?.frame.y == 140)
        #expect(fixture["grid.4"]?.frame == PixelRect(x: 270, y: 260, width: 260, height: 80))
        #expect(fixture["rows.1"]?.frame == PixelRect(x: 10, y: 430, width: 780, height: 50))
        list.scroll(toSection: "rows")
        #expect(fixture["rows.header"]?.frame.y == 0 && !fixture.isVisible("grid.4"))
    }

    @Test(arguments: [LayoutDirection.leftToRight, .rightToLeft])
    func aShelfScrollsSidewaysAndKeepsItsPosition(direction: LayoutDirection) {
        fixture.window.layoutDirection = direction
        let taps = Record<String>()
        let list = fixture.add(SectionedListView(), 0, 0, 800, 480)
        let shelf = makeSection("shelf", count: 50, layout: .shelf(itemSize: Size(width: 100, height: 100)), taps: taps)
        list.sections = [shelf, makeSection("rows", count: 100, layout: .rows(height: 60))]
        let sign = direction == .leftToRight ? -1.0 : 1
        fixture.drag(from: Point(x: 400, y: 90), by: Point(x: sign * 312.5, y: 0))
        #expect(fixture.centerX("shelf.3") == 400 + sign * 350 && list.scrollView.position == 0)

        fixture.drag(from: Point(x: 400, y: 130), by: Point(x: 0, y: -112.5))
        #expect(list.scrollView.position.isNear(100) && taps.count == 0)

        list.scrollView.scroll(to: 3000)
        #expect(fixture["shelf"] == nil)
        list.sections = [makeSection("new", count: 1, layout: .rows(height: 60))] + list.sections
        list.scrollView.scroll(to: 0)
        fixture.tap(400 + sign * 350, 190)
        #expect(taps.values == ["shelf.3"])
    }

    @Test func scrollIntoViewScrollsBothAxes() {
        let target = View().size(width: 100, height: 100).id("target")
        let shelf = ScrollView(holding: Stack(.horizontal) { [View().size(width: 2000), target] }, axis: .horizontal)
        let column = Stack(.vertical, alignment: .fill) {
            [View().size(height: 1000), shelf, View().size(height: 500)]
        }
        fixture.add(ScrollView(holding: column), 0, 0, 800, 480)
        fixture.window.render()
        target.scrollIntoView()
        #expect(fixture["target"]?.frame == PixelRect(x: 700, y: 380, width: 100, height: 100))
    }

    @Test func aListInAStackPrefersTheHeightOfItsRows() {
        let list = ListView(grid: Grid(rowHeight: 60)) { View() }.id("list")
        list.count = 3
        fixture.add(Stack(.vertical, alignment: .fill, distribution: .start) { list }, 0, 0, 800, 480)
        #expect(fixture["list"]?.frame.height == 180)
        list.count = 300
        #expect(fixture["list"]?.frame.height == 480)
    }
}
