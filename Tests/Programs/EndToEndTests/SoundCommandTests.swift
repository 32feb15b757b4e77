import TactusCore
import TestSupport
import Testing

@Suite struct SoundCommandTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test func anEqualiserFileIsTakenByItsNameAndABadOneChangesNothing() throws {
        try directory.write("Preamp: -3 dB\r\nFilter 1: ON PK Fc 100 Hz Gain 3 dB Q 1\r\n".utf8, to: "My Phones.txt")
        try directory.write("Preamp: -3 dB\nConvolution: room.wav\n".utf8, to: "room.txt")
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav"), "--set", "volume.initial=100"], in: directory)
        try kiosk.run("config", "set", "audio.eq", "My Phones.txt")
        let refusal = try kiosk.attempt(["config", "set", "audio.eq", "room.txt"])
        #expect(refusal.termination == .exited(2) && refusal.standardError.contains("room.txt:2"))
        #expect(try kiosk.status["audio"]["bit_perfect_reason"].string == "equaliser")
        try kiosk.run("config", "set", "audio.eq", "off")
        #expect(try kiosk.status["audio"]["bit_perfect"] == .bool(true))
    }

    @Test func speedIsForBooksAlone() throws {
        try directory.writeTone("music/Audiobooks/Tale/1.wav")
        let kiosk = try RunningKiosk([directory.path / "music"], in: directory)
        try kiosk.run("play", directory.path / "music/Audiobooks/Tale")
        try kiosk.run("speed", "1,25x")
        #expect(try kiosk.run("speed") == "1.25\n" && kiosk.view("badge.speed")["text"].string == "1.25×")
        #expect(try kiosk.attempt(["speed", "4"]).termination == .exited(2))
        try kiosk.run("play", directory.writeTone("song.wav"))
        #expect(try kiosk.attempt(["speed", "2"]).standardError.contains("audiobook") && kiosk.run("speed") == "1\n")
    }

    /// Nothing but its libraries tells from outside how a file is decoded.
    @Test(.enabled(if: Fixtures.hasTool("ffmpeg")), arguments: ["a.mp3", "a.ogg", "a.opus", "a.m4a"] as [Path])
    func onlyRarerFormatsLoadFFmpeg(name: Path) throws {
        let (tone, file) = (try directory.writeTone("a.wav", seconds: 2), directory.path / name)
        try #require(
            ChildProcess.run("ffmpeg", ["-nostdin", "-v", "error", "-i", tone, file], timeout: .seconds(120)).succeeded)
        let trace: [String: Path] = ["LD_DEBUG": "files", "LD_DEBUG_OUTPUT": directory.path / "loaded"]
        try #require(
            ChildProcess.run(
                Fixtures.tactus, ["decode", file, "-o", directory.path / "b.wav"], environment: trace,
                timeout: .seconds(120)
            ).succeeded)
        let logs = try Files.list(directory.path).filter { $0.description.hasPrefix("loaded") }
        #expect(logs.contains { Files.text(directory.path / $0)?.contains("libavcodec") == true } == (name == "a.m4a"))
    }
}
