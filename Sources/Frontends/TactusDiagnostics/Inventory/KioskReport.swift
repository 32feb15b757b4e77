import Glibc
import TactusControl
import TactusInput
import TactusKiosk

/// The reply of the `devices` route: the running kiosk's display and inputs, which a client may be unable to open.
struct KioskReport: Codable, Sendable {
    struct ActiveDisplay: Codable {
        var output: String
        var method: String
        var panel: PanelReport
    }

    var process: Int32
    var account: Account
    var usesMemory: Bool
    var display: ActiveDisplay?
    var displayError: String?
    var isSwitchedAway: Bool
    var holdsConsole: Bool
    var inputs: [InputDeviceStatus]
}

extension KioskReport {
    @MainActor
    init(of kiosk: Kiosk) {
        self.init(
            process: getpid(), account: .current,
            usesMemory: kiosk.options.display.isMemory,
            display: kiosk.display.map {
                ActiveDisplay(output: $0.output.description, method: $0.method, panel: PanelReport(kiosk.geometry))
            },
            displayError: kiosk.displayError, isSwitchedAway: kiosk.isSwitchedAway, holdsConsole: kiosk.holdsConsole,
            inputs: kiosk.inputDevices.map(InputDeviceStatus.init)
                + kiosk.rejectedInputs.values.map(InputDeviceStatus.init))
    }

    init(asking client: ControlClient) throws { self = try client.query(["devices"], for: KioskReport.self) }
}

/// The panel's size, as text, and its rotation in degrees.
struct PanelReport: Codable {
    var size: String
    var isAssumed: Bool
    var rotation: Int

    init(_ geometry: ScreenGeometry) {
        size = geometry.size.description
        isAssumed = geometry.size.source == .assumed
        rotation = geometry.rotation.rawValue
    }
}

/// libinput's acceptance or rejection of one device.
struct InputDeviceStatus: Codable {
    var name: String
    var node: String
    var abilities: [String] = []
    var canTouch = false
    var udevMatrix = TouchMatrix.identity.coefficients
    /// The reason that the device is not used, or nil if it is used.
    var rejection: String?

    init(_ device: InputDevice) {
        name = device.name
        node = device.node
        abilities = device.abilities.map(\.rawValue)
        canTouch = device.canTouch
        udevMatrix = device.udevMatrix.coefficients
    }

    init(_ device: RejectedDevice) {
        name = device.name
        node = device.node
        rejection = device.reason
    }

    var summary: String { rejection.map { "not used: \($0)" } ?? abilities.joined(separator: ", ") }
}
