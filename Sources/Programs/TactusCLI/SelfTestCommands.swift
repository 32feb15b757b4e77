import TactusAudioEngine
import TactusCommandLine
import TactusCore

/// The `test` commands for the display, touch and sound.
enum SelfTestCommands {
    private static let audio = Option("--audio", value: "NAME", help: "The output to test; the player's by default")

    static let all: [CommandSpec] = [
        CommandSpec(
            "test display", summary: "Show a pattern with edges, colours and a 50 mm ruler",
            details: "It ends at a tap, at Ctrl+C or after 30 seconds.",
            options: [.seconds, .json] + Option.locations,
            examples: ["test display", "test display --seconds 120"]
        ) { try $0.perform(.displayTest) },
        CommandSpec(
            "test touch", summary: "Draw every contact on the screen",
            details: "It ends at Ctrl+C or after 30 seconds.",
            options: [.seconds, .json] + Option.locations, examples: ["test touch"]
        ) { try $0.perform(.touchTest) },
        CommandSpec(
            "test audio", summary: "Play a quiet tone on the left, then a higher one on the right",
            details: "A running kiosk pauses and lends its sound card meanwhile.",
            options: [audio, .json] + Option.locations,
            examples: ["test audio", "test audio --audio hw:CARD=DAC"], run: testAudio),
    ]

    private static func testAudio(_ call: Invocation) throws {
        if call[audio] == nil, let kiosk = try call.kioskIfRunning() {
            return try call.printReplies(["test", "audio"], from: kiosk)
        }
        let output = call[audio] ?? Path(call.settingsSources().load().audioDevice)
        try ChannelTest(OutputSpec(output)).play(report: call.printProgress)
    }
}
