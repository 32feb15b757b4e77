import CEvdev
import TactusUdev

extension Udev {
    /// The input devices that have an event node.
    package var inputDevices: [UdevDevice] { devices(in: "input").filter(\.isEventNode) }
}

extension UdevDevice {
    var isEventNode: Bool { name.hasPrefix("event") && node != nil }

    /// The product name that the input device reports, or else its kernel name.
    package var inputName: String { parent?.attribute("name") ?? name }

    /// Whether the device reports absolute positions, as a touchscreen, a tablet or an absolute pointer does.
    package var hasPosition: Bool {
        let isOtherKind = ["JOYSTICK", "ACCELEROMETER", "TOUCHPAD"].contains { property("ID_INPUT_\($0)") != nil }
        return !isOtherKind && [ABS_Y, ABS_MT_POSITION_Y].contains { axes("abs") >> $0 & 1 == 1 }
    }

    /// Whether the device is a rotary encoder. It is read from `/sys`, since opening every input device is slow.
    package var isKnob: Bool {
        // On a device with keys, a single absolute axis is an artefact of its HID descriptor, not an encoder.
        let hasKeys = parent?.attribute("capabilities/key") != "0"
        let relative = axes("rel")
        let absolute = axes("abs")
        return isEventNode && relative.nonzeroBitCount + absolute.nonzeroBitCount == 1 && (absolute == 0 || !hasKeys)
    }

    /// The mask of its `abs` or `rel` axes.
    private func axes(_ kind: String) -> UInt64 {
        parent?.attribute("capabilities/\(kind)").flatMap { UInt64($0, radix: 16) } ?? 0
    }
}
