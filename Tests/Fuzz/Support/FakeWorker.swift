import TactusCore
import TactusWorkerProtocol

/// A fake `tactus-media`, so that no path or URL in an input is ever opened.
struct FakeWorker {
    /// In `play` mode the script discards its input. In other modes it waits for a request, sends the stored reply, and
    /// exits.
    private static let script = """
        #!/bin/sh
        [ "$1" = play ] && exec cat >/dev/null
        head -c 1 >/dev/null
        exec cat "$0.$1" >&0 2>/dev/null

        """

    let program: Path

    init(in directory: Path) throws {
        program = directory / "worker"
        // `install` writes the program: a file cannot be executed while any process, such as another test's child, has
        // it open for writing.
        let draft = program.appending(suffix: ".sh")
        try Files.write(Self.script.bytes, to: draft)
        try require(try ChildProcess("install", arguments: [draft, program]).wait() == .exited(0), "install works")
    }

    func setReply(_ mode: String, with bytes: [UInt8]) throws {
        try Files.write(bytes, to: program.appending(suffix: ".\(mode)"))
    }

    func setReply(_ mode: String, with replies: [some Encodable]) throws {
        try setReply(mode, with: replies.flatMap { WorkerMessage(kind: 0, encoding: $0).wireBytes })
    }
}

extension Encodable {
    /// The value as a worker encodes it, followed by a line feed.
    var line: [UInt8] { WorkerMessage(kind: 0, encoding: self).payload + [0x0A] }
}
