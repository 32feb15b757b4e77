import TactusCommandLine
import TactusControl
import TactusCore

/// The commands that capture the screen, list its views and inject touches.
enum ScreenCommands {
    private static let hitAreas = Option("--hit-areas", help: "Outline the touch areas")
    private static let finger = Option("--finger", value: "N", help: "Which finger, from 0")

    static let all: [CommandSpec] = [
        CommandSpec(
            "screenshot", "FILE.png", summary: "Save the screen, upright; - writes to standard output",
            options: [hitAreas, .socket], examples: ["screenshot now.png", "screenshot - --hit-areas > areas.png"]
        ) { call in
            let picture = try call.kiosk().exchange(["screenshot"] + (call.has(hitAreas) ? ["hit-areas"] : []))
                .attachment
            try call.arguments[0] == "-"
                ? FileDescriptor.standardOutput.write(picture) : Files.write(picture, to: call.arguments[0])
        },
        CommandSpec(
            "ui", summary: "List the views, with their frames and touch areas in screenshot pixels",
            options: [.json, .socket], examples: ["ui --json"]
        ) { $0.report(try $0.kiosk().query(["ui"]), orLines: viewLines) },
        .forwarded(
            "hit-areas", "[on|off]", summary: "Outline the touch areas on the screen itself",
            examples: ["hit-areas on"],
            completions: ["on", "off"]),
        .forwarded("guide", summary: "Show the first-run guide on the screen", examples: ["guide"]),
        .forwarded(
            "hud", "TEXT…", summary: "Show a message on the screen for a moment", examples: ["hud Dinner is ready"]),
        .forwarded(
            "screen", "on|off", summary: "Wake or blank the screen", examples: ["screen off"],
            completions: ["on", "off"]),
        touch(
            "tap", "X Y | ID", "Tap a place, or the centre of a view",
            examples: ["touch tap play", "touch tap 400 240"]),
        touch("down", "X Y", "Put a finger down, in screenshot pixels", examples: ["touch down 500 300 --finger 1"]),
        touch("move", "X Y", "Move a finger", examples: ["touch move 600 300"]),
        touch("up", "X Y", "Lift a finger", examples: ["touch up 600 300"]),
        touch("cancel", "X Y", "End a touch so that it does nothing", examples: ["touch cancel 600 300"]),
        .forwarded(
            "clock advance", "SECONDS", summary: "Move the screen's time on, in a kiosk run with --clock manual",
            examples: ["clock advance 3.3"]),
    ]

    private static func touch(_ phase: String, _ arguments: String, _ summary: String, examples: [String])
        -> CommandSpec
    {
        CommandSpec("touch \(phase)", arguments, summary: summary, options: [finger, .socket], examples: examples) {
            call in
            let number = try call.value(of: finger, expected: "a number from 0 to 255") { UInt8($0) } ?? 0
            let isByID = call.arguments.count == 1
            try call.kiosk().call(["touch", isByID ? "view" : Path(phase)] + call.arguments + ["\(number)"])
        }
    }

    private static func viewLines(_ reply: ViewsReply) -> [String] {
        let rows = reply.views.map { view -> [String] in
            [
                view.id, view.frame.jsonText, view.hit?.jsonText ?? "-",
                view.visible ? view.alpha.formatted(decimals: 2) : "hidden",
                view.text ?? view.value?.formatted(decimals: 3) ?? "",
            ]
        }
        return Terminal.columns([["ID", "FRAME", "TOUCH AREA", "ALPHA", "VALUE"]] + rows)
    }
}
