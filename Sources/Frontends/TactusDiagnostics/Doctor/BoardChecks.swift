import TactusCore
import TactusHost

/// The doctor's checks of temperature, power supply and read-only root, each omitted where it does not apply.
struct BoardChecks {
    var sys: Path = "/sys"
    /// Whether the running kiosk has seen undervoltage, or nil if no kiosk is running.
    var hadUndervoltage: Bool?

    func run() -> [Check] { [temperature, power, protection].compactMap { $0 } }

    /// The temperature check. A Pi throttles from 80 °C, and further from 85 °C.
    private var temperature: Check? {
        guard let thousandths = Files.text(sys / "class/thermal/thermal_zone0/temp").flatMap({ Int($0) }) else {
            return nil
        }
        let detail = "\(thousandths / 1000) °C"
        guard thousandths >= 80_000 else { return .ok("temperature", detail) }
        let fix = "Give the case some air, or fit a heat sink."
        return thousandths < 85_000
            ? .warn("temperature", "\(detail), at which the processor slows down", fix: fix)
            : .fail("temperature", "\(detail), at which the processor slows down hard", fix: fix)
    }

    private var power: Check? {
        guard let isLow = PowerMonitor.readUndervoltageAlarm(sys: sys) else { return nil }
        let fix =
            "Use the official power supply and a short cable. Low voltage causes clicks, false touches and damaged cards."
        if isLow { return .fail("power", "undervoltage: the supply is too weak", fix: fix) }
        guard let hadUndervoltage else {
            return .ok("power", "no undervoltage now; only a running kiosk notes past dips")
        }
        return hadUndervoltage
            ? .warn("power", "there has been undervoltage since the kiosk started", fix: fix)
            : .ok("power", "no undervoltage since the kiosk started")
    }

    private var protection: Check? {
        guard RootProtection().hasFailed else { return nil }
        return .fail(
            "read-only root", "it was asked for, but this boot's root is writable",
            fix:
                "It needs an initramfs. Put auto_initramfs=1 in config.txt, run 'sudo update-initramfs -u', and restart."
        )
    }
}
