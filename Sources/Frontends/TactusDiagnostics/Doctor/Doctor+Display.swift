import TactusDisplay
import TactusKiosk

extension Doctor {
    /// The checks of the display, the process that has it open, its size, the console and the backlight.
    var displayChecks: [Check] {
        let candidates = (options.display.isMemory ? .automatic : options.display).ranking(inventory.displays.outputs)
        guard let output = candidates.first(where: { $0.description == kiosk?.display?.output }) ?? candidates.first
        else {
            return [missingDisplay]
        }
        let geometry = ScreenGeometry(output: output, options: options, inputs: inventory.touchDevices)
        let activeDisplay = kiosk?.usesMemory == false ? kiosk?.display : nil
        let display = Check.display(
            output, method: activeDisplay?.method, hasTouch: inventory.inputs.contains(where: \.hasPosition))
        return [display, holder(of: output), panelSize(activeDisplay?.panel ?? PanelReport(geometry))]
            + [activeDisplay == nil ? nil : console, backlight].compactMap { $0 }
    }

    private var missingDisplay: Check {
        let outputs = inventory.displays.outputs
        if case .device(let path) = options.display, let other = DisplayChoice.automatic.ranking(outputs).first {
            return .fail(
                "display", "display.device is \(path), where nothing is connected; but there is \(other.summary)",
                fix: "Run 'tactus config set display.device auto'. Card numbers can change between boots.")
        }
        guard outputs.isEmpty else {
            return .fail(
                "display", "nothing is connected: " + outputs.map(\.summary).joined(separator: "; "),
                fix:
                    "Check the cable and switch the screen on. A DSI, DPI or SPI panel needs its overlay: see 'tactus setup --help'."
            )
        }
        let cards = inventory.displays.cards
        return .fail(
            "display",
            cards.isEmpty
                ? "there is no DRM card and no framebuffer" : "\(cards.joined(separator: " and ")) has no connector",
            fix: "On a Pi, config.txt needs dtoverlay=vc4-kms-v3d and the panel's overlay: see 'tactus setup --help'. "
                + "With no screen, use 'tactus run --display memory:800x480' and 'tactus mirror'.")
    }

    private func holder(of output: DisplayOutput) -> Check {
        let name = "display holder"
        if kiosk?.usesMemory == true {
            return .warn(name, "the kiosk draws into memory, not on \(output)", fix: "Start it with --display auto.")
        }
        if let kiosk, kiosk.display != nil { return .ok(name, "the kiosk, process \(kiosk.process)") }
        let others = Processes().findHolders(display: output.node).filter { $0.id != kiosk?.process }
        guard others.isEmpty else {
            return .fail(
                name, "\(output.node) is held by " + others.map(\.description).joined(separator: " and "),
                fix: "Stop it. For a desktop, run 'sudo systemctl set-default multi-user.target' and reboot.")
        }
        guard let displayError = kiosk?.displayError else {
            return .ok(name, "no program is seen to hold \(output.node)")
        }
        return .fail(
            name, "the kiosk shows nothing: \(displayError)",
            fix: kiosk?.isSwitchedAway == true
                ? "Switch back: for the service, Ctrl+Alt+F7 or 'sudo chvt 7'."
                : "Run 'sudo tactus doctor', which can see every user's programs, and read 'tactus logs'.")
    }

    private func panelSize(_ panel: PanelReport) -> Check {
        let detail = "\(panel.size); turned \(panel.rotation)°"
        guard panel.isAssumed else { return .ok("panel size", detail) }
        return .warn(
            "panel size", detail,
            fix:
                "Measure the picture, run 'tactus config set display.size_mm WxH', and check it with 'tactus test display'."
        )
    }

    private var console: Check {
        guard kiosk?.holdsConsole == false else {
            return .ok("console", "the kiosk has hidden its text and muted its keyboard")
        }
        return .warn(
            "console", "the kiosk has no console of its own, so Ctrl+Alt+F2 does not work while it runs",
            fix: "Run it as the service, or from a login on the device's own keyboard.")
    }

    private var backlight: Check? {
        guard let light = Backlight() else { return nil }
        guard !account.can(.write, light.directory / "brightness") else {
            return .ok("backlight", light.directory.description)
        }
        return .warn(
            "backlight", "\(account.name) may not write \(light.directory)/brightness, so the screen cannot dim",
            fix: "Install the package, whose udev rule gives it to the video group, and reboot.")
    }
}

extension Check {
    /// Returns the check of `output`. A DSI panel is always listed as connected, so a missing touch controller, which
    /// shares its cable, indicates a loose cable.
    static func display(_ output: DisplayOutput, method: String?, hasTouch: Bool) -> Check {
        let detail = output.summary + (method.map { ", \($0)" } ?? "")
        guard output.connector?.hasPrefix("DSI") == true, !hasTouch else { return .ok("display", detail) }
        return .warn(
            "display", "\(detail); but DSI always shows as connected, and the panel's touch does not answer",
            fix: "If the screen is dark, switch off, seat both ends of the ribbon again, and check the panel's power.")
    }
}
