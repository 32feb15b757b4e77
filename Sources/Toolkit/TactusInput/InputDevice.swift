import TactusCore

/// A device that libinput has accepted.
package struct InputDevice: Hashable, Sendable, CustomStringConvertible {
    package enum Ability: String, Sendable {
        case touch, pen, keys
        /// A pointer with absolute coordinates, as some USB touchscreens and all virtual machines present.
        case absolutePointer = "absolute pointer"
        /// A mouse, which is unused because there is no cursor.
        case relativePointer = "relative pointer"
    }

    package var name: String
    package var node: String
    package var abilities: [Ability]
    /// The range of the device's raw coordinates.
    package var range = Rect.zero
    /// The physical size, if the device reports a resolution.
    package var millimetres: Size?
    /// udev's `LIBINPUT_CALIBRATION_MATRIX`.
    package var udevMatrix = TouchMatrix.identity

    package init(name: String, node: String, abilities: [Ability]) {
        self.name = name
        self.node = node
        self.abilities = abilities
    }

    package var canTouch: Bool { abilities.contains { $0 != .keys && $0 != .relativePointer } }
    package var description: String { "\(name) (\(node))" }
}

/// A device that libinput could not open, or will not use.
package struct RejectedDevice: Equatable, Sendable {
    package let name: String
    package let node: String
    package let reason: String
}

/// One event of one finger, before calibration and rotation.
package struct Contact: Sendable {
    package var phase: TouchEvent.Phase
    /// The finger's identifier, which is the lowest number that was unused at touch-down.
    package var finger: Int
    /// The position, from 0 to 1 over the device's range.
    package var position: Point
    package var device: InputDevice
    /// The kernel's timestamp, on the clock of `Duration.uptime`.
    package var time: Duration

    package init(_ phase: TouchEvent.Phase, finger: Int, at position: Point, device: InputDevice, time: Duration) {
        self.phase = phase
        self.finger = finger
        self.position = position
        self.device = device
        self.time = time
    }

    /// The position in the device's own units.
    package var rawPosition: Point {
        device.range.origin + Point(x: position.x * device.range.width, y: position.y * device.range.height)
    }
}

/// An event from libinput: a contact, a key, or a change in the set of devices.
package enum InputEvent: Sendable {
    case contact(Contact)
    /// A key event with the kernel's `code` (such as `KEY_PLAYPAUSE`) and timestamp. `device` is the device name.
    case key(code: Int, isDown: Bool, device: String = "", time: Duration = .zero)
    case added(InputDevice)
    case removed(InputDevice)
    case rejected(RejectedDevice)
}
