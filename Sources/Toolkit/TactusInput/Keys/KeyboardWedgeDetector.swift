import CEvdev
import TactusCore

/// A detector of RFID readers that emulate a keyboard. Such a reader types a whole number in one burst, usually
/// followed by Enter. Key codes are physical positions, so the number does not depend on the keyboard layout.
package final class KeyboardWedgeDetector {
    package enum Reading: Equatable, Sendable {
        case card(String, device: String)
        /// A single key press that was withheld as a possible first digit, but was followed by no other.
        case key(code: Int)
    }

    /// The longest interval between two keys of one number. It applies to kernel timestamps, so a stall of the UI does
    /// not split a number.
    private static let maxKeyInterval = Duration.milliseconds(200)
    private static let lengths = 4...64
    /// The time within which a repeated number is ignored, since some readers repeat it while the card is present.
    private static let repeatTime = Duration.milliseconds(1500)
    private static let characters: [Int: Character] = {
        let codes =
            [
                KEY_0, KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_A, KEY_B, KEY_C, KEY_D, KEY_E,
                KEY_F,
            ]
            + [KEY_KP0, KEY_KP1, KEY_KP2, KEY_KP3, KEY_KP4, KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9]
        return Dictionary(uniqueKeysWithValues: zip(codes.map { Int($0) }, "0123456789ABCDEF0123456789"))
    }()
    private static let enters = [KEY_ENTER, KEY_KPENTER].map { Int($0) }
    /// The Shift keys, which may precede the first digit and so are never treated as buttons.
    private static let shifts = [KEY_LEFTSHIFT, KEY_RIGHTSHIFT].map { Int($0) }
    /// The keys that readers type between the bytes of a number.
    private static let fillers = [KEY_SPACE, KEY_SEMICOLON, KEY_MINUS].map { Int($0) }

    private let scheduler: any Scheduler
    private let handler: (Reading) -> Void
    private var burst: (codes: [Int], device: String, time: Duration)?
    private var last: (number: String, time: Duration)?
    private var timer: Timer?

    package init(scheduler: any Scheduler, handler: @escaping (Reading) -> Void) {
        self.scheduler = scheduler
        self.handler = handler
    }

    /// The kernel's name for a key, such as `KEY_PROG1`.
    package static func name(ofKey code: Int) -> String {
        String(library: libevdev_event_code_get_name(UInt32(EV_KEY), UInt32(clamping: code))) ?? "KEY_\(code)"
    }

    /// Processes a key press, and returns whether it is or may be part of a number, and so must not be handled as a
    /// key.
    package func consumeKey(code: Int, from device: String, at time: Duration) -> Bool {
        if let burst, burst.device == device, burst.time + Self.maxKeyInterval < time { finish() }
        guard burst == nil || burst?.device == device else { return false }
        if Self.enters.contains(code) {
            let endsNumber = (burst?.codes.count ?? 0) >= Self.lengths.lowerBound
            finish()
            return endsNumber
        }
        guard Self.characters[code] != nil else {
            return Self.shifts.contains(code) || burst != nil && Self.fillers.contains(code)
        }
        burst = ((burst?.codes ?? []).prefix(Self.lengths.upperBound) + [code], device, time)
        timer?.cancel()
        timer = scheduler.schedule(after: Self.maxKeyInterval * 2) { [weak self] in self?.finish() }
        return true
    }

    private func finish() {
        timer?.cancel()
        guard let (codes, device, time) = burst.take() else { return }
        if codes.count == 1 { return handler(.key(code: codes[0])) }
        guard Self.lengths.contains(codes.count) else { return }
        let number = String(codes.compactMap { Self.characters[$0] })
        let isRepeat = last.map { $0.number == number && time - $0.time < Self.repeatTime } ?? false
        last = (number, time)
        if !isRepeat { handler(.card(number, device: device)) }
    }
}
