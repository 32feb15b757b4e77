import TactusControl
import TactusCore
import TactusInput
import TactusText
import TactusUdev

/// A player of evemu recordings, which creates a uinput copy of the recorded device.
package struct TouchReplay {
    private static let sizeLimit = 32 << 20

    package let recording: Recording

    package init(file: Path) throws {
        let bytes = try Files.read(file, limit: Self.sizeLimit)
        do { recording = try Recording(parsing: TextDecoder.standard.decodeFile(bytes)) } catch {
            throw TactusError("\(file): \(error)")
        }
    }

    /// Replays the recording, and throws if `kiosk` rejects the device. A `speed` of 1 keeps the original timing.
    package func play(for kiosk: ControlClient?, speed: Double) throws {
        let device: VirtualDevice
        do {
            device = try VirtualDevice(recording.device)
        } catch {
            let fix =
                error.isDenied
                ? "Use sudo." : error.isMissing ? "Run 'sudo modprobe uinput'." : "Its description may be damaged."
            throw TactusError("\(error). \(fix)")
        }
        if let node = device.node { try awaitReaders(of: node, kiosk: kiosk) }
        let start = Duration.uptime
        for event in recording.events {
            let wait = start + event.time / speed - .uptime
            if wait > .zero { Thread.sleep(for: wait) }
            try device.send(event)
        }
        // Removing the device drops unread events. Two round trips ensure that the kiosk's loop has read them.
        Thread.sleep(for: .milliseconds(200))
        for _ in 0..<2 { try kiosk?.call(["version"]) }
        withExtendedLifetime(device) {}
    }

    /// Waits until udev and any kiosk have opened `node`, since earlier events would be lost.
    private func awaitReaders(of node: String, kiosk: ControlClient?) throws {
        let deadline = Duration.uptime + .seconds(30)
        while .uptime < deadline {
            Thread.sleep(for: .milliseconds(100))
            guard let udevDevice = Udev().device(named: Path(node).name.description, in: "input"),
                udevDevice.isInitialized
            else {
                continue
            }
            guard let report = try kiosk.map(KioskReport.init(asking:)), !report.usesMemory, !udevDevice.isKnob else {
                return Thread.sleep(for: .milliseconds(500))
            }
            guard
                let verdict = report.inputs.first(where: {
                    $0.node == node && $0.name.trimmed == udevDevice.inputName.trimmed
                })
            else { continue }
            guard let rejection = verdict.rejection else { return }
            throw TactusError("the kiosk does not use \(verdict.name): \(rejection)")
        }
        throw TactusError("\(node) was made, but neither udev nor the kiosk took notice of it. See 'tactus doctor'.")
    }
}
