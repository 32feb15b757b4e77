import TactusCore
import TestSupport
import Testing

struct QueuedTagTests {
    @Test func theQueueTakesTheWorksAndArtistsThatAScanFinds() throws {
        let music = try TemporaryDirectory()
        let file = try music.song("a.flac", title: "Tide", artist: "Duo", seconds: 100, ["WORK": "Party"])
        let kiosk = try RunningKiosk([music.path])
        try kiosk.run("library", "scan")
        try kiosk.run("play", file)
        try kiosk.run("stop")
        func savedQueueContains(_ text: String) -> Bool {
            (try? Files.read(kiosk.directory.path / "state/queue"))?.contains(Array(text.utf8)) == true
        }
        try #require(waitUntil { savedQueueContains("Party") })

        try music.song("a.flac", title: "Tide", artist: "Duo", seconds: 100, ["ARTISTS": "Cy; Di"])
        try kiosk.run("library", "scan")
        #expect(waitUntil { savedQueueContains("Cy; Di") })
        #expect(savedQueueContains("Tide") && !savedQueueContains("Party"))
    }
}
