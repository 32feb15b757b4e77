import Glibc
import TactusCommandLine
import TactusCore
import TactusDiagnostics
import TactusInput

/// The commands that calibrate, watch, record and replay touch input.
enum TouchCommands {
    private static let device = Option(
        "--device", value: "/dev/input/eventN", help: "Which device; the touchscreen by default")
    private static let speed = Option("--speed", value: "FACTOR", help: "From 0.01 to 100; 0.5 is half as fast")
    private static let reset = Option("--reset", help: "Forget the saved calibration instead")

    @MainActor static let all: [CommandSpec] = [
        CommandSpec(
            "calibrate", summary: "Calibrate touch on the screen, even if it starts out mirrored",
            details:
                "Touch five crosses. A result whose touches disagree is rejected; a good one is saved in the state folder. "
                + "--seconds is the wait for each touch, 30 by default.",
            options: [reset, .seconds, .json] + Option.locations,
            examples: ["calibrate", "calibrate --reset"],
            run: calibrate),
        CommandSpec(
            "touch watch", summary: "Print live contacts in raw units, pixels and millimetres, with the view hit",
            options: [.seconds, .json] + Option.locations,
            examples: ["touch watch", "touch watch --json --seconds 10"]
        ) { try $0.perform(.touchWatch) },
        CommandSpec(
            "touch record", "[FILE]", summary: "Record a touch device in the evemu format, until Ctrl+C",
            details: "With no FILE, or -, it writes to standard output. It needs the input group, or sudo.",
            options: [device, .seconds], examples: ["touch record swipe.evemu --seconds 10"], run: record),
        CommandSpec(
            "touch replay", "FILE", summary: "Play an evemu recording through a virtual device; needs sudo",
            options: [speed, .socket],
            examples: ["touch replay swipe.evemu"]
        ) { call in
            let factor = try call.value(of: speed, expected: "a number from 0.01 to 100") {
                Double($0).flatMap { (0.01...100).contains($0) ? $0 : nil }
            }
            let replay = try TouchReplay(file: call.arguments[0])
            try replay.play(for: try call.kioskIfRunning(), speed: factor ?? 1)
            CurrentProcess.printLine(
                "Replayed \(replay.recording.events.count) events of \(replay.recording.device.name.printable).")
        },
    ]

    @MainActor private static func calibrate(_ call: Invocation) throws {
        guard call.has(reset) else { return try call.perform(.calibration) }
        if let kiosk = try call.kioskIfRunning() {
            try kiosk.call(["calibrate", "reset"])
        } else {
            try Calibration().save(to: Calibration.file(in: call.settingsSources().stateDirectory))
        }
    }

    private static func record(_ call: Invocation) throws {
        let limit = try call.timeLimit()
        let recorder = try TouchRecorder(node: call[device]?.description)
        let file = call.arguments.first.flatMap { $0 == "-" ? nil : $0 }
        let output =
            try file.map { try FileDescriptor(opening: $0, flags: O_WRONLY | O_CREAT | O_TRUNC) } ?? .standardOutput
        CurrentProcess.printError("Recording \(recorder.node). Ctrl+C stops.")
        CurrentProcess.printError("Recorded \(try recorder.record(to: output, limit: limit)) events.")
    }
}
