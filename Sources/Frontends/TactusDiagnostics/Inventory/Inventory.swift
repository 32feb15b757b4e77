import TactusAudioEngine
import TactusControl
import TactusCore
import TactusDisplay
import TactusInput
import TactusUdev

/// The displays, input devices and sound cards of this machine, for `tactus devices` and `tactus doctor`.
package struct Inventory {
    struct Input {
        let name: String
        let node: String
        /// libevdev's description of the device, or the error from opening it.
        let evdevSummary: String
        /// Whether and how libinput accepted the device, or nil if libinput never saw it.
        let status: InputDeviceStatus?
        let isKnob: Bool
        /// Whether the device has absolute X and Y axes, whatever libinput classifies it as.
        let hasPosition: Bool
        let isIgnoredByRule: Bool

        var use: String {
            if isKnob { return "passed over; Tactus reads it as a volume knob" }
            return status?.summary
                ?? (isIgnoredByRule
                    ? "not used: a udev rule sets LIBINPUT_IGNORE_DEVICE" : "not used: udev has not announced it")
        }
    }

    let kiosk: KioskReport?
    let displays: DisplayScan
    let inputs: [Input]
    let readings: DeviceReadings
    /// The touch devices that libinput accepted in this process. Empty while a kiosk with a real display is running.
    let touchDevices: [InputDevice]

    var cards: [ALSACard] { readings.cards }

    /// - Parameter client: The connection to the running kiosk, if there is one.
    package init(display choice: DisplayChoice, client: ControlClient?) {
        kiosk = client.flatMap { try? KioskReport(asking: $0) }
        let readings =
            (kiosk == nil ? nil : try? client?.query(["devices", "readings"], for: DeviceReadings.self))
            ?? DeviceReadings()
        self.readings = readings
        displays = DisplayScan(choice: choice)

        let devices = Udev().inputDevices
        var statuses = kiosk?.inputs ?? []
        var accepted: [InputDevice] = []
        if kiosk?.usesMemory != false, !devices.isEmpty, let loop = try? EventLoop() {
            _ = try? Libinput(loop: loop) { event in
                if case .added(let device) = event { accepted.append(device) }
                if case .rejected(let device) = event { statuses.append(InputDeviceStatus(device)) }
            }
        }
        touchDevices = accepted.filter(\.canTouch)
        inputs = devices.compactMap {
            Input($0, statuses: statuses + accepted.map(InputDeviceStatus.init), readings: readings)
        }
    }
}

extension Inventory.Input {
    fileprivate init?(_ device: UdevDevice, statuses: [InputDeviceStatus], readings: DeviceReadings) {
        guard let node = device.node else { return nil }
        self.init(
            name: device.inputName, node: node, evdevSummary: readings.kernelViews[node] ?? "it has only just come",
            status: statuses.first { $0.node == node && $0.name.trimmed == device.inputName.trimmed },
            isKnob: device.isKnob,
            hasPosition: device.hasPosition,
            isIgnoredByRule: device.property("LIBINPUT_IGNORE_DEVICE").map { $0 != "0" } ?? false)
    }
}
