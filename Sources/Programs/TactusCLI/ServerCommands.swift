import TactusCommandLine
import TactusControl
import TactusCore

/// The `server` commands, which manage OpenSubsonic and DLNA servers through the running kiosk.
enum ServerCommands {
    /// The time to wait for the kiosk, which answers once it has read all of a server's music.
    private static let syncTimeout = Duration.seconds(4 * 3600)
    private static let discoveryTimeout = Duration.seconds(130)
    private static let user = Option("--user", value: "USER", help: "Sign in to an OpenSubsonic server as USER")
    private static let plainPassword = Option(
        "--plain-password", help: "Send the password itself over HTTP, if the server accepts no token")

    static let all: [CommandSpec] = [
        CommandSpec(
            "server add", "NAME [URL]", summary: "Add an OpenSubsonic or DLNA server, and read its music",
            details: "With --user it asks for the password, or reads it from standard input. Without --user, URL is "
                + "the description of a DLNA server. Without URL, it searches the local network for the DLNA server "
                + "called NAME, or for the only one. Adding an OpenSubsonic server again replaces its password.",
            options: [user, plainPassword, .json, .socket],
            examples: ["server add home https://music.example.org --user ada", "server add nas"], run: add),
        .listing(
            "server list", summary: "List the music servers, and say which are offline", key: "servers",
            emptyText: "No music servers. 'tactus server add' adds one."
        ) { (server: ServerReply) in
            [server.name, server.url, server.tracks.counted("track"), server.syncing ? "syncing" : server.error]
        },
        CommandSpec(
            "server discover", summary: "Search the local network for DLNA servers", options: [.json, .socket],
            examples: ["server discover"], run: discover),
        CommandSpec(
            "server refresh", "NAME", summary: "Read a server's music again now", options: [.json, .socket],
            examples: ["server refresh home"]
        ) { try sync(["server", "refresh"] + $0.arguments, $0) },
        CommandSpec(
            "server remove", "NAME", summary: "Stop using a server, and forget its password", options: [.socket],
            examples: ["server remove home"]
        ) { try $0.kiosk().call(["server", "remove"] + $0.arguments) },
    ]

    private static func add(_ call: Invocation) throws {
        guard let userName = call[user] else { return try sync(["server", "add"] + call.arguments, call) }
        guard call.arguments.count == 2 else { throw TactusError.usage("--user needs the server's URL.") }
        guard let password = Terminal.readPassword() else {
            throw TactusError.usage("--user needs a password on standard input.")
        }
        let login: [Path] = [userName, Path(bytes: password)] + (call.has(plainPassword) ? ["plain"] : [])
        try sync(["server", "add"] + call.arguments + login, call)
    }

    /// Sends the request `words`, which starts a sync, and reports the server once that has ended.
    private static func sync(_ words: [Path], _ call: Invocation) throws {
        let server: ServerReply = try call.kiosk().query(words, timeout: syncTimeout)
        call.report(server) { ["\($0.name) has \($0.tracks.counted("track")).".printable] }
    }

    private static func discover(_ call: Invocation) throws {
        let servers: [DiscoveredServerReply] = try call.kiosk().query(
            ["server", "discover", "0"], timeout: discoveryTimeout)
        call.report(DiscoveryReport(servers: servers)) { _ in
            servers.isEmpty ? ["No DLNA server answered."] : Terminal.columns(servers.map { [$0.name, $0.url] })
        }
    }

    private struct DiscoveryReport: Reply {
        let servers: [DiscoveredServerReply]
    }
}
