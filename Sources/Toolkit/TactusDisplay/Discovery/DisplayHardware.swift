import Glibc
import TactusCore
import TactusUdev

/// An interface for probing and opening displays. Tests mock it to simulate devices that no emulator provides.
package protocol DisplayHardware: AnyObject {
    /// Called when outputs may have been added, changed or removed.
    var onChange: () -> Void { get set }

    /// Probes the outputs of each device that `choice` allows. It is slow, so avoid it except on hotplug.
    func probe(_ choice: DisplayChoice) -> (outputs: [DisplayOutput], errors: [SystemError])
    func open(_ output: DisplayOutput) throws(SystemError) -> any Display
}

/// The real `DisplayHardware`: the DRM and framebuffer devices that udev lists.
package final class SystemDisplays: DisplayHardware {
    package var onChange: () -> Void = {}

    private let loop: EventLoop
    private let udev = Udev()
    private var monitor: UdevMonitor?
    /// The open DRM device. `probe` reuses its descriptor, since the kernel probes connectors only for the DRM master.
    private weak var cardInUse: DRMDevice?

    package init(loop: EventLoop) {
        self.loop = loop
        monitor = try? UdevMonitor(subsystems: ["drm", "graphics"], loop: loop) { [weak self] _ in self?.onChange() }
    }

    package func probe(_ choice: DisplayChoice) -> (outputs: [DisplayOutput], errors: [SystemError]) {
        var outputs: [DisplayOutput] = []
        var errors: [SystemError] = []
        for device in udev.cards + udev.framebuffers(for: choice) {
            guard let node = device.node, choice.allows(node) else { continue }
            do {
                if device.subsystem == "drm" {
                    outputs += try card(at: node).connectors(probing: true).map(\.output)
                } else {
                    outputs.append(try FramebufferDisplay.probe(node, driver: device.framebufferName))
                }
            } catch {
                errors.append(error)
            }
        }
        return (outputs, errors)
    }

    package func open(_ output: DisplayOutput) throws(SystemError) -> any Display {
        guard output.connector != nil else { return try FramebufferDisplay(output) }
        let card = try card(at: output.node)
        cardInUse = card
        return try KMSDisplay(output, card: card, loop: loop)
    }

    private func card(at node: String) throws(SystemError) -> DRMDevice {
        if let cardInUse, cardInUse.node == node { return cardInUse }
        return try DRMDevice(node: node)
    }
}

extension Udev {
    var cards: [UdevDevice] { devices(in: "drm").filter { $0.name.hasPrefix("card") && $0.node != nil } }

    /// Returns the framebuffer devices. A KMS driver's fbdev emulation is included only if `choice` names it.
    func framebuffers(for choice: DisplayChoice) -> [UdevDevice] {
        let cardParents = cards.map { $0.parent?.systemPath }
        return devices(in: "graphics").filter { device in
            guard let node = device.node else { return false }
            let standsIn = device.framebufferName.hasSuffix("drmfb") || cardParents.contains(device.parent?.systemPath)
            return !standsIn || (choice != .automatic && choice.allows(node))
        }
    }
}

extension UdevDevice {
    var framebufferName: String { attribute("name") ?? "framebuffer" }
}
