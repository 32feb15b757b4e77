import CEvdev
import TactusCore
import Testing

@testable import TactusInput

@Suite struct KeysAndContactsTests {
    @Test func onlyKeysThatAdjustRepeat() {
        let clock = ManualClock()
        var actions: [Keyboard.Action] = []
        let keyboard = Keyboard(scheduler: clock) { actions.append($0) }
        for code in [KEY_NEXTSONG, KEY_VOLUMEUP] {
            keyboard.handle(code: Int(code), isDown: true)
            clock.advance(by: .milliseconds(600))
            keyboard.handle(code: Int(code), isDown: false)
            clock.advance(by: .seconds(5))
        }
        #expect(actions == [.press(.next), .press(.volumeUp), .press(.volumeUp), .press(.volumeUp)])
    }

    @Test(arguments: [(599, [Keyboard.Action.press(.select)]), (600, [.hold]), (1600, [.hold, .press(.back)])])
    func withAFocusTheSelectKeyIsPressedOrHeld(milliseconds: Int, expected: [Keyboard.Action]) {
        let clock = ManualClock()
        var actions: [Keyboard.Action] = []
        let keyboard = Keyboard(scheduler: clock) { actions.append($0) }
        keyboard.tellsHolds = true
        keyboard.handle(code: Int(KEY_ENTER), isDown: true)
        clock.advance(by: .milliseconds(milliseconds))
        keyboard.handle(code: Int(KEY_ENTER), isDown: false)
        clock.advance(by: .seconds(5))
        #expect(actions == expected)
    }

    @Test func consoleShortcuts() {
        var actions: [Keyboard.Action] = []
        let keyboard = Keyboard(scheduler: ManualClock()) { actions.append($0) }
        for code in [KEY_C, KEY_F2, KEY_LEFTCTRL, KEY_C, KEY_F2, KEY_RIGHTALT, KEY_F3] {
            keyboard.handle(code: Int(code), isDown: true)
        }
        #expect(actions == [.interrupt, .switchConsole(3)])
    }

    @Test func knobs() {
        func turn(_ knob: Knob, _ type: Int32, _ values: [Int32]) -> [Key] {
            var knob = knob
            return values.flatMap { knob.keys(for: RawEvent(time: .zero, type: UInt16(type), code: 0, value: $0)) }
        }
        #expect(turn(Knob(), EV_REL, [1, -2]) == [.volumeUp, .volumeDown, .volumeDown])
        #expect(turn(Knob(), EV_REL, [.min]).count == 5)
        let rollingOver = Knob(axis: (.init(minimum: 0, maximum: 24, fuzz: 0, flat: 0, resolution: 0), 22))
        #expect(turn(rollingOver, EV_ABS, [23, 0, 23]) == [.volumeUp, .volumeUp, .volumeDown])
    }

    @Test func contactsKeepTheirFingersAndEndOnce() {
        let (panel, tablet) = (
            InputDevice(name: "a", node: "a", abilities: [.touch]),
            InputDevice(name: "b", node: "b", abilities: [.absolutePointer])
        )
        let place = Point(x: 0.25, y: 0.5)
        var tracker = ContactTracker()
        func follow(_ phase: TouchEvent.Phase, _ position: Point?, on device: InputDevice) -> Contact? {
            tracker.makeContact(ContactStep(phase: phase, slot: 0, position: position, time: .zero), on: device)
        }
        #expect(follow(.down, .zero, on: panel)?.finger == 0)
        #expect(follow(.move, place, on: tablet) == nil)
        let press = follow(.down, nil, on: tablet)
        #expect(press?.finger == 1 && press?.position == place)
        #expect(follow(.up, nil, on: tablet)?.position == place)
        #expect(follow(.up, nil, on: tablet) == nil)
        #expect(tracker.remove(panel).map(\.phase) == [.cancel])
        #expect(tracker.remove(panel).isEmpty)
    }
}
