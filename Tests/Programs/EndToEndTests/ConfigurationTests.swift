import TactusCore
import TestSupport
import Testing

@Suite struct ConfigurationTests {
    @Test func aVisitorSeesOnlyTheLocationOfAConfigurationError() throws {
        let directory = try TemporaryDirectory()
        try directory.write("[player]\nstart_mode = Diary\n".utf8, to: "tactus.conf")
        let kiosk = try RunningKiosk(["--set", "ui.visitor=on"], in: directory)
        let visitorViews = try kiosk.json("ui").description
        #expect(visitorViews.contains("tactus.conf:2") && !visitorViews.contains("Diary"))
        try kiosk.run("config", "set", "ui.visitor", "off")
        #expect(try kiosk.json("ui").description.contains("Diary"))
    }

    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    @Test func changesApplyWithoutStoppingTheMusic() throws {
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav")], in: directory)
        try kiosk.run("seek", "60")
        try kiosk.run("config", "set", "volume.max", "12")
        try directory.write("[display]\r\nrotate = 90\r\n".utf8, to: "tactus.conf")
        try kiosk.run("config", "reload")

        let status = try kiosk.status
        #expect(status["state"].string == "playing")
        #expect(status["position"].double ?? 0 >= 60)
        #expect(status["volume"].int == 12)
        #expect(status["display"]["width"].int == 480)
        #expect(try kiosk.json("config", "get", "display.rotate")["source"].string == "\(directory.path)/tactus.conf:2")
        kiosk.stop()
        #expect(try kiosk.run("config", "get", "volume.max") == "12\n")
    }

    @Test func aBrokenFileStillBootsSafelyAndSaysWhy() throws {
        try directory.write("[volume]\nmax = 8O\ninitial = 90\n[display]\nrotate = 180".utf8, to: "tactus.conf")
        let kiosk = try RunningKiosk(in: directory)
        let status = try kiosk.status
        #expect(status["volume"].int == 30)
        #expect(status["display"]["rotation"].int == 180)
        #expect(try kiosk.run("ui").contains("tactus.conf:2"))

        let check = try kiosk.attempt(["config", "check"])
        #expect(check.termination == .exited(2))
        #expect(check.standardError.contains("tactus.conf:2: volume.max"))
    }

    @Test(arguments: ["", "password = swordfish"]) func anOpenMPDAddressIsFoundBeforeItIsUsed(password: String) throws {
        let file = try directory.write("[mpd]\nlisten = 0.0.0.0:6600\n\(password)".utf8, to: "open.conf")
        let check = try ChildProcess.run(Fixtures.tactus, ["config", "check", file, "--state-dir", directory.path])
        #expect(check.succeeded == !password.isEmpty)
        #expect(check.standardError.contains("open.conf:2") == password.isEmpty)
    }

    @Test(arguments: ["none", "http://me:leak@speaker.invalid"] as [Path])
    func aReportHoldsNoSecretHoweverItIsSpelt(device: Path) throws {
        let lines = [
            "[mpd]", "password = leak", "listen = leak@127.0.0.1", "password leak:x", "leak", "[library]",
            "roots = //me:leak@nas.invalid/music", "[ui]", "scale = leak",
        ]
        try directory.write(lines.joined(separator: "\n").utf8, to: "tactus.conf")
        let port = try LoopbackPort()
        let host = "127.0.0.1:\(port.number)"
        let kiosk = try RunningKiosk(["--audio", device], in: directory)
        for rest in ["\(host)/a?b=http://\(host)/&key=leak", "\(host)/a b/leak", "me:open leak@\(host)/a"] {
            _ = try kiosk.attempt(["play", "http://\(rest)"])
        }
        #expect(kiosk.log.contains("leak"))

        let archive = directory.path / "report.tar.gz"
        try kiosk.run("report", archive)
        let contents = try ChildProcess.run("tar", ["-xzOf", archive]).text
        for part in ["mpd.password", "\"checks\"", "\"state\""] { #expect(contents.contains(part)) }
        #expect(contents.contains("is listening") == (device == "none"))
        #expect(!contents.contains("leak"))
        withExtendedLifetime(port) {}
    }

    @Test func aVisitorsDirectoryThatIsNotThereShowsNothingAndSaysWhy() throws {
        try directory.writeTone("music/Private/a.wav", seconds: 1)
        let settings: [Path] = ["--set", "ui.visitor=on", "--set", "ui.visitor_folder=\(directory.path)/music/Tour"]
        let kiosk = try RunningKiosk([directory.path / "music"] + settings, in: directory)
        #expect(try waitUntil { try kiosk.view("note")["text"].string?.contains("Tour, which is not there") == true })
        try kiosk.run("touch", "tap", "library")
        #expect(try kiosk.view("item.0") == .null)

        try directory.writeTone("music/Tour/a.wav", seconds: 1)
        try kiosk.run("library", "scan")
        #expect(try waitUntil { try kiosk.status["problems"] == .array([]) })
    }

    @Test func aPlaceThatCannotBeSavedShowsOnTheScreen() throws {
        try Files.createDirectory(directory.path / "state/player.json.new/obstacle")
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav")], in: directory)
        #expect(try waitUntil { try kiosk.view("note")["text"].string?.contains("not being saved") == true })
        #expect(try kiosk.status["problems"].description.contains("player.json"))
    }
}
