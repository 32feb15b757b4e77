import TactusApp
import TactusAudioEngine
import TactusCommandLine
import TactusConfig
import TactusControl
import TactusCore
import TactusPrivilegedHelper

/// The `tactus run` command, which starts the application.
enum RunCommand {
    private static let demo = Option("--demo", help: "Play a short album that Tactus makes up")
    private static let set = Option(
        "--set", value: "SECTION.KEY=VALUE", help: "A setting, for this run only; may be repeated")
    private static let display = Option(
        "--display", value: "DEVICE", help: "auto, /dev/dri/cardN, /dev/fbN or memory:WxH")
    private static let panelSize = Option("--panel-mm", value: "WxH", help: "The unrotated panel's size in millimetres")
    private static let rotate = Option(
        "--rotate", value: "DEGREES", help: "Turn picture and touch clockwise: 0, 90, 180 or 270")
    private static let audio = Option(
        "--audio", value: "DEVICE", help: "auto, an ALSA name, wav:FILE, snapcast:FIFO or none")
    private static let clock = Option(
        "--clock", value: "manual", help: "Freeze the screen's time until 'tactus clock advance'")

    static let spec = CommandSpec(
        "run", "[PATH…]", summary: "Start the kiosk",
        details: "A folder becomes a library root. Files are queued in order and start playing.",
        options: [demo, .config, set, .stateDirectory, .socket, display, panelSize, rotate, audio, clock],
        examples: [
            "run /srv/music", "run --demo --display memory:800x480 --audio none", "run --rotate 90 --set volume.max=70",
        ]
    ) { call in
        if let file = call[.config] { try ConfigCommands.requireConfiguration(file) }
        var sources = SettingsSources(file: call[.config], stateDirectory: call[.stateDirectory])
        sources.commandLine = try parseSettings(in: call)
        let isManual = try call.value(of: clock, expected: "manual or real") { ["manual": true, "real": false][$0] }
        var options = LaunchOptions(sources: sources, socket: try ControlSocket.prepare(explicitPath: call[.socket]))
        options.paths = call.arguments.map(Invocation.absolute)
        options.playsDemo = call.has(demo)
        options.audioDevice = call[audio]
        options.usesManualClock = isManual ?? false
        try checkRecording(in: call)
        PrivilegedHelperClient.protectProcess()
        try Application.run(options)
    }

    /// Throws if `--audio wav:FILE` names a file that is not writable, or that is also to be played.
    private static func checkRecording(in call: Invocation) throws {
        guard case .wav(let file) = call[audio].map(OutputSpec.init) else { return }
        guard !call.arguments.contains(where: { Files.areSame($0, file) }) else {
            throw TactusError.usage("\(file) is one of the files to play. Name another file to record to.")
        }
        guard !file.isEmpty, !Files.isDirectory(file), Files.isWritable(Files.exists(file) ? file : file.parent) else {
            throw TactusError.usage(
                "cannot record to '\(file)'. Give --audio wav:FILE a file in a folder that you can write.")
        }
    }

    /// Returns the values of `--set` and its shorthand options, by setting name.
    private static func parseSettings(in call: Invocation) throws -> [String: String] {
        var values: [String: String] = [:]
        for assignment in call.all(set) {
            let (row, value) = try ConfigCommands.assignment(assignment.description)
            values[row.name] = value
        }
        let shorthands = [
            (display, Settings.keys.displayDevice.row), (panelSize, Settings.keys.displaySize.row),
            (rotate, Settings.keys.displayRotate.row),
            (audio, Settings.keys.audioDevice.row),
        ]
        for (option, row) in shorthands {
            values[row.name] =
                try call.value(of: option, expected: row.expected) { try? row.check($0) } ?? values[row.name]
        }
        // A configured display may appear later, but a missing one on the command line is probably a typing error.
        if let node = call[display], node.isAbsolute, !Files.exists(node) {
            throw TactusError.usage(
                "there is no display \(node). 'tactus devices' lists them; use --display auto to wait for one, or --display memory:800x480 to do without."
            )
        }
        return values
    }
}
