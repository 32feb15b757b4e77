import TactusCore
import TactusUI
import TactusWidgets
import Testing

@MainActor @Suite struct ModalPanelTests {
    private func makeFixture(on panel: Panel = .sevenInch) -> WidgetFixture {
        WidgetFixture(TextButton("Behind") { Issue.record("a covered button fired") }.id("behind"), on: panel)
    }

    @Test(arguments: Panel.all) func dialogRunsOneHandlerByTouchAndByKeys(panel: Panel) throws {
        var answers: [String] = []
        let fixture = makeFixture(on: panel)
        let dialog = Dialog(
            title: "Delete it?", message: String(repeating: "This cannot be undone. ", count: 20),
            actions: ["yes", "no"].map { id in Action(id, id) { answers.append(id) } })
        dialog.show(in: fixture.window)
        #expect(fixture["behind"]?.hit == nil && dialog.resolvedAccessibility.role == .dialog)
        #expect(try PixelRect(size: panel.pixels).encloses(#require(fixture["dialog"]).frame))
        try fixture.tap("dialog.yes")
        dialog.show(in: fixture.window)
        try fixture.select("dialog.no")
        #expect(answers == ["yes", "no"] && fixture["dialog"] == nil && fixture["behind"]?.hit != nil)
    }

    @Test(arguments: Panel.all) func sheetReportsItsChoiceByTouchAndByKeys(panel: Panel) throws {
        var indices: [Int] = []
        let fixture = makeFixture(on: panel)
        Sheet(title: "Speed", choices: ["a", "b"], selectedIndex: 0) { indices.append($0) }.show(in: fixture.window)
        try fixture.tap("sheet.b")
        Sheet(title: "Menu", actions: [Action("go", "Go") { indices.append(9) }]).show(in: fixture.window)
        try fixture.select("sheet.go")
        #expect(indices == [1, 9] && ModalPanel.frontmost(in: fixture.window) == nil)
    }

    @Test(arguments: [false, true]) func tapOutsideAndSwipeCancelUnlessAnAnswerIsRequired(requiresAnswer: Bool) throws {
        var dismissalCount = 0
        let fixture = makeFixture()
        let sheet = Sheet(
            title: "Menu", actions: [Action("go", "Go") { Issue.record("a cancelled sheet ran an action") }])
        sheet.requiresAnswer = requiresAnswer
        sheet.onDismiss = { dismissalCount += 1 }
        sheet.show(in: fixture.window)
        fixture.tap(at: Point(x: 5, y: 5))
        sheet.show(in: fixture.window)
        let start = try fixture.getPoint(in: "sheet.title")
        fixture.drag(from: start, to: start + Point(x: 0, y: 200))
        sheet.cancel()
        #expect(dismissalCount == (requiresAnswer ? 0 : 2) && (fixture["sheet"] != nil) == requiresAnswer)
    }

    @Test func viewsStayBlockedUntilTheLastPanelIsRemoved() {
        let fixture = makeFixture()
        let lower = Popover(title: "Lower")
        let upper = Dialog(title: "Upper", actions: [])
        lower.show(in: fixture.window)
        upper.show(in: fixture.window)
        lower.dismiss()
        #expect(fixture["behind"]?.hit == nil && ModalPanel.frontmost(in: fixture.window) === upper)
        ModalPanel.removeAll(from: fixture.window)
        #expect(fixture["behind"]?.hit != nil)
    }

    @Test(arguments: Panel.all) func popoverClosesWhenIdleAndByItsButton(panel: Panel) throws {
        let fixture = makeFixture(on: panel)
        let popover = TextPopover(title: "Details", paragraphs: ["One", "Two"])
        popover.show(in: fixture.window)
        fixture.advance(15)
        try fixture.tap("popover.title")
        fixture.advance(19)
        #expect(fixture["popover.text"]?.text == "Two")
        fixture.advance(1)
        #expect(fixture["popover"] == nil)
        popover.show(in: fixture.window)
        try fixture.select("popover.close")
        #expect(fixture["popover"] == nil)
    }

    @Test func dismissedPanelsAreDeallocated() {
        let fixture = makeFixture()
        weak var weakPanel: ModalPanel?
        let factories: [() -> ModalPanel] = [
            { Dialog(title: "", actions: [Action("ok", "OK")]) }, { TextPopover(title: "") },
            { Sheet(title: "", choices: ["a"], selectedIndex: 0) { _ in } },
        ]
        for makePanel in factories {
            do {
                let panel = makePanel()
                weakPanel = panel
                panel.show(in: fixture.window)
                fixture.window.render()
                panel.dismiss()
            }
            fixture.advance(1)
            fixture.window.render()
            #expect(weakPanel == nil)
        }
    }
}
