import TactusCore
import TestSupport
import Testing

@Suite struct UnattendedTests {
    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        try directory.song("music/Tern/1.flac", title: "Open Water", artist: "Tern", album: "Salt", seconds: 300)
        try directory.song("music/Wren/1.flac", title: "Hedge", artist: "Wren", album: "Birds", seconds: 300)
    }

    private func start(_ settings: String...) throws -> RunningKiosk {
        let kiosk = try RunningKiosk(
            [directory.path / "music"] + settings.flatMap { ["--set", Path($0)] }, in: directory)
        try kiosk.run("library", "scan")
        return kiosk
    }

    private func check(_ name: String, of kiosk: RunningKiosk) throws -> JSON {
        try JSON(parsing: kiosk.attempt(["doctor", "--json"]).bytes)["checks"].array?.first {
            $0["name"].string == name
        } ?? .null
    }

    @Test func theProgrammeIsInTheFirstStatusAndComesBackOnTheScreensClock() throws {
        let kiosk = try start(
            "player.start_with=\(directory.path)/music/Wren", "player.start_volume=44", "ui.visitor=on",
            "ui.visitor_reset=30s")
        #expect(try kiosk.status["track"]["title"].string == "Hedge" && kiosk.status["state"].string == "playing")
        try kiosk.run("play", "music/Tern")
        for id: Path in ["mute", "library"] { try kiosk.run("touch", "tap", id) }
        try kiosk.run("clock", "advance", "31")
        #expect(try waitUntil { try kiosk.status["track"]["title"].string == "Hedge" })
        #expect(
            try kiosk.status["muted"].bool == false && kiosk.status["volume"].int == 44
                && kiosk.view("artwork") != .null)
    }

    @Test func clockSetMovesTheHoursAndRejectsInvalidInput() throws {
        let kiosk = try start("clock.open_hours=9-17")
        for (time, isClosed): (Path, Bool) in [("18:05", true), ("10:00", false)] {
            try kiosk.run("clock", "set", "2027-01-31", time)
            #expect(try kiosk.status["unattended"]["closed"].bool == isClosed)
        }
        for words: [Path] in [["2027-02-30", "8:00"], ["1999-01-01", "8:00"], ["2027-01-31", "25:00"]] {
            #expect(try !kiosk.attempt(["clock", "set"] + words).succeeded)
        }
        #expect(try kiosk.attempt(["clock", "show"]).text == "2027-01-31 10:00 (system)\n")
        #expect(try kiosk.status["unattended"]["time_source"].string == "system")
    }

    @Test func theDoctorTellsOfAMissingProgramme() throws {
        let kiosk = try start("player.start_with=\(directory.path)/stick")
        #expect(
            try check("programme", of: kiosk)["detail"].string?.contains("no music at \(directory.path)/stick") == true)
        try Files.move(directory.path / "music/Wren", to: directory.path / "stick")
        #expect(try waitUntil { try kiosk.status["state"].string == "playing" })
        #expect(try check("programme", of: kiosk)["status"].string == "ok")
    }

    @Test func cardsAndAlarmsOutliveAMoveAndComeBackFromABackup() throws {
        let kiosk = try start()
        try kiosk.run("card", "assign", "00ab12", "music/Tern")
        try kiosk.run("card", "action", "key_prog1", "toggle")
        try kiosk.run("alarm", "add", "6:45", "music/Wren", "--days", "mon-fri")
        for wrong: [Path] in [
            ["card", "assign", "1", "music/None"], ["card", "tap", "77"], ["card", "tap", "ä"], ["alarm", "add", "25"],
        ] {
            #expect(try !kiosk.attempt(wrong).succeeded)
        }
        try kiosk.run("backup", "box.tactus")
        try kiosk.run("factory-reset", "--yes")
        #expect(try kiosk.json("card", "list")["cards"].array == [])
        try kiosk.run("restore", "box.tactus")
        try Files.move(directory.path / "music/Tern", to: directory.path / "music/Wren/Moved")
        try kiosk.run("library", "scan")
        try kiosk.run("card", "tap", "00AB12")
        #expect(try kiosk.status["track"]["title"].string == "Open Water")
        try kiosk.run("card", "tap", "KEY_PROG1")
        #expect(try kiosk.status["state"].string == "paused")
        #expect(
            try kiosk.run("alarm", "list").split(separator: " ").map(\.trimmed) == [
                "1", "6:45", "Mon-Fri", "30%", "Wren",
            ])
    }

    @Test func aPresetAndTheWallWorkFromTheCommandLine() throws {
        let kiosk = try start("ui.visitor=on")
        try kiosk.run("preset", "child")
        #expect(try waitUntil { try kiosk.view("item.1")["text"].string == "Salt" })
        try kiosk.run("touch", "tap", "item.1")
        #expect(try waitUntil { try kiosk.status["track"]["title"].string == "Open Water" })
        try kiosk.run("volume", "0")
        #expect(try kiosk.status["volume"].int == 0, "the command line keeps the owner's rights")
        #expect(try kiosk.run("plays").hasSuffix("day,item,title,plays\r\n"))
    }
}
