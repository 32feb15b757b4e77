import Glibc
import TactusCore
import TestSupport
import Testing

struct StorageTests {
    let directory: TemporaryDirectory
    let song: Path

    init() throws {
        directory = try TemporaryDirectory()
        song = try directory.writeTone("music/Salt/Ferry.wav")
    }

    private var stateDirectory: Path { directory.path / "state" }

    private func startKiosk(_ options: Path...) throws -> RunningKiosk {
        let kiosk = try RunningKiosk([directory.path / "music"] + options, in: directory)
        try kiosk.run("library", "scan")
        return kiosk
    }

    /// Makes each replacement of the state files `names` fail, by putting a directory where its draft would go.
    private func blockWrites(to names: [Path]) throws {
        for name in names { try directory.write([], to: "state" / name.appending(suffix: ".new") / "x") }
    }

    private func allowWrites(to names: [Path]) throws {
        for name in names { try Files.removeTree(stateDirectory / name.appending(suffix: ".new")) }
    }

    private func cutPower(to kiosk: RunningKiosk) {
        kiosk.process.send(SIGKILL)
        _ = kiosk.process.wait(timeout: .seconds(30))
    }

    private static let writtenFiles: [Path] = [
        "settings.conf", "player.json", "queue", "stations.m3u8", "playlists/Mix.m3u8", "user/cards.json",
        "user/alarms.json", "user/favourites.json",
    ]

    private func changeEveryStore(in kiosk: RunningKiosk) throws {
        let commands: [[Path]] = [
            ["config", "set", "volume.max", "55"], ["card", "action", "AA11", "next"], ["alarm", "add", "7:05"],
            ["favourite", "add", song], ["playlist", "add", "Mix", song], ["radio", "add", "FM", "http://a.invalid/"],
        ]
        for command in commands {
            #expect(try kiosk.attempt(command).standardError.contains("tried again"), "\(command)")
        }
        try kiosk.run("queue", "add", song)
    }

    private func expectEveryChange(in kiosk: RunningKiosk, sourceLocation: SourceLocation = #_sourceLocation) throws {
        let expectations: [(command: [Path], text: String)] = [
            (["config", "get", "volume.max"], "55"), (["card", "list"], "AA11"), (["alarm", "list"], "7:05"),
            (["favourite", "list"], "Ferry"), (["playlist", "show", "Mix"], "Ferry"), (["radio", "list"], "FM"),
            (["queue", "list"], "Ferry"),
        ]
        for (command, text) in expectations {
            #expect(try kiosk.attempt(command).text.contains(text), "\(command)", sourceLocation: sourceLocation)
        }
    }

