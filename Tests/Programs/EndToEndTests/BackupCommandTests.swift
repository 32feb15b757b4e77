import TactusCore
import TestSupport
import Testing

@Suite struct BackupCommandTests {
    @Test func aBackupComesBackAfterAResetAndADamagedOneChangesNothing() throws {
        let directory = try TemporaryDirectory()
        let (song, book) = (
            try directory.writeTone("music/Salt/Ferry.wav"), try directory.writeTone("music/Books/Tale.wav")
        )
        let kiosk = try RunningKiosk([directory.path / "music"], in: directory)
        let steps: [[Path]] = [
            ["library", "scan"], ["config", "set", "volume.max", "55"], ["favourite", "add", song],
            ["playlist", "add", "Mine", song],
            ["radio", "add", "FM", "http://radio.example/never-played"], ["play", book], ["pause"], ["seek", "70"],
            ["backup", "box.tactus"],
        ]
        for words in steps { try #require(kiosk.attempt(words).succeeded, "\(words)") }
        func made() throws -> [Double?] {
            let lists = try [("favourite", "tracks"), ("playlist", "playlists"), ("radio", "stations")].map {
                (name: Path, key: String) in
                try kiosk.json(name, "list")[key].array.map { Double($0.count) }
            }
            return try lists + [kiosk.status["volume_max"].double, kiosk.status["position"].double]
        }

        #expect(try !kiosk.attempt(["factory-reset"]).succeeded && made() == [1, 1, 1, 55, 70])
        try kiosk.run("factory-reset", "--yes")
        #expect(try made() == [0, 0, 0, 100, 0] && Files.exists(song))

        try directory.write(Files.read(directory.path / "box.tactus").dropLast(40), to: "cut.tactus")
        let refusal = try kiosk.attempt(["restore", "cut.tactus"])
        #expect(try refusal.standardError.contains("damaged or cut short") && made() == [0, 0, 0, 100, 0])

        try kiosk.run("restore", "box.tactus")
        #expect(try made() == [1, 1, 1, 55, 70] && kiosk.process.poll() == nil)
    }
}
