import TactusCore
import TactusHost

/// The systemd unit of a receiver, which runs Debian's daemons with a configuration from Tactus. Every call blocks.
package enum ReceiverService: String, CaseIterable, Sendable {
    case airplay, bluetooth

    package var title: String { self == .airplay ? "AirPlay" : "Bluetooth" }
    package var unit: String { "tactus-\(rawValue).service" }

    /// The system units that `unit` starts as dependencies.
    private var dependencyUnits: [Path] {
        self == .airplay ? ["avahi-daemon.service", "avahi-daemon.socket"] : ["bluetooth.service"]
    }

    private var programs: KeyValuePairs<String, Path> {
        self == .airplay
            ? ["shairport-sync": "/usr/bin/shairport-sync", "avahi-daemon": "/usr/sbin/avahi-daemon"]
            : ["bluez": "/usr/libexec/bluetooth/bluetoothd", "bluez-alsa-utils": "/usr/bin/bluealsa"]
    }

    /// Returns the missing Debian packages, separated by spaces, or `nil` if all are installed.
    package func findMissingPackages(on machine: Machine = .local) -> String? {
        let missing = programs.filter { !Files.exists(machine.resolve($0.value)) }.map(\.key)
        return missing.isEmpty ? nil : missing.joined(separator: " ")
    }

    package func isRunning(on machine: Machine = .local) -> Bool {
        (try? machine.run("systemctl", "is-active", Path(unit))) != nil
    }

    package func start(on machine: Machine) throws {
        if let missing = findMissingPackages(on: machine) {
            throw TactusError(translatable("first install \(missing)"), advice: "Run: sudo apt install \(missing)")
        }
        if self == .bluetooth { Self.unblockRadio(on: machine) }
        try machine.run("systemctl", "--no-block", "restart", Path(unit))
    }

    /// Stops the unit, and its dependencies unless the user has enabled them. Requires root.
    package func stop(on machine: Machine) throws {
        try machine.run("systemctl", "stop", Path(unit))
        if self == .bluetooth { Self.powerOffAdapter(on: machine) }
        guard (try? machine.run("systemctl", "is-enabled", dependencyUnits[0])) == nil else { return }
        for dependencyUnit in dependencyUnits.reversed() {
            _ = try? machine.run("systemctl", "--no-block", "stop", dependencyUnit)
        }
    }

    /// Powers off the first adapter, since Raspberry Pi OS's own `bluetooth.service` would still accept paired phones.
    private static func powerOffAdapter(on machine: Machine) {
        guard let adapter = (try? Files.list(machine.resolve("/sys/class/bluetooth")))?.min() else { return }
        _ = try? machine.run(
            "busctl", "--auto-start=no", "set-property", "org.bluez", "/org/bluez/\(adapter)", "org.bluez.Adapter1",
            "Powered", "b", "false")
    }

    /// Clears the rfkill soft block with which Raspberry Pi OS boots.
    private static func unblockRadio(on machine: Machine) {
        let directory = machine.resolve("/sys/class/rfkill")
        for radio in (try? Files.list(directory)) ?? [] where Files.text(directory / radio / "type") == "bluetooth" {
            try? Files.write(Array("0".utf8), to: directory / radio / "soft")
        }
    }
}
