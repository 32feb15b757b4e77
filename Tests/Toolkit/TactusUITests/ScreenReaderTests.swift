import SpeechTestSupport
import TactusUI
import Testing

/// A window with a screen reader, on a manual clock.
@MainActor private final class ReaderFixture {
    let screen = WindowFixture()
    let synthesizer: RecordingSynthesizer
    let driver: ScreenReaderDriver
    var reader: ScreenReader?
    private(set) var firstUtterance = ""

    init(_ root: View) async {
        synthesizer = RecordingSynthesizer(clock: screen.clock)
        driver = ScreenReaderDriver(
            window: screen.window, synthesizer: synthesizer, sendTouch: { [screen] in screen.window.handle($0) },
            advanceClock: { [screen] in await screen.clock.run(for: $0) })
        screen.window.root = root
        reader = ScreenReader(in: screen.window, synthesizer: synthesizer)
        firstUtterance = await driver.listen()
    }

    @discardableResult
    func press(_ input: FocusNavigator.Input) async -> String { await driver.listen { _ = reader?.handle(input) } }

    func swipeForward(count: Int) async -> [String] {
        var utterances: [String] = []
        for _ in 0..<count { utterances.append(await driver.swipe(toward: .right)) }
        return utterances
    }
}

@MainActor @Suite struct ScreenReaderTests {
    private func makeButton(_ title: String, action: @escaping () -> Void = {}) -> Button {
        Button(action: action) { Label(title) }.size(height: 60)
    }

    private func makeColumn(@ViewBuilder _ content: () -> [View]) -> View {
        Stack(.vertical, alignment: .fill, content)
    }

    private func makeList(count: Int, axis: Stack.Axis = .vertical) -> ListView<Label> {
        let list = ListView(axis: axis, grid: Grid(rowHeight: 200)) { Label() }
        list.update = { $0.text = "Item \($1)" }
        list.count = count
        return list
    }

    @Test func swipesVisitEachElementInOrderAndWrapAround() async {
        let disabled = makeButton("Erase")
        disabled.isEnabled = false
        let fixture = await ReaderFixture(
            makeColumn {
                Label("Kitchen").accessibilityRole(.heading)
                makeButton("Lamp")
                Label("·")
                Label("Decoration").accessibilityHidden()
                makeButton("Hidden").hidden()
                disabled
            })
        #expect(fixture.firstUtterance == "Kitchen. Lamp, button")
        #expect(await fixture.swipeForward(count: 2) == ["Erase, button, unavailable", "Kitchen, heading"])
        #expect(await fixture.driver.swipe(toward: .left) == "Erase, button, unavailable")
        fixture.screen.window.layoutDirection = .rightToLeft
        #expect(await fixture.driver.swipe(toward: .left) == "Kitchen, heading")
    }

    @Test func exploringSpeaksAndOnlyADoubleTapActivates() async {
        let presses = Record<String>()
        let buttons = ["One", "Two"].map { title in makeButton(title) { presses.add(title) } }
        let fixture = await ReaderFixture(makeColumn { buttons })
        let centers = buttons.map(\.frameInWindow.center)
        #expect(await fixture.driver.explore([centers[1], centers[1], centers[0]]) == "Two, button | One, button")
        #expect(await fixture.driver.tap(at: centers[1]) == "Two, button")
        #expect(presses.values == [])
        await fixture.driver.doubleTap()
        #expect(presses.values == ["Two"])

        fixture.reader = nil
        fixture.screen.tap(centers[0].x, centers[0].y)
        #expect(presses.values == ["Two", "One"] && fixture.screen["focus"] == nil)
    }

    @Test func aControlThatOnlyHandlesTouchesIsTapped() async {
        final class TouchControl: View {
            var tapCount = 0
            override var isControl: Bool { true }
            override var accessibilityLabel: String? { "Count \(tapCount)" }
            override func touchEnded(_ touch: Touch) { tapCount += 1 }
        }
        let fixture = await ReaderFixture(TouchControl())
        #expect(await fixture.driver.doubleTap() == "Count 1, button")
    }

    @Test func aSliderIsAdjustedBySwipesAndByAKnob() async {
        let slider = Slider().accessibilityLabel("Heat").size(height: 60)
        let fixture = await ReaderFixture(makeColumn { [slider, makeButton("Off")] })
        #expect(fixture.firstUtterance == "Heat, 0%, adjustable")
        #expect(await fixture.driver.swipe(toward: .bottom) == "0%")
        #expect(await fixture.driver.swipe(toward: .top) == "5%")
        #expect(await fixture.press(.press) == "adjusting")
        #expect(await fixture.press(.turn(1)) == "10%")
        #expect(await fixture.press(.press) == "Heat, 10%, adjustable")
        #expect(await fixture.press(.turn(1)) == "Off, button")
    }

