import TactusAccess
import TactusAutomation
import TactusCommandLine
import TactusControl
import TactusCore

/// The commands for visitor presets, RFID cards, alarms, the clock and play counts.
enum UnattendedCommands {
    private static let days = Option("--days", value: "DAYS", help: "Such as once, Mon-Fri or Sat,Sun; default daily")
    private static let volume = Option("--volume", value: "LEVEL", help: "What it fades in to; 30 unless told")
    private static let actions = RFIDAction.allCases.map(\.rawValue)
    private static let timeout = Duration.seconds(600)

    static let all: [CommandSpec] = [
        .forwarded(
            "preset", "child | museum", summary: "Choose all that visitors may do",
            details: "It leaves ui.visitor, the folder and the PIN as they are.", examples: ["preset child"],
            completions: VisitorPreset.allCases.map(\.rawValue)),
        CommandSpec(
            "card assign", "ID PATH", summary: "Have a card or a button play something",
            details: "PATH is a folder, a file, a stream's address, or the name of a saved playlist or station.",
            options: [.socket], examples: ["card assign 0012345678 /srv/music/Tales"]
        ) {
            try $0.kiosk().call(["card", "assign", $0.arguments[0], resolveMusic($0.arguments[1])], timeout: timeout)
        },
        .forwarded(
            "card action", "ID ACTION", summary: "Have a card or a button do something",
            details: "ACTION is one of \(actions.joined(separator: ", ")).", examples: ["card action KEY_PROG1 next"],
            completions: actions),
        CommandSpec(
            "card tap", "ID", summary: "Do what a reader would on seeing a card", options: [.socket],
            examples: ["card tap 0012345678"]
        ) { try $0.kiosk().call(["card", "tap"] + $0.arguments, timeout: timeout) },
        .listing("card list", summary: "List the cards and buttons", key: "cards") { (card: CardReply) in
            [card.id, card.action ?? card.title, card.path]
        },
        .forwarded("card remove", "ID", summary: "Forget a card or a button", examples: ["card remove 0012345678"]),
        CommandSpec(
            "alarm add", "TIME [PATH]", summary: "Set an alarm",
            details: "With no PATH it rings with the built-in tone.",
            options: [days, volume, .socket], examples: ["alarm add 6:45 --days Mon-Fri /srv/music/Morning"]
        ) { call in
            let words: [Path] = ["alarm", "add", call.arguments[0], call[days] ?? "daily", call[volume] ?? "30"]
            try call.kiosk().call(words + call.arguments.dropFirst().map(resolveMusic), timeout: timeout)
        },
        .listing("alarm list", summary: "List the alarms", key: "alarms") { (alarm: AlarmReply) in
            [
                "\(alarm.id)", alarm.time, alarm.days, "\(alarm.volume)%", alarm.music ?? "the tone",
                alarm.on ? nil : "off",
            ]
        },
        .forwarded("alarm remove", "NUMBER", summary: "Remove an alarm", examples: ["alarm remove 1"]),
        .forwarded("alarm snooze", summary: "Silence the alarm for a while"),
        .forwarded("alarm stop", summary: "Silence the alarm"),
        CommandSpec(
            "clock show", summary: "Show the date and the time, and their source",
            details: "The source is system (NTP or a hardware clock), manual, or estimated (the time is unknown).",
            options: [.json, .socket], examples: ["clock show"]
        ) { call in
            call.report(try call.kiosk().query(["clock", "show"])) { (clock: ClockReply) in
                ["\(clock.date) \(clock.time) (\(clock.source))"]
            }
        },
        .forwarded(
            "clock set", "DATE TIME", summary: "Set the local date and time",
            details: "It is trusted until the next boot, and NTP still corrects it.",
            examples: ["clock set 2027-01-31 18:05"]),
        CommandSpec(
            "plays", summary: "Print how often each recording of the exhibit was chosen each day, as CSV",
            options: [.socket], examples: ["plays > plays.csv"]
        ) {
            try FileDescriptor.standardOutput.write(
                $0.kiosk().exchange(["plays"], for: JSON.self, timeout: timeout).attachment)
        },
    ]

    /// Makes `argument` absolute, unless it is a playlist or station name: one component that is not an existing file.
    private static func resolveMusic(_ argument: Path) -> Path {
        argument.components.count == 1 && !Files.exists(argument) ? argument : Invocation.absolute(argument)
    }
}
