import TactusApp
import TactusCommandLine
import TactusControl
import TactusCore
import TactusDiagnostics
import TactusKiosk
import TactusUserData

/// The hardware diagnostic commands: `doctor` checks the display, touch, audio and stored files, and `devices` lists
/// displays, input devices and sound cards. `all` adds `SelfTestCommands` and `TouchCommands`.
enum DeviceCommands {

    @MainActor static let all: [CommandSpec] =
        [
            CommandSpec(
                "doctor", summary: "Find out why there is no picture, touch or sound",
                details:
                    "It works with or without a running kiosk, and takes no device from one. It exits 1 if any check fails.",
                options: [.json] + Option.locations, examples: ["doctor", "doctor --json"], run: doctor),
            CommandSpec(
                "devices", summary: "List displays, input devices and sound cards, with the setting that selects each",
                options: [.json] + Option.locations, examples: ["devices"], run: devices),
        ] + SelfTestCommands.all + TouchCommands.all

    private static func doctor(_ call: Invocation) throws {
        if let file = call[.config] { try ConfigCommands.requireConfiguration(file) }
        let sources = call.settingsSources()
        let doctor = Doctor(sources: sources, socket: call[.socket])
        let inspector = StateInspector(stateDirectory: sources.stateDirectory)
        let kioskFaults =
            doctor.isKioskAnswering ? try? call.kiosk().query(["storage-faults"], for: [StorageFault].self) : nil
        let checks =
            doctor.runChecks()
            + doctor.checkStoredFiles(
                diskFaults: inspector.findFaults(), kioskFaults: kioskFaults ?? [],
                renamedFiles: inspector.findRenamedFiles())
        let width = checks.map(\.name.count).max() ?? 0
        call.report(["checks": checks]) { _ in
            checks.flatMap { check in
                let style: Terminal.Style = check.status == .ok ? .green : check.status == .warn ? .yellow : .red
                let status = Terminal.styled(check.status.rawValue.padded(to: 4), style)
                let fix = check.fix.map { "".padded(to: width + 8) + Terminal.styled("Fix: ", .bold) + $0.printable }
                return ["\(status)  \(check.name.padded(to: width))  \(check.detail.printable)"]
                    + (fix.map { [$0] } ?? [])
            }
        }
        let failed = checks.filter { $0.status == .fail }.map(\.name)
        guard failed.isEmpty else { throw TactusError("failed checks: \(failed.joined(separator: ", "))") }
    }

    private static func devices(_ call: Invocation) throws {
        let inventory = Inventory(display: call.kioskOptions().display, client: try? call.kiosk())
        call.report(inventory.json) { _ in
            inventory.sections.flatMap { title, entries in
                let lines = entries.flatMap {
                    $0.enumerated().map { ($0.offset == 0 ? "  " : "      ") + $0.element.printable }
                }
                return [Terminal.styled(title, .bold)] + (lines.isEmpty ? ["  none"] : lines)
            }
        }
    }
}

extension Option {
    static let seconds = Option("--seconds", value: "N", help: "Stop after this long")
}

extension Invocation {
    func kioskOptions() -> Kiosk.Options {
        let sources = settingsSources()
        return Kiosk.Options(settings: sources.load(), stateDirectory: sources.stateDirectory)
    }

    func timeLimit() throws(TactusError) -> Duration? {
        try value(of: .seconds, expected: "a number above zero") {
            Double($0).flatMap { $0 > 0 ? Duration(clampingSeconds: $0) : nil }
        }
    }

    /// Runs `activity` in the running kiosk, or else in this process, and prints its progress.
    @MainActor
    func perform(_ activity: DiagnosticActivity) throws {
        let limit = try timeLimit()
        guard let kiosk = try kioskIfRunning() else {
            return try activity.runStandalone(options: kioskOptions(), limit: limit, report: printProgress)
        }
        let arguments: [Path] = limit.map { [Path(String($0.seconds))] } ?? []
        try printReplies(CommandSpec.makeRoute(activity.rawValue) + arguments, from: kiosk)
    }

    func printProgress(_ event: JSON) { report(event) { [($0["message"].string ?? "").printable] } }

    func printReplies(_ request: [Path], from kiosk: ControlClient) throws {
        try kiosk.watch(request, for: JSON.self) {
            printProgress($0)
            return true
        }
    }
}