    @Test(arguments: [Stack.Axis.vertical, .horizontal])
    func aVirtualisedListIsReadToItsEndAndCanBeSkipped(axis: Stack.Axis) async {
        let list = makeList(count: 9, axis: axis)
        let fixture = await ReaderFixture(makeColumn { [makeButton("Top"), list.flexible(), makeButton("Bottom")] })
        #expect(await fixture.swipeForward(count: 1) == ["Item 0"])
        #expect(await fixture.driver.swipe(toward: .bottom) == "Bottom, button")
        #expect(await fixture.driver.swipe(toward: .top) == "Item 0")
        #expect(await fixture.swipeForward(count: 9) == (1...8).map { "Item \($0)" } + ["Bottom, button"])
        for index in (0...8).reversed() { #expect(await fixture.press(.turn(-1)) == "Item \(index)") }
    }

    @Test func twoFingersScrollByAPage() async {
        let fixture = await ReaderFixture(makeList(count: 100))
        #expect(await fixture.driver.swipe(toward: .top, fingerCount: 2) == "Item 2")
        #expect(await fixture.driver.swipe(toward: .bottom, fingerCount: 2) == "Item 0")
    }

    @Test func pagesAreAnnouncedAndTheFocusReturnsWithThem() async {
        let opener = makeButton("Open")
        let stack = PageStack(makeColumn { [Label("Home").accessibilityRole(.heading), makeButton("Other"), opener] })
        let page = makeColumn { [makeButton("Back"), Label("Details").accessibilityRole(.heading), Label("Body")] }
        opener.action = { [unowned stack] in stack.push(page) }
        let fixture = await ReaderFixture(stack)
        fixture.reader?.onBack = { stack.pop() }
        await fixture.driver.swipe(toward: .right)
        #expect(await fixture.driver.doubleTap() == "Details. Body")
        #expect(await fixture.driver.swipe(toward: .right, fingerCount: 2) == "Home. Open, button")

        await fixture.driver.listen(seconds: 20)
        #expect(await fixture.driver.listen { stack.push(page) } == "")
        #expect(await fixture.driver.swipe(toward: .right) == "Details. Body")
    }

    @Test func aDialogConfinesTheFocusUntilItIsDismissed() async {
        let fixture = await ReaderFixture(makeColumn { makeButton("Behind") })
        let dialog = makeColumn { [makeButton("Yes"), makeButton("No")] }
        dialog.accessibility { [unowned dialog] in
            $0.role = .dialog
            $0.label = "Erase?"
            $0.dismiss = { dialog.removeFromSuperview() }
        }
        #expect(await fixture.driver.listen { fixture.screen.window.addOverlay(dialog) } == "Erase?. Yes, button")
        #expect(await fixture.swipeForward(count: 2) == ["No, button", "Yes, button"])
        #expect(await fixture.press(.back) == "Behind, button")
    }

    @Test func namedActionsFollowTheirView() async {
        let removals = Record<Int>()
        let row = makeButton("Song").accessibility { $0.actions = [AccessibilityAction("Remove") { removals.add(1) }] }
        let fixture = await ReaderFixture(makeColumn { row })
        #expect(await fixture.swipeForward(count: 1) == ["Remove, button"])
        await fixture.driver.doubleTap()
        #expect(removals.count == 1)
    }

    @Test func speechIsInterruptedRepeatedAndQueued() async {
        let error = Label().accessibilityRole(.alert)
        let fixture = await ReaderFixture(makeColumn { [makeButton("One"), makeButton("Two"), error] })
        let hud = HUD(in: fixture.screen.window)
        fixture.synthesizer.duration = .seconds(2)
        #expect(await fixture.swipeForward(count: 1) == ["Two, button"])
        #expect(await fixture.driver.tap(fingerCount: 2) == "")
        #expect(fixture.synthesizer.interruptedUtterances == ["Two, button"])
        #expect(await fixture.driver.tap(fingerCount: 2) == "Two, button")

        let spoken = await fixture.driver.listen(seconds: 12) {
            for volume in 1...3 { hud.show(Label("Volume \(volume)")) }
            error.text = "No network"
        }
        #expect(spoken == "Volume 3 | No network")
    }

    @Test func controlsStayVisibleWhileTheReaderIsOn() async {
        let tap = TapGestureRecognizer()
        let button = makeButton("Play").id("play").autoHides(after: .seconds(3), toggledBy: tap)
        let fixture = await ReaderFixture(makeColumn { button }.gesture(tap))
        await fixture.driver.listen(seconds: 60)
        #expect(fixture.screen.alpha("play") == 1)
        fixture.reader = nil
        await fixture.driver.listen(seconds: 6)
        #expect(fixture.screen.alpha("play") == 0)
    }

    @Test func aPasswordAndItsKeysAreNotSpoken() async {
        let field = Label("hunter").accessibility {
            $0.role = .textField
            $0.value = "hunter"
            $0.isSecure = true
        }
        let key = makeButton("2") { field.text += "2" }.accessibilityRole(.key)
        let fixture = await ReaderFixture(makeColumn { [field, key] })
        #expect(fixture.firstUtterance == "password field")
        #expect(await fixture.swipeForward(count: 2) == ["Speak the keys aloud, button", "key"])
        #expect(await fixture.driver.doubleTap() == "typed")
        #expect(field.text == "hunter2" && !fixture.synthesizer.utterances.contains { $0.contains("2") })

        await fixture.driver.swipe(toward: .left)
        #expect(await fixture.driver.doubleTap() == "Do not speak the keys, button")
        #expect(await fixture.swipeForward(count: 2) == ["2", "password field"])
    }

    @Test func termsAndTheVoiceFollowTheLanguage() async {
        let fixture = await ReaderFixture(makeColumn { makeButton("Luce") })
        fixture.screen.window.language = "it"
        fixture.reader?.translate = { ["button": "pulsante"][$0] ?? $0 }
        #expect(await fixture.swipeForward(count: 1) == ["Luce, pulsante"])
        #expect(fixture.synthesizer.lastLanguage == "it")
    }

    @Test func anEmptyScreenAndAnIdleReaderDoNothing() async {
        let fixture = await ReaderFixture(View())
        #expect(await fixture.swipeForward(count: 1) == [""])
        #expect(await fixture.driver.doubleTap() == "")
        await fixture.driver.listen(seconds: 30)
        #expect(fixture.screen.clock.pendingTimerCount == 0)
    }
}
