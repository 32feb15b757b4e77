import TactusCore
import TactusInput

extension Doctor {
    /// The checks of the touch devices and their calibration.
    var touchChecks: [Check] {
        let usable = inventory.inputs.compactMap(\.status).filter(\.canTouch)
        guard !usable.isEmpty else { return [missingTouch] }
        let devices = usable.map { "\($0.name) (\($0.node)): \($0.summary)" }
        return [.ok("touch", devices.joined(separator: "; ")), calibration(of: usable)]
    }

    private var missingTouch: Check {
        guard let candidate = inventory.inputs.first(where: \.hasPosition) else {
            return .fail(
                "touch", "no touch device is present",
                fix:
                    "Check the panel's USB lead or ribbon. An I²C or SPI touch chip needs its overlay: see 'tactus setup --help'."
            )
        }
        let detail = "\(candidate.name) (\(candidate.node)) is \(candidate.use)"
        if candidate.isIgnoredByRule {
            return .fail("touch", detail, fix: "Remove that rule from /etc/udev/rules.d, and plug the panel in again.")
        }
        guard (kiosk?.account ?? .current).can(.readAndWrite, Path(candidate.node)) else {
            guard kiosk == nil, account.can(.readAndWrite, Path(candidate.node)) else {
                return .fail("touch", detail, fix: "Give \(account.name) access to it, as 'permissions' says.")
            }
            return .warn(
                "touch", "\(candidate.name) is present, but you may not open it to try it",
                fix: "Start the kiosk, or run 'sudo tactus doctor'.")
        }
        // A udev rule cannot escape these characters, but `?` matches them.
        let pattern = String(candidate.name.map { #""\|*["#.contains($0) ? "?" : $0 })
        return .fail(
            "touch", detail,
            fix: "If it is a touchscreen, say so in /etc/udev/rules.d/99-touch.rules and plug it in again: "
                + #"ATTRS{name}=="\#(pattern)", ENV{ID_INPUT_TOUCHSCREEN}="1", ENV{ID_INPUT_TABLET}="""#)
    }

    private func calibration(of devices: [InputDeviceStatus]) -> Check {
        let name = "calibration"
        let saved: Calibration
        do {
            saved = try Calibration(loading: Calibration.file(in: sources.stateDirectory))
        } catch {
            return .fail(
                name, error.description, fix: "Run 'tactus calibrate', or 'tactus calibrate --reset' to do without.")
        }
        let rotation = kiosk?.display.flatMap { Rotation(rawValue: $0.panel.rotation) } ?? options.rotation ?? .none
        var findings: [String] = []
        for device in devices {
            let udev = TouchMatrix(device.udevMatrix) ?? .identity
            if saved.matrices[device.name] != nil {
                findings.append("\(device.name) is calibrated")
            } else if let udevRotation = udev.rotation, udevRotation != .none, udevRotation != rotation {
                return .warn(
                    name,
                    "a udev rule turns \(device.name) by \(udevRotation.rawValue)°, but the picture is turned by \(rotation.rawValue)°",
                    fix: "If touches miss, remove the LIBINPUT_CALIBRATION_MATRIX rule or run 'tactus calibrate'.")
            } else {
                findings.append(
                    "\(device.name) " + (udev == .identity ? "is used as it reports" : "has a matrix from udev"))
            }
        }
        return .ok(name, findings.joined(separator: "; "))
    }
}
