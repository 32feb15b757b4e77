import Glibc
import TactusCore
import TestSupport

/// An album of two FLAC files whose samples continue from one to the next, with a cover and a playlist.
final class ServedAlbum {
    static let titles = ["Ebb & <Flow>", "Été"]

    let directory: TemporaryDirectory
    /// The samples of both tracks.
    let samples = Wave.counting(seconds: 2).samples

    var musicDirectory: Path { directory.path / "music" }

    init() throws {
        directory = try TemporaryDirectory()
        let album = musicDirectory / "Tides"
        try Files.createDirectory(album)
        for (index, title) in Self.titles.enumerated() {
            let wave = Wave(samples: Array(samples.dropFirst(index * 8000).prefix(8000)))
            let tags: [Path] = [
                "-TTITLE=\(title)", "-TARTIST=Coast", "-TALBUM=Tides", "-TTRACKNUMBER=\(index + 1)",
                "-TREPLAYGAIN_TRACK_GAIN=-6 dB",
            ]
            let input = try directory.write(wave.bytes, to: "input.wav")
            try runTool("flac", tags + ["--no-utf8-convert", "-o", album / "\(index + 1).flac", input])
        }
        try runTool("ffmpeg", ["-f", "lavfi", "-i", "color=red:size=200x200", "-frames:v", "1", album / "cover.jpg"])
        try directory.write("Tides/2.flac\nTides/1.flac\n".utf8, to: "music/Backwards.m3u")
    }
}

/// A real Supysonic on loopback, with one user, that serves `album`.
final class Supysonic {
    static let isAvailable =
        Fixtures.hasTool("supysonic-server") && Fixtures.hasTool("flac") && Fixtures.hasTool("ffmpeg")
    static let password = "open-sesame"

    let album: ServedAlbum
    private let port: UInt16
    private let process: ChildProcess

    init() throws {
        album = try ServedAlbum()
        port = try LoopbackServer.freePort()
        let directory = album.directory.path
        let configuration = """
            [base]
            database_uri = sqlite:///\(directory)/supysonic.db
            [webapp]
            cache_dir = \(directory)/cache
            [daemon]
            socket = \(directory)/daemon.sock
            """
        try album.directory.write(configuration.utf8, to: "supysonic.conf")
        let commands: [[Path]] = [
            ["user", "add", "ada", "--password", Path(Self.password)],
            ["folder", "add", "music", album.musicDirectory],
            ["folder", "scan", "--foreground"],
        ]
        for command in commands { try runTool("env", ["--chdir", directory, "supysonic-cli"] + command) }
        let log = try FileDescriptor(opening: album.directory.write([], to: "log"), flags: O_WRONLY)
        process = try ChildProcess(
            "env", arguments: ["--chdir", directory, "supysonic-server", "--host", "127.0.0.1", "--port", "\(port)"],
            output: log, errors: log)
        guard waitUntil(timeout: .seconds(60), { (try? call("ping")) != nil }) else {
            throw TactusError("Supysonic did not start: \(Files.text(directory / "log") ?? "")")
        }
    }

    var address: String { "http://127.0.0.1:\(port)" }

    /// Calls the API with curl, independently of the code under test.
    @discardableResult
    func call(_ method: String, _ parameters: String = "") throws -> JSON {
        let url = "\(address)/rest/\(method).view?u=ada&p=\(Self.password)&c=test&f=json&\(parameters)"
        return try JSON(parsing: runTool("curl", ["--silent", "--noproxy", "*", Path(url)]).utf8)["subsonic-response"]
    }

    func stop() {
        process.send(SIGKILL)
        _ = process.wait(timeout: .seconds(30))
    }
}

/// A real minidlna in `network`, which serves `album`.
final class MiniDLNA {
    static let program: Path = "/usr/sbin/minidlnad"

    private let process: ChildProcess

    init(serving album: ServedAlbum, in network: NetworkNamespace, port: Int) throws {
        let directory = album.directory.path / "minidlna-\(port)"
        let configuration = """
            media_dir=A,\(album.musicDirectory)
            db_dir=\(directory)
            log_dir=\(directory)
            network_interface=\(NetworkNamespace.interface)
            port=\(port)
            friendly_name=Attic NAS
            uuid=4d696e69-444c-164e-9d41-000000000001
            inotify=no
            album_art_names=cover.jpg
            """
        let file = try album.directory.write(configuration.utf8, to: directory.name / "minidlna.conf")
        // Some releases log to this file, and others to standard output.
        let logFile = try album.directory.write([], to: directory.name / "minidlna.log")
        let log = try FileDescriptor(opening: logFile, flags: O_WRONLY | O_APPEND)
        process = try ChildProcess(
            "env", arguments: network.launcher + [Self.program, "-S", "-f", file, "-P", directory / "pid"], output: log,
            errors: log)
        guard waitUntil({ Files.text(logFile)?.contains("Finished parsing playlists") == true }) else {
            throw TactusError("minidlna did not finish its scan: \(Files.text(logFile) ?? "")")
        }
    }

    func stop() {
        process.send(SIGTERM)
        _ = process.wait(timeout: .seconds(30))
    }
}

/// Runs `program`, which must succeed, and returns its output.
@discardableResult
private func runTool(_ program: Path, _ arguments: [Path]) throws -> String {
    let output = try ChildProcess.run(program, arguments)
    guard output.succeeded else { throw TactusError("\(program) failed: \(output.standardError)") }
    return output.text
}
