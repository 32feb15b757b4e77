import TactusCommandLine
import TactusControl
import TactusCore

/// The `radio` commands, which find, manage and play stations.
enum RadioCommands {
    /// The time to wait for the kiosk, which may try several of the directory's servers.
    private static let timeout = Duration.seconds(120)
    private static let country = Option("--country", value: "CODE", help: "Only stations of a country, such as DE")
    private static let language = Option("--language", value: "NAME", help: "Only those in a language, such as french")
    private static let genre = Option("--genre", value: "NAME", help: "Only those of a genre, such as jazz")

    static let all: [CommandSpec] = [
        .listing(
            "radio list", summary: "List saved stations, and those in playlist files among the music", key: "stations",
            emptyText: "No stations. 'tactus radio add' adds one."
        ) { (station: StationReply) in [station.name, station.url] },
        CommandSpec(
            "radio search", "[WORDS…]", summary: "Find stations in the radio directory, by a part of their name",
            details: "With no words, it lists the most popular. 'tactus play' and 'tactus radio add' take each URL.",
            options: [country, language, genre, .json, .socket],
            examples: ["radio search night jazz", "radio search --country FR --genre jazz --json"], run: search),
        CommandSpec(
            "radio save", "NAME…", summary: "Save the directory's most popular station of that name",
            options: [.socket],
            examples: ["radio save night jazz"]
        ) { try $0.kiosk().call(["radio", "save"] + $0.arguments, timeout: timeout) },
        .forwarded(
            "radio add", "NAME URL", summary: "Save a station",
            examples: ["radio add 'Night Jazz' https://radio.example/jazz.mp3"]),
        .forwardingPaths(
            "radio import", "FILE…", summary: "Save the stations in M3U or PLS files",
            examples: ["radio import stations.pls"]),
        .forwarded(
            "radio play", "NAME…", summary: "Play a station, by its name or URL", examples: ["radio play night jazz"]),
        .forwarded("radio remove", "NAME…", summary: "Remove a saved station", examples: ["radio remove night jazz"]),
    ]

    private static func search(_ call: Invocation) throws {
        let countryCode = try call.value(of: country, expected: "a country code such as DE") {
            $0.count == 2 && $0.allSatisfy(\.isLetter) ? Path($0) : nil
        }
        let conditions = [Path(call.texts.joined(separator: " ")), countryCode, call[language], call[genre]]
        try call.printList(
            ["radio", "search"], conditions.map { $0 ?? "" }, key: "stations", emptyText: "No station matches."
        ) { (station: DirectoryStationReply) in
            [station.name, station.country, station.bitRate.map { "\($0) kbit/s" }, station.url]
        }
    }
}
