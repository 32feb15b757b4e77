import TactusControl
import TactusControlRoutes
import TactusCore
import Testing

@testable import TactusConfig

private func settings(_ text: String) -> Settings {
    var settings = Settings()
    settings.read(Array(text.utf8), from: "t.conf")
    return settings
}

@Suite struct SettingsTests {
    @Test(arguments: [
        "[volume]\nmax = 70", "\u{feff}[volume]\r\nmax=70\r\n", "[ Volume ]\r\tMAX : 70 %",
        "volume.max = \"70\" # quiet",
        "[volume] ; loud\nmax = “70”", "[volume]\nmax\u{a0}=\u{a0}70.0 ; ok", "[volume]\nmax = 10\nmax = 70",
    ])
    func looseFilesReadTheSame(text: String) {
        #expect(settings(text).errors == [])
        #expect(settings(text).volumeMax == 70)
    }

    @Test func valuesOfEachKind() {
        let read = settings(
            """
            [ui]
            Auto-Hide = off
            scale = 1,5
            [display]
            size mm = 154 × 86 mm
            rotate = 90°
            dim_after = 2 minutes
            [library]
            roots = /srv/music/, /mnt/Rock, Pop
            [mpd]
            password = a#b;c
            """)
        #expect(read.errors == [])
        #expect(read.uiAutoHide == nil)
        #expect(read.uiScale == 1.5)
        #expect(read.displaySize == Size(width: 154, height: 86))
        #expect(read.displayRotate == .quarter)
        #expect(read.displayDimAfter == .seconds(120))
        #expect(read.libraryRoots == ["/srv/music", "/mnt/Rock, Pop"])
        #expect(read.mpdPassword == "a#b;c")
    }

    @Test func aMistakeGetsFileLineAndTheNearestName() {
        let read = settings("[ui]\nauto_hid = off\nscale = 2\n[audio]\nreplay_gain = albun")
        #expect(
            read.errors.map(\.description) == [
                "t.conf:2: there is no setting 'ui.auto_hid'. Did you mean 'ui.auto_hide'?",
                "t.conf:5: audio.replay_gain takes one of off, track, album, auto, not 'albun'. Did you mean 'album'?",
            ])
        #expect(read.uiScale == 2)
        #expect(read.volumeMax == 100)
        #expect(!read.uiVisitor)
    }

    @Test(arguments: [
        "[volume]\nlimit = 50", "[audio]\nmax_volume = 50", "[ui]\nvisitor_max_volume = 50", "[volume]\nmax = loud",
        "[volume]\nmxa = 50",
        "[volume]\nmax 50", "[volum]\nmax = 50", "[volume\nmax=50",
        "\u{1}\u{2}",
    ])
    func aBrokenCapFailsSafe(text: String) {
        #expect(settings(text).volumeMax == 30)
    }

    @Test func failingSafeLocksAndNeverLoosens() {
        #expect(settings("[ui]\nlock = on").uiVisitor)
        #expect(settings("[ui]\nvisitor = onn").uiVisitor)
        #expect(settings("[volume]\nmax = 10\nmax = 1O").volumeMax == 10)
    }

    @Test(arguments: [#""/a b", "/c""#, "/a; /b"]) func aListThatWouldPassForOneDirectoryIsRefused(roots: String) {
        #expect(settings("library.roots = \(roots)").errors.count == 1)
    }

    @Test func aPasswordIsNeverReported() {
        let read = settings("[mpd]\npassword = hunter2\npassword hunter2\npasword = hunter2")
        #expect(read.errors.count == 2)
        #expect(!SettingsReply(read).jsonText.contains("hunter2"))
    }

    @Test func theDefaultFileHoldsTheDefaults() {
        let uncommented = Settings.defaultFile.split(separator: "\n").map {
            $0.hasPrefix("# ") ? $0 : $0.drop { $0 == "#" }
        }
        let read = settings(uncommented.joined(separator: "\n"))
        #expect(read.errors == [])
        for row in Settings.table {
            #expect(read.text(of: row) == row.defaultText)
            #expect(read.origin(of: row) != .builtIn)
        }
    }

    @Test func mangledFilesGiveOnlyValidSettings() throws {
        var random = SeededRandom(seed: 6)
        let sample = Array(
            "[volume]\nmax = 70\n[ui]\nauto_hide = \"3 s\" # x\n[display]\nsize_mm=154x86\nrotate:90".utf8)
        for _ in 0..<200 {
            var bytes = sample
            for _ in 0..<4 { bytes[.random(in: bytes.indices, using: &random)] = .random(in: 0...255, using: &random) }
            var read = Settings()
            read.read(bytes, from: "t.conf")
            for row in Settings.table where read.origin(of: row) != .builtIn {
                #expect(try row.check(read.text(of: row)) == read.text(of: row))
            }
        }
    }
}
