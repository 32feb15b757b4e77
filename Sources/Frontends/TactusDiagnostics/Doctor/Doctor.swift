import TactusConfig
import TactusControl
import TactusCore
import TactusHost
import TactusKiosk
import TactusNetwork

/// The implementation of `tactus doctor`, which diagnoses missing video, touch or sound; the `Doctor+` files hold most
/// checks. It works with or without a running kiosk, and does not disturb the kiosk's devices.
package struct Doctor {
    let sources: SettingsSources
    let settings: Settings
    let options: Kiosk.Options
    let inventory: Inventory
    /// The running kiosk's status, or the error of the request for it.
    private let statusResult: Result<StatusReply, TactusError>

    package init(sources: SettingsSources, socket: Path?) {
        self.sources = sources
        settings = sources.load()
        options = Kiosk.Options(settings: settings, stateDirectory: sources.stateDirectory)
        let connection = Result {
            let client = try ControlClient(socket: socket)
            return (client: client, status: try client.query(["status"], for: StatusReply.self))
        }
        statusResult = connection.map(\.status).mapError { TactusError($0) }
        inventory = Inventory(display: options.display, client: try? connection.get().client)
    }

    package func runChecks() -> [Check] {
        let storage = StorageChecks(account: account)
        let groups: [[Check]] = [
            [kioskCheck], displayChecks, touchChecks, soundChecks, [permissions, FontCheck.run(), configuration],
            storage.libraryRoots(libraryRoots), storage.stateDirectory(sources.stateDirectory),
            BoardChecks(hadUndervoltage: status?.undervoltage).run(), [network] + ShareCheck.run(), automationChecks,
            receiverChecks,
        ]
        return groups.flatMap { $0 }
    }

    var kiosk: KioskReport? { inventory.kiosk }
    var status: StatusReply? { try? statusResult.get() }

    /// Whether no kiosk is running. False for a hung kiosk or one that denies this user, since it may hold devices.
    var isKioskStopped: Bool { statusResult.error?.code == .kioskNotRunning }

    /// The user that the kiosk runs as, whose permissions are checked.
    var account: Account {
        kiosk?.account ?? (sources.stateDirectory == SettingsSources.serviceStateDirectory ? Account.service : nil)
            ?? .current
    }

    /// The configured roots, and the kiosk's other roots that are online. An unplugged USB drive is not an error.
    private var libraryRoots: [Path] {
        let online = status?.library.roots.filter(\.online) ?? []
        // Skips non-UTF-8 paths, in which JSON encoding has replaced the invalid bytes with U+FFFD.
        let given = online.map(\.path).filter { !$0.contains("\u{fffd}") }.map { Path($0) }
        return Set(settings.libraryRoots.map(\.normalized) + given).sorted()
    }

    private var kioskCheck: Check {
        switch statusResult {
        case .success: .ok("kiosk", kiosk.map { "running as \($0.account.name), process \($0.process)" } ?? "running")
        case .failure where isKioskStopped:
            .warn("kiosk", "not running", fix: "Start it with 'sudo systemctl start tactus' or 'tactus run'.")
        case .failure(let error):
            .fail("kiosk", error.description, fix: "If that does not help, 'journalctl -u tactus' shows its log.")
        }
    }

    private var network: Check {
        NetworkCheck.run(
            hasAddress: !NetworkAddress.current.addresses.isEmpty,
            wifi: Result { try NetworkManager().listNetworks(rescan: false) })
    }

    private var permissions: Check {
        let account = account
        let sound = ((try? Files.list("/dev/snd")) ?? []).map { "/dev/snd" / $0 }.filter { !Files.isDirectory($0) }
        let nodes = (inventory.displays.outputs.map(\.node) + inventory.inputs.map(\.node)).map { Path($0) } + sound
        let denied = Set(nodes).sorted().filter { Files.exists($0) && !account.can(.readAndWrite, $0) }
        guard let first = denied.first else {
            return .ok("permissions", "\(account.name) may open every device that is present")
        }

        let groups = Set(denied.compactMap(Account.group)).subtracting(["root"]).sorted()
        return .fail(
            "permissions",
            "\(account.name) may not open \(first)" + (denied.count > 1 ? " and \(denied.count - 1) more" : ""),
            fix: groups.isEmpty
                ? "They belong to root alone. 'sudo udevadm trigger' applies udev's rules again."
                : "Run 'sudo usermod -aG \(groups.joined(separator: ",")) \(account.name)', then log in again.")
    }

    private var configuration: Check {
        guard settings.errors.isEmpty else {
            return .fail(
                "configuration", settings.errors.prefix(5).map(\.description).joined(separator: " "),
                fix: "Correct the file, then run 'tactus config check' and 'tactus config reload'.")
        }
        return .ok(
            "configuration",
            Files.exists(sources.file) ? "\(sources.file) is valid" : "no \(sources.file); the defaults hold")
    }
}
