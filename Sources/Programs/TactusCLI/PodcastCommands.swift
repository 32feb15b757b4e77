import TactusCommandLine
import TactusControl
import TactusCore
import TactusFeedProtocol
import TactusWorkerProtocol

/// The `podcast` commands, which manage subscriptions and play episodes through the running kiosk.
enum PodcastCommands {
    /// The time to wait for the kiosk, which waits for a feed's server.
    private static let timeout = Duration.seconds(150)
    private static let maxOPMLSize = 4 << 20

    static let all: [CommandSpec] = [
        CommandSpec(
            "podcast add", "URL", summary: "Subscribe to a podcast by the URL of its feed", options: [.json, .socket],
            examples: ["podcast add https://example.org/feed.xml"]
        ) { call in
            let podcast: PodcastReply = try call.kiosk().query(["podcast", "add"] + call.arguments, timeout: timeout)
            call.report(podcast) { ["Subscribed to \($0.title)".printable] }
        },
        .listing(
            "podcast list", summary: "List the podcasts that you subscribe to", key: "podcasts",
            emptyText: "No podcasts. 'tactus podcast add' adds one."
        ) { (podcast: PodcastReply) in [podcast.title, podcast.url, podcast.error] },
        .listing(
            "podcast episodes", "PODCAST…", summary: "List a podcast's episodes, by its title or URL", key: "episodes",
            examples: ["podcast episodes bedtime stories"]
        ) { (episode: EpisodeReply) in
            let state = episode.played ? "played" : episode.position.map { "at " + $0.clockTime }
            return [episode.date, episode.duration?.clockTime, state, episode.title, episode.id]
        },
        makeSlowCommand("podcast play", "PODCAST…", summary: "Play a podcast's newest unplayed episode"),
        makeSlowCommand("podcast remove", "PODCAST…", summary: "Unsubscribe, and delete the podcast's downloads"),
        makeSlowCommand(
            "podcast downloads", "on|off PODCAST…", summary: "Download each new episode of a podcast, or stop that",
            example: "on bedtime stories"),
        CommandSpec(
            "podcast refresh", "[PODCAST…]", summary: "Look for new episodes now", options: [.socket],
            examples: ["podcast refresh"], run: refresh),
        CommandSpec(
            "podcast import", "FILE", summary: "Subscribe to the podcasts in an OPML file", options: [.socket],
            examples: ["podcast import podcasts.opml"], run: importOPML),
        CommandSpec(
            "podcast export", "FILE", summary: "Write the subscriptions to an OPML file", options: [.socket],
            examples: ["podcast export podcasts.opml"]
        ) { call in
            let opml: String = try call.kiosk().query(["podcast", "export"])
            // The URL of a private feed holds its credentials.
            try Files.replace(call.arguments[0], with: Array(opml.utf8), mode: 0o600)
        },
    ]

    /// Returns a command that sends its name and arguments to the kiosk, and waits for up to `timeout`.
    private static func makeSlowCommand(
        _ name: String, _ arguments: String, summary: String, example: String = "bedtime stories"
    ) -> CommandSpec {
        CommandSpec(name, arguments, summary: summary, options: [.socket], examples: ["\(name) \(example)"]) {
            try $0.kiosk().call(CommandSpec.makeRoute(name) + $0.arguments, timeout: timeout)
        }
    }

    private static func refresh(_ call: Invocation) throws {
        let kiosk = try call.kiosk()
        guard call.arguments.isEmpty else {
            try kiosk.call(["podcast", "refresh"] + call.arguments, timeout: timeout)
            return
        }
        let podcasts: [PodcastReply] = try call.fetchRows(["podcast", "list"])
        try runForEach(podcasts, verb: "refreshed", getName: \.title) {
            try kiosk.call(["podcast", "refresh", Path($0.id)], timeout: timeout)
        }
    }

    private static func importOPML(_ call: Invocation) throws {
        let file = call.arguments[0]
        let kiosk = try call.kiosk()
        let job = ParseOPML(contents: try Files.read(file, limit: maxOPMLSize))
        let entries: [ParseOPML.Entry]
        do { entries = try NetworkJobClient.runBlocking(job) } catch {
            throw TactusError("cannot read \(file) as OPML: \(error)", code: .invalidData)
        }
        guard !entries.isEmpty else { throw TactusError("\(file) lists no feed", code: .invalidData) }
        try runForEach(entries, verb: "imported", getName: \.url.redacted) { entry in
            let words = ["podcast", "import", entry.url, entry.title].compactMap { $0.map { Path($0) } }
            let podcast: PodcastReply = try kiosk.query(words, timeout: timeout)
            let note = podcast.error.map { ", whose feed cannot be read yet: \($0)" } ?? ""
            print("Subscribed to \(podcast.title)\(note)".printable)
        }
    }

    /// Runs `operation` for each of `elements`, and then throws an error that names those for which it failed.
    private static func runForEach<Element>(
        _ elements: [Element], verb: String, getName: (Element) -> String, _ operation: (Element) throws -> Void
    ) throws(TactusError) {
        var failures: [String] = []
        for element in elements {
            do { try operation(element) } catch { failures.append("\(getName(element)): \(error)".printable) }
        }
        guard !failures.isEmpty else { return }
        throw TactusError(
            "\(failures.count.counted("podcast")) could not be \(verb). \(failures.joined(separator: "; "))")
    }
}
