import TactusCore
import TactusHost

/// The state of the card image's two system slots, as its boot script and RAUC's backend record it in files.
package struct SystemSlots: Equatable, Sendable {
    /// The state of the slot that is not running.
    enum State: String {
        /// It has been committed before, so it can be rolled back to.
        case good
        /// It is empty, or partly written.
        case bad
        /// The next restart is its trial boot.
        case pending
        /// It was pending, and was not committed.
        case failed
    }

    package let release: SystemRelease
    /// The kind of device, which a bundle must name.
    let compatible: String
    /// The running slot, `A` or `B`.
    let bootedSlot: String
    /// Whether the running slot is uncommitted, so that any reset returns to the other one.
    package let isOnTrial: Bool
    let otherState: State

    var otherSlot: String { Self.getOtherSlot(of: bootedSlot) }

    /// Reads the files. Returns nil on a system that was not made from the image. It blocks.
    package init?(of machine: Machine) {
        guard let text = Files.text(machine.resolve(Machine.imageReleaseFile)) else { return nil }
        let fields = Dictionary(text.lines.map { $0.cut(at: "=") }) { $1 }
        release = SystemRelease(version: fields["VERSION"] ?? "", build: fields["BUILD"] ?? "")
        compatible = fields["COMPATIBLE"] ?? ""
        bootedSlot = Files.text(machine.resolve("/run/tactus-image/slot")) ?? "A"
        isOnTrial = Files.exists(machine.resolve("/run/tactus-image/trial"))
        let stateFile = machine.resolve("/var/lib/tactus-image/slot-\(Self.getOtherSlot(of: bootedSlot))")
        otherState = Files.text(stateFile).flatMap(State.init) ?? .bad
    }

    private static func getOtherSlot(of slot: String) -> String { slot == "A" ? "B" : "A" }
}
