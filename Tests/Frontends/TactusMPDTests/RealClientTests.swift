import TactusCore
import TestSupport
import Testing

struct RealClientTests {
    /// Debian's interpreter, for which python3-mpd is installed.
    private static let python: Path = "/usr/bin/python3"
    private static let scripts = Fixtures.checkout / "Tests/Frontends/MPDClients"

    @Test(.enabled(if: Fixtures.hasTool("mpc"))) func mpcBrowsesQueuesAndSeeksWhileTheScreenFollows() throws {
        let fixture = try MPDFixture(settings: ["mpd.password=secret"])
        @discardableResult func mpc(_ words: Path...) throws -> String {
            let output = try ChildProcess.run(
                "mpc", ["--host=secret@127.0.0.1", "--port=\(fixture.port)"] + words, environment: ["LC_ALL": "C.UTF-8"]
            )
            #expect(output.succeeded && output.standardError.isEmpty, "mpc \(words): \(output.standardError)")
            return output.text
        }
        #expect(try mpc("ls") == "loose.flac\nMixed Bag\nTern\n")
        #expect(try mpc("list", "album", "artist", "Tern") == "Salt\n")
        #expect(try mpc("search", "any", "grosse") == "Mixed Bag/wren.flac\n")
        try mpc("findadd", "(album == 'Salt')")
        try mpc("play", "2")
        try mpc("insert", "loose.flac")
        #expect(try mpc("playlist") == "Tern - Open Water\nTern - Slack Tide\nLoose\nTern - It's \"Deep\"\n")
        try mpc("pause")
        #expect(try mpc("seek", "50%").contains("[paused]  #2/4   2:30/5:00 (50%)"))
        try mpc("volume", "41")
        try fixture.kiosk.run("clock", "advance", "2")
        #expect(try fixture.kiosk.view("title")["text"].string == "Slack Tide")
        #expect(try fixture.kiosk.view("scrubber.label")["text"].string?.contains("2:30") == true)
        #expect(try fixture.kiosk.status["volume"].int == 41)

        try mpc("save", "Evening")
        #expect(try fixture.kiosk.json("playlist", "show", "Evening")["tracks"].array?.count == 4)
        try fixture.music.song("new.flac")
        try mpc("update", "--wait")
        #expect(try mpc("stats").contains("Songs:        6"))
        #expect(try mpc("outputs").contains("is enabled"))
    }

    @Test(.enabled(if: (try? ChildProcess.run(python, ["-c", "import mpd"]).succeeded) == true))
    func pythonMPDDoesWhatHomeAutomationNeeds() throws {
        let fixture = try MPDFixture()
        let output = try ChildProcess.run(
            Self.python, [Self.scripts / "python_mpd.py", "\(fixture.port)", fixture.music.path], timeout: .seconds(150)
        )
        #expect(output.succeeded, "\(output.standardError)")
    }

    @Test(.enabled(if: Fixtures.hasTool("ncmpcpp") && Fixtures.hasTool("tmux")))
    func ncmpcppBrowsesQueuesAndSeeksWhileTheScreenFollows() throws {
        let fixture = try MPDFixture()
        let home = try TemporaryDirectory()
        let environment = [
            "HOME": home.path, "XDG_CONFIG_HOME": home.path, "LC_ALL": "C.UTF-8", "MPD_HOST": "127.0.0.1",
            "MPD_PORT": "\(fixture.port)",
        ]
        @discardableResult func tmux(_ words: [Path]) throws -> String {
            try ChildProcess.run(
                "tmux", ["-S", home.path / "tmux", "-f", "/dev/null"] + words, environment: environment
            ).text
        }
        func press(_ keys: Path..., toSee text: String) throws {
            try tmux(["send-keys"] + keys)
            var screen = ""
            let appeared = try waitUntil {
                screen = try tmux(["capture-pane", "-p"])
                return screen.contains(text)
            }
            try #require(appeared, "\(text) is not in:\n\(screen)")
        }
        try tmux(["new-session", "-d", "-x", "120", "-y", "30", "ncmpcpp"])
        defer { _ = try? tmux(["kill-server"]) }
        try press(toSee: "Playlist")
        try press("4", toSee: "Wren")
        try press("2", toSee: "[Mixed Bag]")
        try press("Down", "Enter", toSee: "[Salt]")
        try press("Down", "Space", "1", toSee: "3 items")
        try press("Down", "Enter", toSee: "Playing")
        try press("p", toSee: "Paused")
        try press("g", "2:30", "Enter", toSee: "2:30/5:00")
        try fixture.kiosk.run("clock", "advance", "2")
        #expect(try fixture.kiosk.view("title")["text"].string == "Slack Tide")
        #expect(try fixture.kiosk.view("scrubber.label")["text"].string?.contains("2:30") == true)
        try fixture.kiosk.run("volume", "17")
        try press(toSee: "17%")
    }

    @Test(.enabled(if: Fixtures.hasTool("mpd") && Files.exists(python))) func repliesAndErrorCodesMatchMPDs() throws {
        let fixture = try MPDFixture()
        let (directory, port) = (try TemporaryDirectory(), try LoopbackPort().number)
        let configuration = """
            music_directory "\(fixture.music.path)"
            playlist_directory "\(directory.path)"
            db_file "\(directory.path)/database"
            sticker_file "\(directory.path)/stickers"
            log_file "\(directory.path)/log"
            bind_to_address "127.0.0.1"
            port "\(port)"
            zeroconf_enabled "no"
            audio_output {
                type "null"
                name "null"
                mixer_type "software"
            }
            """
        let mpd = try ChildProcess(
            "mpd", arguments: ["--no-daemon", try directory.write((configuration + "\n").utf8, to: "mpd.conf")])
        defer { mpd.send(15) }
        try #require(
            waitUntil(timeout: .seconds(90)) { (try? MPDTestClient(port: port).values("songs", in: "stats")) == ["5"] })
        let output = try ChildProcess.run(
            Self.python, [Self.scripts / "compare_with_mpd.py", "\(fixture.port)", "\(port)"], timeout: .seconds(150))
        #expect(output.succeeded, "\(output.text)\(output.standardError)")
    }
}
