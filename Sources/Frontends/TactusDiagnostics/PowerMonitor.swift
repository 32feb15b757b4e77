import TactusCore
import TactusUdev

/// A monitor that latches a Raspberry Pi's undervoltage alarm, which the kernel clears two seconds after each dip.
package final class PowerMonitor {
    package private(set) var hadUndervoltage = false
    package let changes = Signal<Void>()

    private let sys: Path
    private var monitor: UdevMonitor?

    package init(loop: EventLoop, sys: Path = "/sys") {
        self.sys = sys
        // The driver sends an event when it loads, and at each change of the alarm.
        monitor = try? UdevMonitor(subsystems: ["hwmon"], loop: loop) { [weak self] _ in self?.check() }
        check()
    }

    func check() {
        guard !hadUndervoltage, Self.readUndervoltageAlarm(sys: sys) == true else { return }
        hadUndervoltage = true
        changes.emit()
    }

    /// Returns whether the alarm under `sys` is set, or nil if the board has no voltage sensor.
    static func readUndervoltageAlarm(sys: Path) -> Bool? {
        ((try? Files.list(sys / "class/hwmon")) ?? []).map { sys / "class/hwmon" / $0 }
            .first { Files.text($0 / "name") == "rpi_volt" }.flatMap { Files.text($0 / "in0_lcrit_alarm") }
            .map { $0 == "1" }
    }
}
