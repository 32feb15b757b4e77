import TactusCore
import TactusUI
import TactusWidgets
import Testing

@MainActor @Suite struct ValueWidgetTests {
    @Test(arguments: Panel.all) func switchTogglesByTouchAndByKeys(panel: Panel) throws {
        var changes: [Bool] = []
        let toggle = Switch("Wi-Fi") { changes.append($0) }.id("switch")
        let fixture = WidgetFixture(toggle, on: panel)
        try fixture.tap("switch")
        #expect(fixture["switch"]?.value == 1 && fixture["switch"]?.role == .toggle)
        try fixture.select("switch")
        toggle.isOn = true
        toggle.isEnabled = false
        try fixture.tap("switch")
        #expect(changes == [true, false] && toggle.isOn && fixture["switch"]?.label == "Wi-Fi")
    }

    @Test func rowTogglesItsSwitchAsOneControl() throws {
        let toggle = Switch("Wi-Fi")
        let row = ListRow("Wi-Fi", subtitle: "Joins known networks", accessory: toggle).id("row")
        let fixture = WidgetFixture(row)
        fixture.tap(at: try fixture.getPoint(in: "row", across: 0.05))
        let accessibility = row.resolvedAccessibility
        #expect(accessibility.role == .toggle && accessibility.isOn == true)
        #expect(accessibility.label == "Wi-Fi" && accessibility.value == "Joins known networks")
        try fixture.select("row")
        #expect(!toggle.isOn)
    }

    @Test(arguments: Panel.all) func stepperStepsByTouchAndByKeysWithinItsRange(panel: Panel) throws {
        var changes: [Double] = []
        let stepper = Stepper("Gain", value: 0.1, in: 0...0.3, step: 0.1) { changes.append($0) }.id("gain")
        let fixture = WidgetFixture(stepper, on: panel)
        try fixture.tap("gain.up", "gain.up", "gain.up", "gain.down")
        try fixture.select("gain")
        fixture.press(.turn(-1), .turn(-1), .turn(-1), .arrow(.top))
        #expect(changes == [0.2, 0.3, 0.2, 0.1, 0, 0.1] && stepper.resolvedAccessibility.value == "0.1")
    }

    @Test func heldStepperRepeatsAndAddsNoStepOnRelease() throws {
        let stepper = Stepper("Count", value: 0, in: 0...100).id("count")
        let fixture = WidgetFixture(stepper)
        let point = try fixture.getPoint(in: "count.up")
        fixture.touch(.down, at: point)
        fixture.advance(0.85)
        fixture.touch(.up, at: point)
        fixture.advance(2)
        #expect(stepper.value == 5)
    }

    @Test(arguments: [(Double.nan, 1.0), (.infinity, 9), (-4, 1), (2.5, 2.5)])
    func invalidValuesAreClamped(value: Double, expected: Double) {
        let stepper = Stepper("", value: 5, in: 1...9, step: 0)
        stepper.value = value
        #expect(stepper.value == expected && ValueSlider("", value: value, in: 1...9).value == expected)
    }

    @Test(arguments: Panel.all) func sliderFollowsADragATapAndKeys(panel: Panel) throws {
        var commits: [Double] = []
        let slider = ValueSlider("Level", value: 5, in: 0...10, step: 1).id("level")
        slider.onCommit = { commits.append($0) }
        let fixture = WidgetFixture(slider, on: panel)
        fixture.drag(from: try fixture.getPoint(in: "level.thumb"), to: try fixture.getPoint(in: "level", across: 0.99))
        fixture.tap(at: try fixture.getPoint(in: "level", across: 0.01))
        try fixture.select("level")
        fixture.press(.turn(1))
        #expect(commits == [10, 0, 1])
    }

    @Test func cancelledDragRestoresTheSlidersValue() throws {
        var changes: [Double] = []
        let slider = ValueSlider("Level", value: 0.5) { changes.append($0) }.id("level")
        slider.onCommit = { _ in Issue.record("a cancelled drag was committed") }
        let fixture = WidgetFixture(slider)
        let end = try fixture.getPoint(in: "level", across: 1)
        fixture.touch(.down, at: try fixture.getPoint(in: "level"))
        fixture.touch(.move, at: end)
        slider.value = 0
        #expect(slider.isTracking && slider.value == 1)
        fixture.touch(.cancel, at: end)
        #expect(changes == [1, 0.5] && !slider.isTracking)
    }

