import TactusCore

/// A converter from libinput events to contacts, each of which has a finger and a position, and ends exactly once.
struct ContactTracker {
    private struct Slot: Hashable {
        let node: String
        let number: Int32
    }

    private var down: [Slot: Contact] = [:]
    /// The last position in each slot, for pointer button and touch-up events, which carry none.
    private var lastPositions: [Slot: Point] = [:]

    /// Returns the contact for `step`, or nil if it is not a touch, as when a pointer hovers.
    mutating func makeContact(_ step: ContactStep, on device: InputDevice) -> Contact? {
        let slot = Slot(node: device.node, number: step.slot)
        guard let position = step.position ?? lastPositions[slot] else { return nil }
        lastPositions[slot] = position
        guard (step.phase == .down) == (down[slot] == nil) else { return nil }
        let finger = down[slot]?.finger ?? (0...).first { free in !down.values.contains { $0.finger == free } } ?? 0
        let contact = Contact(step.phase, finger: finger, at: position, device: device, time: step.time)
        down[slot] = step.phase == .down || step.phase == .move ? contact : nil
        return contact
    }

    /// Discards the state of a removed `device`, and returns a `.cancel` contact for each of its active touches.
    mutating func remove(_ device: InputDevice) -> [Contact] {
        let orphans = down.values.filter { $0.device.node == device.node }
        down = down.filter { $0.key.node != device.node }
        lastPositions = lastPositions.filter { $0.key.node != device.node }
        return orphans.map { Contact(.cancel, finger: $0.finger, at: $0.position, device: device, time: .uptime) }
    }
}
