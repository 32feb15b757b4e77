import CEvdev
import TactusCore

/// The capabilities of an evdev device, which suffice to create a uinput copy of it.
package struct DeviceDescription: Equatable, Sendable {
    package struct Axis: Equatable, Sendable {
        package var minimum: Int32
        package var maximum: Int32
        package var fuzz: Int32
        package var flat: Int32
        /// Units per millimetre; zero if unknown.
        package var resolution: Int32
    }

    package var name = ""
    /// Bus, vendor, product and version.
    package var identity: [UInt16] = [0, 0, 0, 0]
    package var properties: Set<Int> = []
    /// The codes of each type of event.
    package var codes: [Int: Set<Int>] = [:]
    package var axes: [Int: Axis] = [:]

    /// The range of raw coordinates, as libinput scales them, or nil without absolute X and Y axes.
    package var range: Rect? {
        guard let x = axes[Int(ABS_MT_POSITION_X)] ?? axes[Int(ABS_X)],
            let y = axes[Int(ABS_MT_POSITION_Y)] ?? axes[Int(ABS_Y)]
        else { return nil }
        let left = Double(x.minimum)
        let top = Double(y.minimum)
        return Rect(x: left, y: top, width: Double(x.maximum) - left + 1, height: Double(y.maximum) - top + 1)
    }

    /// A one-line summary, such as `multitouch with 10 slots, X 0…799, Y 0…479, direct, 1 key`.
    package var summary: String {
        var parts: [String] = []
        if axes[Int(ABS_MT_POSITION_X)] != nil {
            parts.append(
                axes[Int(ABS_MT_SLOT)].map { "multitouch with \(Int($0.maximum) + 1) slots" }
                    ?? "multitouch without slots")
        }
        if let range {
            let edges = [range.x, range.maxX - 1, range.y, range.maxY - 1].map { Int(rounding: $0) }
            parts.append("X \(edges[0])…\(edges[1]), Y \(edges[2])…\(edges[3])")
        } else {
            parts += axes.keys.sorted().map { RawEvent.name(type: Int(EV_ABS), code: $0) }
        }
        if properties.contains(Int(INPUT_PROP_DIRECT)) { parts.append("direct") }
        parts += (codes[Int(EV_REL)] ?? []).sorted().map { RawEvent.name(type: Int(EV_REL), code: $0) }
        let keys = (codes[Int(EV_KEY)] ?? []).sorted()
        parts += keys.count > 3 ? ["\(keys.count) keys"] : keys.map { RawEvent.name(type: Int(EV_KEY), code: $0) }
        return parts.isEmpty ? "no keys or axes" : parts.joined(separator: ", ")
    }
}

/// A kernel `input_event`.
package struct RawEvent: Equatable, Sendable {
    package var time: Duration
    package var type: UInt16
    package var code: UInt16
    package var value: Int32

    /// Returns the kernel's name for an event code, such as `ABS_X`.
    static func name(type: Int, code: Int) -> String {
        String(library: libevdev_event_code_get_name(UInt32(type), UInt32(code))) ?? "code \(code)"
    }
}
