import Glibc
import TactusCommandLine
import TactusControl
import TactusCore

/// The `mirror` command, which starts `tactus-mirror` to show the kiosk's screen in a browser.
enum MirrorCommand {
    private static let port = Option("--port", value: "PORT", help: "Listen on this port; 0 takes any that is free")

    static let all = [
        CommandSpec(
            "mirror", summary: "Show the screen in a browser, and send touches back",
            details: "It listens on loopback only, on port 7480 if that is free, and prints a URL that holds a secret. "
                + "To see another machine's screen, run: ssh -L 7480:localhost:7480 HOST tactus mirror",
            options: [port, .socket], examples: ["mirror"]
        ) { call in
            let number = try call.value(of: port, expected: "a number from 0 to 65535") { UInt16($0) }
            try serve(call.kiosk().path, on: number)
        }
    ]

    /// Runs the web server as a confined child process, so that the kiosk never loads its libraries. This process opens
    /// the child's connections to `socket`.
    private static func serve(_ socket: Path, on port: UInt16?) throws {
        let (server, link) = try start(on: port)
        ConnectionBroker.serve(link, with: .screen, of: socket)
        // The server has printed its own error.
        if case .exited(let status) = server.wait() { exit(status) }
        throw TactusError("the mirror's web server was killed.")
    }

    private static func start(on port: UInt16?) throws -> (ChildProcess, FileDescriptor) {
        let (parentEnd, childEnd) = try UnixSocket.pair()
        let arguments: [Path] = ["serve"] + (port.map { ["\($0)"] } ?? [])
        return (
            try ChildProcess(CurrentProcess.findExecutable("tactus-mirror"), arguments: arguments, input: childEnd),
            parentEnd
        )
    }
}