    @Test func failedWritesAreReportedAndRetriedAtShutdown() throws {
        let kiosk = try startKiosk()
        try blockWrites(to: Self.writtenFiles)
        try changeEveryStore(in: kiosk)
        try expectEveryChange(in: kiosk)
        let checks = try JSON(parsing: kiosk.attempt(["doctor", "--json"]).bytes)["checks"].array ?? []
        #expect(
            checks.contains {
                $0["name"].string == "unsaved file" && $0["file"].string?.hasSuffix("cards.json") == true
            })
        try allowWrites(to: Self.writtenFiles)
        kiosk.stop()
        try expectEveryChange(in: startKiosk())
    }

    @Test func aBackupHoldsUnsavedChanges() throws {
        let kiosk = try startKiosk()
        try blockWrites(to: Self.writtenFiles)
        try changeEveryStore(in: kiosk)
        try kiosk.run("backup", "box.tactus")
        cutPower(to: kiosk)
        try Files.removeTree(stateDirectory)
        let newKiosk = try startKiosk()
        try newKiosk.run("restore", "box.tactus")
        try expectEveryChange(in: newKiosk)
    }

    @Test func aBackupHoldsTheCardsInUseAndItsRestoreClearsDamagedFiles() throws {
        try directory.write([0], to: "state/user/phones.json")
        let kiosk = try startKiosk()
        try kiosk.run("card", "action", "AA11", "next")
        try directory.write([0], to: "state/user/cards.json")
        try kiosk.run("backup", "box.tactus")
        try #require(try kiosk.run("status").contains("phones.json"))
        try directory.write(#"{"version":1,"value":3}"#.utf8, to: "state/user/wrong-pins.json")
        try kiosk.run("restore", "box.tactus")
        #expect(try kiosk.run("card", "list").contains("AA11") && !kiosk.run("status").contains("phones.json"))
        #expect(Files.exists(stateDirectory / "user/wrong-pins.json"))
    }

    @Test func revocationsSurviveAFailedWriteAndAPowerCutOrARestore() throws {
        var kiosk = try startKiosk()
        for name: Path in ["first", "second", "third"] { try kiosk.run("web", "token", name) }
        try kiosk.run("card", "action", "AA11", "next")
        try blockWrites(to: ["user/phones.json", "user/cards.json"])
        for command: [Path] in [["web", "revoke", "first"], ["card", "remove", "AA11"]] {
            #expect(try !kiosk.attempt(command).succeeded)
        }
        cutPower(to: kiosk)
        kiosk = try startKiosk()
        func listDevices() throws -> [String?]? {
            try kiosk.json("web", "list")["devices"].array?.map { $0["name"].string }
        }
        #expect(try listDevices() == ["second", "third"] && !kiosk.run("card", "list").contains("AA11"))

        try kiosk.run("backup", "box.tactus")
        #expect(try !kiosk.attempt(["web", "revoke", "second"]).succeeded)
        try kiosk.run("restore", "box.tactus")
        #expect(try listDevices() == ["third"])
    }

    @Test func aRestoreThatFailsIsReportedAndTheKioskRunsOn() throws {
        let kiosk = try startKiosk()
        try kiosk.run("backup", "box.tactus")
        try kiosk.run("card", "action", "AA11", "next")
        // The commit's last rename cannot replace a directory.
        try directory.write([], to: "state/restore.done/x")
        for command: [Path] in [["restore", "box.tactus"], ["factory-reset", "--yes"]] {
            #expect(try kiosk.attempt(command).standardError.contains("Nothing has changed"))
        }
        try Files.removeTree(stateDirectory / "restore.done")
        try kiosk.run("card", "action", "BB22", "next")
        cutPower(to: kiosk)
        let cards = try startKiosk().run("card", "list")
        #expect(cards.contains("AA11") && cards.contains("BB22"))
    }

    @Test func everyDamagedFileIsNamedWithAndWithoutAKiosk() throws {
        let names: [Path] = [
            "calibration.json", "shares.json", "player.json", "books.json", "queue", "stations.m3u8",
            "playlists/Mix.m3u8", "user/favourites.json", "user/history.json", "user/albums-played.json",
            "user/stickers.json", "user/plays-2027-01.json", "user/cards.json", "user/alarms.json", "user/phones.json",
            "user/wrong-pins.json", "user/stashed-queue.json", "user/clock.json", "user/listening-time.json",
        ]
        for name in names { try directory.write("a\0\0\0\0b".utf8, to: "state" / name) }
        func findUnnamed(in text: String) -> [Path] {
            names.filter { !text.contains((stateDirectory / $0).description) }
        }
        func runDoctor() throws -> String {
            try ChildProcess.run(Fixtures.tactus, ["doctor"], environment: RunningKiosk.environment(in: directory)).text
        }
        #expect(try findUnnamed(in: runDoctor()) == [])

        let kiosk = try startKiosk()
        _ = try waitUntil { try findUnnamed(in: kiosk.run("status")).isEmpty }
        #expect(try findUnnamed(in: kiosk.run("status")) == [] && findUnnamed(in: runDoctor()) == [])
        try kiosk.run("favourite", "add", song)
        #expect(try kiosk.run("favourite", "list").contains("Ferry"))
    }

    @Test func aDamagedCatalogueIsRebuiltAndNamed() throws {
        try directory.write([UInt8](repeating: 7, count: 8192), to: "state/catalogue.sqlite")
        let kiosk = try startKiosk()
        #expect(try kiosk.status["library"]["tracks"].int == 1)
        #expect(try kiosk.status["problems"].description.contains("catalogue.sqlite"))
        #expect(try kiosk.attempt(["doctor"]).text.contains("catalogue.sqlite was unreadable"))
    }

    @Test(arguments: [false, true]) func referencesFollowARenamedPlaylist(afterPowerCut: Bool) throws {
        var kiosk = try startKiosk()
        let oldFile = stateDirectory / "playlists/Old.m3u8"
        try kiosk.run("playlist", "add", "Old", song)
        try kiosk.run("card", "assign", "AA11", "Old")
        try kiosk.run("alarm", "add", "7:05", "Old")
        try kiosk.run("config", "set", "player.start_with", "old")
        try kiosk.run("config", "set", "ui.visitor_folder", oldFile)
        let referringFiles: [Path] = afterPowerCut ? ["settings.conf", "user/cards.json", "user/alarms.json"] : []
        try blockWrites(to: referringFiles)
        try kiosk.run("playlist", "rename", "Old", "New")
        if afterPowerCut {
            cutPower(to: kiosk)
            try allowWrites(to: referringFiles)
            kiosk = try startKiosk()
        }
        #expect(waitUntil { !Files.exists(stateDirectory / "user/renames.json") })
        let commands: [[Path]] = [
            ["card", "list"], ["alarm", "list"], ["config", "get", "player.start_with"],
            ["config", "get", "ui.visitor_folder"],
        ]
        for command in commands { #expect(try kiosk.attempt(command).text.contains("New"), "\(command)") }
        try kiosk.run("card", "tap", "AA11")
    }

    @Test func referencesFollowAStationThatIsAddedUnderANewName() throws {
        let kiosk = try startKiosk()
        let address = Path("http://127.0.0.1:\(try LoopbackServer.freePort())/")
        try kiosk.run("radio", "add", "Old", address)
        try kiosk.run("card", "assign", "AA11", "Old")
        try kiosk.run("config", "set", "player.start_with", "Old")
        try kiosk.run("radio", "add", "New", address)
        #expect(try waitUntil { try kiosk.run("config", "get", "player.start_with").trimmed == "New" })
        #expect(try kiosk.run("card", "list").contains("New"))

        try kiosk.run("radio", "remove", "New")
        try kiosk.run("radio", "add", "New", address / "moved")
        _ = try kiosk.attempt(["card", "tap", "AA11"])
        #expect(try kiosk.run("card", "list", "--json").contains("/moved"))
    }
}
