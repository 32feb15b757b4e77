import Glibc
import TactusCore

/// A real `tactus run` in a folder of its own, drawing in memory on the manual clock, driven as a script would.
package final class RunningKiosk {
    package let directory: TemporaryDirectory
    package let process: ChildProcess
    private let launcher: [Path]

    /// Later options win, so `arguments` may name another display, sound device or clock.
    /// The kiosk and its commands start in `folder`. `launcher` is a command, such as `nsenter`, that runs the kiosk.
    package init(
        _ arguments: [Path] = [], in directory: TemporaryDirectory? = nil, environment: [String: Path] = [:],
        launcher kioskLauncher: [Path] = []
    )
        throws
    {
        let directory = try directory ?? TemporaryDirectory()
        self.directory = directory
        launcher = ["--chdir", directory.path, Fixtures.tactus]
        if !Files.exists(directory.path / "tactus.conf") { try directory.write([], to: "tactus.conf") }
        let defaults: [Path] = [
            "run", "--display", "memory:800x480", "--panel-mm", "154x86", "--audio", "none", "--clock", "manual",
            "--state-dir", directory.path / "state", "--config", directory.path / "tactus.conf",
            // A test that types a station's name must not reach the public directory.
            "--set", "radio.directory_url=off",
        ]
        let log = try FileDescriptor(opening: directory.path / "log", flags: O_WRONLY | O_CREAT | O_APPEND)
        process = try ChildProcess(
            "env", arguments: launcher.dropLast() + kioskLauncher + [Fixtures.tactus] + defaults + arguments,
            environment: Self.environment(in: directory).merging(environment) { $1 }, output: log, errors: log)
        let isUp = try waitUntil(timeout: .seconds(60)) { try process.poll() != nil || attempt(["status"]).succeeded }
        guard isUp, process.poll() == nil else { throw TactusError("the kiosk did not start: \(self.log)") }
    }

    /// Keeps a command away from any kiosk, settings or state but those in `folder`.
    package static func environment(in directory: TemporaryDirectory) -> [String: Path] {
        [
            "TACTUS_SOCKET": directory.path / "control", "TACTUS_TIMEOUT": "60", "XDG_CONFIG_HOME": directory.path,
            "STATE_DIRECTORY": directory.path / "state", "LC_ALL": "C.UTF-8",
        ]
    }

    package var socket: Path { directory.path / "control" }
    package var log: String { Files.text(directory.path / "log") ?? "" }
    package var status: JSON { get throws { try json("status") } }
    package var playbackWorker: ProcessUsage? {
        ProcessUsage.family(of: Int(process.id)).first {
            Files.text("/proc/\($0.id)/cmdline")?.contains("\0play") == true
        }
    }

    /// Runs a command, whatever comes of it.
    package func attempt(_ words: [Path]) throws -> ChildProcess.Output {
        try ChildProcess.run(
            "env", launcher + words, environment: Self.environment(in: directory), timeout: .seconds(120))
    }

    /// Runs a command that must succeed, and returns what it printed.
    @discardableResult
    package func run(_ words: Path...) throws -> String { try succeed(words) }

    package func json(_ words: Path...) throws -> JSON { try JSON(parsing: try succeed(words + ["--json"]).utf8) }

    /// Null if there is no such view.
    package func view(_ id: String) throws -> JSON {
        try json("ui")["views"].array?.first { $0["id"].string == id } ?? .null
    }

    /// Sends SIGTERM and waits for the end.
    @discardableResult
    package func stop() -> ChildProcess.Termination? {
        process.send(SIGTERM)
        return process.wait(timeout: .seconds(30))
    }

    private func succeed(_ words: [Path]) throws -> String {
        let output = try attempt(words)
        guard output.succeeded else {
            throw TactusError("tactus \(words) failed: \(output.standardError)\nThe kiosk's log:\n\(log)")
        }
        return output.text
    }
}

extension TemporaryDirectory {
    /// A quiet mono WAV file at 8 kHz, with a title if one is given.
    @discardableResult
    package func writeTone(_ name: Path, seconds: Int = 120, title: String? = nil) throws -> Path {
        func number(_ value: Int, _ length: Int) -> [UInt8] {
            (0..<length).map { UInt8(truncatingIfNeeded: value >> ($0 * 8)) }
        }
        func chunk(_ name: String, _ body: [UInt8]) -> [UInt8] {
            [Array(name.utf8), number(body.count, 4), body, number(0, body.count % 2)].reduce([], +)
        }
        let format = [number(1, 2), number(1, 2), number(8000, 4), number(16000, 4), number(2, 2), number(16, 2)]
            .reduce([], +)
        let second = (0..<8000).flatMap { number(Int(2000 * sin(Double($0) * .pi / 20)), 2) }
        let tags = title.map { chunk("LIST", "INFO".utf8 + chunk("INAM", $0.utf8 + [0])) } ?? []
        let samples = chunk("data", Array(repeating: second, count: seconds).reduce(into: []) { $0 += $1 })
        return try write(
            chunk("RIFF", [Array("WAVE".utf8), chunk("fmt ", format), tags, samples].reduce([], +)), to: name)
    }
}
