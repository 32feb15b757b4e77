import TactusCore
import TactusGraphics
import TactusUI
import TactusWidgets
import Testing

@MainActor @Suite struct SelectionWidgetTests {
    private func makeChoices(count: Int) -> [Choice] { (0..<count).map { Choice("\($0)", "Option \($0)") } }

    @Test(arguments: Panel.all) func pickerOpensAtItsSelectionAndSelectsByTouchAndByKeys(panel: Panel) throws {
        var changes: [Int] = []
        let picker = Picker("Zone", choices: makeChoices(count: 400), selectedIndex: 301) { changes.append($0) }
        let fixture = WidgetFixture(root: picker.id("zone"), on: panel)
        #expect(fixture["zone.301"]?.value == 1 && fixture["zone.301"]?.role == .option)
        try fixture.tap("zone.302")
        #expect(fixture["zone.301"]?.value == 0 && fixture["zone.302"]?.value == 1)
        try fixture.select("zone.303")
        picker.selectedIndex = 0
        #expect(changes == [302, 303] && fixture["zone.0"]?.value == 1)
    }

    @Test(arguments: [Theme.dark, .light, .highContrast]) func selectedRowStandsOutOverItsWholeWidth(theme: Theme)
        throws
    {
        let fixture = WidgetFixture(Picker("Zone", choices: ["a", "b"], selectedIndex: 0).id("zone"))
        fixture.window.theme = theme
        let snapshot = fixture.window.snapshot()
        func getColor(of id: String) throws -> Color {
            let point = try fixture.getPoint(in: id, across: 0.9)
            return snapshot[Int(point.x), Int(point.y)]
        }
        #expect(try getColor(of: "zone.a").contrast(over: getColor(of: "zone.b")) >= 4.5)
    }

    @Test(arguments: Panel.all) func segmentedControlReportsOnlyChanges(panel: Panel) throws {
        var changes: [Int] = []
        let control = SegmentedControl("Fan", choices: ["Off", "Low", "High"]) { changes.append($0) }.id("fan")
        let fixture = WidgetFixture(control, on: panel)
        try fixture.tap("fan.High", "fan.High")
        try fixture.select("fan.Low")
        control.isEnabled = false
        try fixture.tap("fan.Off")
        #expect(changes == [2, 1] && fixture["fan.Low"]?.value == 1 && fixture["fan.High"]?.value == 0)
    }

    @Test(arguments: Panel.all) func everyTabIsReachableByTouchAndByKeys(panel: Panel) throws {
        var changes: [Int] = []
        let tabBar = TabBar("Pages", tabs: makeChoices(count: 4)) { changes.append($0) }
        tabBar.maxVisibleCount = 3
        let fixture = WidgetFixture(root: Stack(.vertical, alignment: .fill) { tabBar }, on: panel)
        var menuID: String { fixture["tabs"] == nil ? "tabs.more" : "tabs" }
        if fixture["tab.2"] != nil { try fixture.tap("tab.2") } else { try fixture.tap(menuID, "sheet.2") }
        try fixture.select(menuID, "sheet.3")
        #expect((fixture["tab.3"] ?? fixture["tabs"])?.text == "Option 3" && fixture["tab.2"] == nil)
        if fixture["tab.0"] != nil { try fixture.tap("tab.0") } else { try fixture.tap("tabs", "sheet.0") }
        #expect(changes == [2, 3, 0])
    }

    @Test(arguments: [(154.0, [0, 1, 2, 3]), (344.0, [1, 2])])
    func aLargeScreensSheetOmitsTheTabsInTheBar(widthInMillimetres: Double, expectedIndices: [Int]) throws {
        let panel = Panel(
            pixels: PixelSize(width: 1920, height: 1080),
            millimetres: Size(width: widthInMillimetres, height: widthInMillimetres * 9 / 16))
        let tabBar = TabBar("Pages", tabs: makeChoices(count: 4), selectedIndex: 3)
        tabBar.maxVisibleCount = 2
        let fixture = WidgetFixture(root: Stack(.vertical, alignment: .fill) { tabBar }, on: panel)
        try fixture.tap("tabs.more")
        #expect((0..<4).filter { fixture["sheet.\($0)"] != nil } == expectedIndices)
    }

    @Test func tabsWithIconsShareTheWidth() throws {
        let tabs = makeChoices(count: 3).map { Choice($0.id, $0.title, icon: .plus) }
        let fixture = WidgetFixture(root: Stack(.vertical, alignment: .fill) { TabBar("Pages", tabs: tabs) })
        #expect(fixture["tab.0"]?.frame.x == 0 && fixture["tab.2"]?.frame.maxX == 800)
    }

    @Test(arguments: [0, 2], [-1, 7]) func selectionOutOfRangeSelectsNothing(count: Int, index: Int) {
        let choices = makeChoices(count: count)
        let fixture = WidgetFixture(
            Stack(.vertical) {
                Picker("", choices: choices, selectedIndex: index).id("picker")
                SegmentedControl("", choices: choices, selectedIndex: index).id("segments")
                TabBar("", tabs: choices, selectedIndex: index)
            })
        let options = fixture.window.describeViews().filter { $0.isVisible && ($0.role == .option || $0.role == .tab) }
        #expect(options.map(\.value) == Array(repeating: 0, count: 3 * count) && fixture.renderDamage() != nil)
    }
}
