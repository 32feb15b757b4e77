import TactusCore
import TactusUI
import TactusWidgets
import Testing

/// Checks of every widget at once, on the pages of `Examples/Gallery`, to which `Gallery.swift` is a link.
@MainActor @Suite struct GalleryTests {
    /// Each state of the gallery: a tab, and the view to tap on its page, if any.
    private static let states: [(tab: String, viewID: String?)] = [
        ("controls", nil), ("pickers", nil), ("text", nil), ("text", "server"), ("panels", "show.dialog"),
        ("panels", "show.sheet"), ("panels", "show.popover"), ("theme", nil),
    ]

    private func forEachState(of fixture: WidgetFixture, _ check: (_ name: String) throws -> Void) throws {
        for (tab, viewID) in Self.states {
            let tabBar = try #require(fixture.window.root?.subviews.first as? TabBar)
            tabBar.selectedIndex = try #require(tabBar.tabs.firstIndex { $0.id == tab })
            tabBar.onChange(tabBar.selectedIndex)
            if let viewID { try fixture.tap(viewID) }
            try check(viewID ?? tab)
            ModalPanel.removeAll(from: fixture.window)
        }
    }

    @Test(arguments: Panel.all) func controlsAreLargeLabelledSeparateAndUntruncated(panel: Panel) throws {
        let fixture = WidgetFixture(root: Gallery(), on: panel)
        let density = panel.pixelsPerMillimetre
        try forEachState(of: fixture) { name in
            let controls = fixture.window.describeViews().filter { $0.isVisible && $0.isControl && $0.hit != nil }
            for (index, control) in controls.enumerated() {
                let side = min(
                    Double(control.frame.width) / density.width, Double(control.frame.height) / density.height)
                let overlaps = controls[..<index].filter {
                    $0.hit?.intersection(control.hit ?? control.frame).isEmpty == false
                }
                #expect(side >= 10 - 1e-9 && overlaps.isEmpty, "\(name): \(control.id)")
                #expect(control.frame.x >= 0 && control.frame.maxX <= panel.pixels.width, "\(name): \(control.id)")
                #expect(control.id == "keyboard" || control.label?.isEmpty == false, "\(name): \(control.id)")
            }
            #expect(
                fixture.window.describeTexts().filter { $0.isCutOff && $0.id != "field" }.map(\.text) == [], "\(name)")
        }
    }

    @Test func textIsUntruncatedAtTwiceTheSizeFromRightToLeft() throws {
        let fixture = WidgetFixture(root: Gallery())
        fixture.window.theme.textScale = 2
        fixture.window.layoutDirection = .rightToLeft
        try forEachState(of: fixture) { name in
            #expect(fixture.window.describeTexts().filter(\.isCutOff).map(\.text) == [], "\(name)")
        }
    }

    @Test func idleWidgetsNeedNoFrames() throws {
        let fixture = WidgetFixture(root: Gallery())
        try forEachState(of: fixture) { name in
            for case let spinner as ActivityIndicator in fixture.window.stage.descendants {
                spinner.isAnimating = false
            }
            #expect(fixture.countFrames(over: 3) == 0, "\(name)")
        }
    }

    @Test(arguments: [
        ([], "holiday", "holiday"), ([], "temperature.up", "temperature"), ([], "fan.High", "fan"),
        (["tab.pickers"], "room.Study", "room"), (["tab.pickers"], "start.minute", "start.minute"),
    ])
    func tapShowsInTheNextFrameAndDamagesOnlyItsWidget(path: [String], viewID: String, widgetID: String) throws {
        let fixture = WidgetFixture(root: Gallery())
        for id in path { try fixture.tap(id) }
        let frame = try #require(fixture[widgetID]).frame
        let point = try fixture.getPoint(in: viewID, down: 0.3)
        fixture.window.render()
        fixture.touch(.down, at: point)
        #expect(frame.encloses(try #require(fixture.renderDamage())))
        fixture.touch(.up, at: point)
        for _ in 0..<10 {
            fixture.advance(0.03)
            #expect(fixture.renderDamage().map(frame.encloses) != false)
        }
    }

    @Test func sliderStepAndKeyPressDamageUnderThreePercentOfTheScreen() throws {
        let fixture = WidgetFixture(root: Gallery())
        func getDamagedFraction() -> Double { Double(fixture.window.render().map(\.area).reduce(0, +)) / (800 * 480) }
        let thumb = try fixture.getPoint(in: "brightness.thumb")
        fixture.touch(.down, at: thumb)
        fixture.touch(.move, at: thumb - Point(x: 30, y: 0))
        fixture.window.render()
        fixture.touch(.move, at: thumb - Point(x: 36, y: 0))
        #expect((0.001..<0.03).contains(getDamagedFraction()))
        fixture.touch(.up, at: thumb)
        try fixture.tap("tab.text", "server")
        fixture.window.render()
        fixture.tap(at: try fixture.getPoint(in: "key.a"))
        #expect((0.001..<0.03).contains(getDamagedFraction()))
    }
}
