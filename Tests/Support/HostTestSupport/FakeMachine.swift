import Synchronization
import TactusCore
import TactusHost
import TactusProvisioning
import TestSupport

/// A `Machine` whose root is a temporary directory, and which records commands instead of running them.
package final class FakeMachine: Sendable {
    package let directory: TemporaryDirectory
    package let commands = Mutex<[String]>([])
    /// The prefixes of the commands that fail.
    package let failingCommands = Mutex<[String]>([])

    package init(files: [Path: String] = [:]) throws {
        directory = try TemporaryDirectory()
        for (name, text) in files { try write(text, to: name) }
    }

    package var machine: Machine {
        Machine(root: directory.path) { [self] name, arguments in
            let command = ([name] + arguments).map(\.description).joined(separator: " ")
            commands.withLock { $0.append(command) }
            if failingCommands.withLock({ $0.contains { command.hasPrefix($0) } }) {
                throw TactusError("\(name) failed")
            }
            return ""
        }
    }

    package func write(_ text: String, to name: Path) throws { try directory.write(text.utf8, to: name) }

    package func readText(_ name: Path) -> String? {
        (try? Files.read(directory.path / name)).map { String(decoding: $0, as: UTF8.self) }
    }

    package func mount(_ paths: String...) throws {
        try write(paths.map { "/dev/x \($0) vfat ro 0 0\n" }.joined(), to: "proc/self/mounts")
    }
}

extension FakeMachine {
    package static let usbDrive: Path = "/run/media/tactus/1234/STICK"

    /// Returns a machine with the files of Raspberry Pi OS and two mounted USB drives.
    package static func makeRaspberryPi() throws -> FakeMachine {
        try FakeMachine(files: [
            "boot/firmware/config.txt": "", "boot/firmware/cmdline.txt": "rootwait cfg80211.ieee80211_regdom=GB\n",
            "etc/tactus/tactus.conf": "", "etc/systemd/system/other.mount": "", "sbin/mount.cifs": "",
            "etc/hostname": "raspberrypi\n",
            "etc/hosts": "127.0.0.1 localhost\n127.0.1.1\traspberrypi\n::1 localhost\n",
            "usr/share/zoneinfo/zone.tab":
                "# Zones\nJP\t+35+139\tAsia/Tokyo\nAR\t-34-058\tAmerica/Argentina/Buenos_Aires\tBA\n",
            "usr/share/zoneinfo/iso3166.tab": "# Countries\nDE\tGermany\nJP\tJapan\nAX\tÅland Islands\n",
            "sys/class/rfkill/rfkill0/type": "bluetooth", "sys/class/rfkill/rfkill0/soft": "1",
            "sys/class/rfkill/rfkill1/type": "wlan", "sys/class/rfkill/rfkill1/soft": "1",
            "run/media/tactus/1234/STICK/report.txt": "old",
            "proc/self/mounts": "/dev/sda1 \(usbDrive) vfat ro 0 0\n/dev/sdb1 /run/media/tactus/5/MAC hfsplus ro 0 0\n",
        ])
    }

    package var setup: BoardSetup { BoardSetup(machine, profileDirectory: Fixtures.checkout / "Board/profiles") }
}

/// Returns the description of the error that `body` throws, or an empty string if it succeeds.
package func errorDescription(_ body: () throws -> Any) -> String {
    do {
        _ = try body()
        return ""
    } catch {
        return "\(error)"
    }
}
