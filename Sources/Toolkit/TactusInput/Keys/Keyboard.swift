import CEvdev
import TactusCore

/// The translator from key codes to `Key` values. It also implements key repeat, which libinput omits, and terminal
/// switching.
package final class Keyboard {
    package enum Action: Equatable, Sendable {
        case press(Key)
        /// A long press of the select key, which is reported only if `tellsHolds` is set.
        case hold
        /// Ctrl+Alt and a function key.
        case switchConsole(Int)
        /// Ctrl+C.
        case interrupt
    }

    private static let repeatDelay = Duration.milliseconds(400)
    private static let repeatInterval = Duration.milliseconds(120)
    private static let holdDelay = Duration.milliseconds(600)
    private static let holdInterval = Duration.seconds(1)

    /// Whether select sends `.press` on release, or else `.hold` after `holdDelay` and then Back every `holdInterval`.
    package var tellsHolds = false

    private let scheduler: any Scheduler
    private let handler: (Action) -> Void
    private var held: Set<Int> = []
    private var repetition: Timer?
    private var isSelectPending = false

    package init(scheduler: any Scheduler, handler: @escaping (Action) -> Void) {
        self.scheduler = scheduler
        self.handler = handler
    }

    package func handle(code: Int, isDown: Bool) {
        repetition?.cancel()
        guard isDown else {
            held.remove(code)
            if isSelectPending, Key(code: code) == .select {
                isSelectPending = false
                handler(.press(.select))
            }
            return
        }
        held.insert(code)
        if isControlHeld {
            if code == KEY_C { handler(.interrupt) }
            if isHeld(KEY_LEFTALT, KEY_RIGHTALT), (Int(KEY_F1)...Int(KEY_F10)).contains(code) {
                handler(.switchConsole(code - Int(KEY_F1) + 1))
            }
        } else if tellsHolds, Key(code: code) == .select {
            isSelectPending = true
            hold(.hold, after: Self.holdDelay)
        } else if let key = Key(code: code) {
            press(key, repeatingAfter: Self.repeatDelay)
        }
    }

    /// Whether either Ctrl key is down, in which case keys such as C are not digits of an RFID card number.
    package var isControlHeld: Bool { isHeld(KEY_LEFTCTRL, KEY_RIGHTCTRL) }

    private func isHeld(_ left: Int32, _ right: Int32) -> Bool { held.contains(Int(left)) || held.contains(Int(right)) }

    private func hold(_ action: Action, after delay: Duration) {
        repetition = scheduler.schedule(after: delay) { [weak self] in
            self?.isSelectPending = false
            self?.hold(.press(.back), after: Self.holdInterval)
            self?.handler(action)
        }
    }

    private func press(_ key: Key, repeatingAfter delay: Duration) {
        if key.repeats {
            repetition = scheduler.schedule(after: delay) { [weak self] in
                self?.press(key, repeatingAfter: Self.repeatInterval)
            }
        }
        handler(.press(key))
    }
}