    @Test func relativeSliderIgnoresATap() throws {
        let slider = ValueSlider("Volume", value: 0.1).id("volume")
        slider.jumpsToTouch = false
        let fixture = WidgetFixture(slider)
        let start = try fixture.getPoint(in: "volume", across: 0.8)
        fixture.tap(at: start)
        #expect(slider.value == 0.1)
        fixture.drag(from: start, to: try fixture.getPoint(in: "volume", across: 0.9))
        #expect((0.19...0.23).contains(slider.value))
    }

    @Test func verticalDragOnASliderScrollsItsList() throws {
        let slider = ValueSlider("Level", value: 0.5).id("level")
        let list = ScrollView(
            holding: Stack(.vertical) { [View().size(height: 200), slider, View().size(height: 900)] })
        let fixture = WidgetFixture(root: list)
        let start = try fixture.getPoint(in: "level", across: 0.2)
        fixture.drag(from: start, to: start - Point(x: 0, y: 100))
        #expect(slider.value == 0.5 && list.position > 50)
    }

    @Test func sliderAndStepperMirrorAndTheTimeWheelDoesNot() throws {
        let slider = ValueSlider("Level", value: 0.5).id("level")
        let fixture = WidgetFixture(
            Stack(.vertical) {
                slider
                Stepper("Count", value: 1, in: 0...9).id("count")
                TimeWheel("Time", hour: 6, minute: 30).id("time")
            })
        fixture.window.layoutDirection = .rightToLeft
        fixture.drag(from: try fixture.getPoint(in: "level"), to: try fixture.getPoint(in: "level", across: 0))
        #expect(slider.value == 1)
        #expect(try fixture.getPoint(in: "count.up").x < fixture.getPoint(in: "count.down").x)
        #expect(try fixture.getPoint(in: "time.hour").x < fixture.getPoint(in: "time.minute").x)
    }

    @Test(arguments: Panel.all) func timeWheelTurnsByDragTapAndKeys(panel: Panel) throws {
        var times: [[Int]] = []
        let wheel = TimeWheel("Alarm", hour: 23, minute: 0, minuteInterval: 15) { times.append([$0, $1]) }.id("time")
        let fixture = WidgetFixture(wheel, on: panel)
        fixture.drag(from: try fixture.getPoint(in: "time.hour"), to: try fixture.getPoint(in: "time.hour", down: 0.23))
        fixture.tap(at: try fixture.getPoint(in: "time.minute", down: 0.3))
        try fixture.select("time.minute")
        fixture.press(.turn(-1))
        #expect(times == [[0, 0], [0, 45], [0, 30]] && fixture["time.period"] == nil)
    }

    @Test func twelveHourWheelChangesThePeriodAtNoonAndKeepsAnOddMinute() throws {
        let wheel = TimeWheel("Alarm", hour: 11, minute: 47, minuteInterval: 5, uses24HourClock: false).id("time")
        let fixture = WidgetFixture(wheel)
        fixture.tap(at: try fixture.getPoint(in: "time.hour", down: 0.7))
        #expect(wheel.hour == 12 && wheel.minute == 47 && fixture["time.period"]?.value == 1)
        fixture.tap(at: try fixture.getPoint(in: "time.period", down: 0.1))
        #expect(wheel.hour == 0 && wheel.descendants.compactMap(\.resolvedAccessibility.value) == ["12", "47", "am"])
    }

    @Test func flingReportsItsFinalValueOnRelease() throws {
        let wheel = TimeWheel("Alarm", hour: 0, minute: 0).id("time")
        let fixture = WidgetFixture(wheel)
        let start = try fixture.getPoint(in: "time.minute", down: 0.9)
        fixture.touch(.down, at: start)
        fixture.advance(0.05)
        fixture.touch(.up, at: start - Point(x: 0, y: 120))
        let minuteOnRelease = wheel.minute
        fixture.advance(2)
        #expect(minuteOnRelease > 8 && wheel.minute == minuteOnRelease && fixture.countFrames(over: 1) == 0)
    }

    @Test func activityIndicatorNeedsFramesOnlyWhileItIsVisible() throws {
        let spinner = ActivityIndicator().id("spinner")
        let container = View().scene { spinner }
        let fixture = WidgetFixture(container)
        #expect(fixture.countFrames(over: 1) == 10 && fixture["spinner"]?.role == .progress)
        fixture.advance(0.1)
        #expect(try #require(fixture["spinner"]).frame.encloses(#require(fixture.renderDamage())))
        container.isHidden = true
        #expect(fixture.countFrames(over: 2) <= 1 && fixture.countFrames(over: 1) == 0)
        container.isHidden = false
        #expect(fixture.countFrames(over: 1) == 10)
        spinner.isAnimating = false
        #expect(fixture.countFrames(over: 1) == 0)
    }
}
