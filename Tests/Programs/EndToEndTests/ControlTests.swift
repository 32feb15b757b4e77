import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct ControlTests {
    let music: TemporaryDirectory
    let kiosk: RunningKiosk

    init() throws {
        music = try TemporaryDirectory()
        kiosk = try RunningKiosk(["--set", "volume.max=80"])
        try kiosk.run("play", try music.writeTone("a.wav"), try music.writeTone("b.wav"), try music.writeTone("c.wav"))
        try kiosk.run("pause")
    }

    private func titles() throws -> [String] {
        try kiosk.json("queue")["tracks"].array?.compactMap { $0["title"].string } ?? []
    }

    private func position() throws -> Int { Int(rounding: try kiosk.status["position"].double ?? -1) }

    @Test func eachCommandShowsInTheNextStatus() throws {
        for (place, expected) in [("83", 83), ("1:10", 70), ("+30", 100), ("-1:00", 40), ("50%", 60)] {
            try kiosk.run("seek", Path(place))
            #expect(try position() == expected)
        }
        for (level, expected) in [("40", 40), ("+5", 45), ("-10", 35), ("100", 80)] {
            try kiosk.run("volume", Path(level))
            #expect(try kiosk.status["volume"].int == expected)
        }
        let steps: [([Path], (JSON) -> JSON, any JSONConvertible)] = [
            (["next"], { $0["queue"]["index"] }, 1), (["previous"], { $0["queue"]["index"] }, 0),
            (["play"], { $0["state"] }, "playing"), (["stop"], { $0["state"] }, "stopped"),
            (["shuffle", "on"], { $0["shuffle"] }, true), (["repeat", "one"], { $0["repeat"] }, "one"),
            (["mute"], { $0["muted"] }, true), (["screen", "off"], { $0["display"]["screen"] }, "off"),
            (["sleep", "30"], { ($0["sleep_timer"].double ?? 0 > 1500).json }, true),
        ]
        for (command, field, expected) in steps {
            #expect(try kiosk.attempt(command).succeeded)
            #expect(field(try kiosk.status) == expected.json, "after \(command)")
        }
    }

    @Test func theQueueCanBeEdited() throws {
        try kiosk.run("queue", "next", try music.writeTone("d.wav"))
        try kiosk.run("queue", "move", "3", "0")
        try kiosk.run("queue", "remove", "3")
        #expect(try titles() == ["c", "a", "d"])
        #expect(try kiosk.attempt(["queue", "remove", "9"]).standardError.contains("no position 9"))
        try kiosk.run("queue", "clear")
        #expect(try kiosk.status["track"] == .null)
    }

    @Test func playingAnUnreadableFileFailsAndKeepsTheQueue() throws {
        let output = try kiosk.attempt(["play", try music.write("text".utf8, to: "bad.mp3")])
        #expect(output.termination == .exited(1))
        #expect(output.standardError.contains("bad.mp3"))
        #expect(try titles() == ["a", "b", "c"])
    }

    @Test func aNameThatIsNotUTF8PlaysAndControlCharactersNeverReachTheTerminal() throws {
        try kiosk.run("play", try music.writeTone(Path(bytes: [0xe9] + ".wav".utf8), title: "Evil\u{1b}[2J\u{7}"))
        #expect(try kiosk.status["state"].string == "playing")
        for command in [["status"], ["status", "--json"], ["queue"], ["ui"], ["logs"]] as [[Path]] {
            let printed = try kiosk.attempt(command).bytes
            #expect(!printed.contains(0x1b) && !printed.contains(0x07))
        }
        #expect(try kiosk.run("status").contains("Evil"))
    }

    @Test func aDragOnTheTimeLabelSeeks() throws {
        let frame = try #require(try kiosk.view("scrubber")["frame"].array?.compactMap(\.double))
        func touch(_ phase: Path, at share: Double) throws {
            try kiosk.run("touch", phase, "\(frame[0] + frame[2] * share)", "\(frame[1] + frame[3] / 2)")
        }
        try touch("down", at: 0.25)
        #expect(try kiosk.view("scrubber.slider")["visible"].bool == true)
        try touch("move", at: 0.75)
        try touch("up", at: 0.75)
        #expect(try position() == 90)
        try kiosk.run("clock", "advance", "1")
        #expect(try kiosk.view("scrubber.label")["visible"].bool == true)
    }

    @Test func theControlsHideAndATapBringsThemBack() throws {
        try kiosk.run("touch", "tap", "play")
        #expect(try kiosk.status["state"].string == "playing")
        try kiosk.run("clock", "advance", "3.3")
        #expect(try kiosk.view("controls")["alpha"].double == 0)
        try kiosk.run("touch", "tap", "next")
        try kiosk.run("clock", "advance", "0.5")
        #expect(try kiosk.view("controls")["alpha"].double == 1)
        #expect(try kiosk.status["queue"]["index"].int == 0)
    }

    @Test func screenshotsAndTheHUD() throws {
        let plain = try kiosk.attempt(["screenshot", "-"]).bytes
        #expect(plain.dropFirst().starts(with: "PNG".utf8))
        #expect(try kiosk.attempt(["screenshot", "-", "--hit-areas"]).bytes != plain)
        try kiosk.run("hud", "<b>Dinner</b>", "is", "ready")
        #expect(try kiosk.view("hud") != .null)
    }

    @Test func watchingFollowsChanges() throws {
        let output = music.path / "watched"
        let watcher = try ChildProcess(
            Fixtures.tactus, arguments: ["status", "--watch", "--json", "--socket", kiosk.socket],
            output: try FileDescriptor(opening: output, flags: O_WRONLY | O_CREAT))
        #expect(waitUntil { Files.text(output)?.isEmpty == false })
        try kiosk.run("volume", "17")
        #expect(waitUntil { Files.text(output)?.contains("\"volume\":17") == true })
        #expect(watcher.poll() == nil)
    }

    @Test func topReportsFramesAndProcesses() throws {
        let reading = try kiosk.json("top")
        #expect(reading["display"]["frame_ms"]["median"].double ?? 0 > 0)
        #expect(reading["processes"].array?.first?["memory_mb"].double ?? 0 > 1)
    }
}
