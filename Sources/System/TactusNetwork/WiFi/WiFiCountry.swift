import TactusCore
import TactusHost

/// The kernel's wireless regulatory domain, as an ISO 3166 country code.
package struct WiFiCountry {
    private static let moduleOptions: Path = "/etc/modprobe.d/tactus-wifi.conf"
    /// The file in which raspi-config and Raspberry Pi Imager set the country. It overrides `moduleOptions`.
    private static let commandLine: Path = "/boot/firmware/cmdline.txt"
    private static let parameter = "ieee80211_regdom="
    private static let rfkillDirectory: Path = "/sys/class/rfkill"

    private let machine: Machine

    package init(_ machine: Machine = .local) { self.machine = machine }

    package var current: String? {
        let words = [Self.moduleOptions, Self.commandLine].flatMap {
            (Files.text(machine.resolve($0)) ?? "").split(whereSeparator: \.isWhitespace)
        }
        let code = words.last { $0.contains(Self.parameter) }?.split(separator: "=").last
        return code.flatMap { $0.count == 2 && $0.allSatisfy(\.isLetter) ? $0.uppercased() : nil }
    }

    /// Sets the country to the code `input`, and unblocks the radio, which Raspberry Pi OS blocks until a country is
    /// set. Requires root.
    package func set(_ input: String) throws {
        let code = input.trimmed.uppercased()
        guard TimeZones(machine).countries.contains(where: { $0.code == code }) else {
            throw TactusError.usage("'\(input.printable)' is not a country's code, such as DE, GB, JP or US")
        }
        try machine.makePersistentChange(in: [machine.resolve("/etc")]) {
            let options = machine.resolve(Self.moduleOptions)
            try Files.createDirectory(options.parent)
            try Files.replace(options, with: Array("options cfg80211 \(Self.parameter)\(code)\n".utf8))
            try setKernelArgument(code)
            try machine.run("iw", "reg", "set", Path(code))
            try unblockRadio()
        }
    }

    private func setKernelArgument(_ code: String) throws {
        let file = machine.resolve(Self.commandLine)
        guard Files.exists(file) else { return }
        let change = try FileChange(file) { text in
            let words = (text.lines.first ?? "").split(separator: " ").filter { !$0.contains(Self.parameter) }
            let line = (words + ["cfg80211.\(Self.parameter)\(code)"]).joined(separator: " ")
            text.lines = [line] + text.lines.dropFirst()
        }
        if change.isNeeded { try change.applyWithoutBackup() }
    }

    /// Clears the rfkill soft block and enables NetworkManager's radio. The two states are stored separately.
    private func unblockRadio() throws {
        let directory = machine.resolve(Self.rfkillDirectory)
        for name in (try? Files.list(directory)) ?? [] where Files.text(directory / name / "type") == "wlan" {
            try Files.write(Array("0".utf8), to: directory / name / "soft")
        }
        // `nmcli` fails if NetworkManager is not installed.
        _ = try? machine.run("nmcli", "radio", "wifi", "on")
    }
}
