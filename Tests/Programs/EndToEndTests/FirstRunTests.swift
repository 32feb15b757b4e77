import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct FirstRunTests {
    @Test func theGuideComesOnlyWhenAskedForOutlastsACrashAndEndsWithMusic() throws {
        let directory = try TemporaryDirectory()
        try directory.writeTone("music/Salt/Ferry.wav", title: "Ferry")
        var kiosk = try RunningKiosk([directory.path / "music"], in: directory)
        #expect(try kiosk.view("guide.next") == .null)
        try kiosk.run("guide")
        for id: Path in ["guide.next", "guide.next", "guide.next", "cap.60"] { try kiosk.run("touch", "tap", id) }
        #expect(try waitUntil { try kiosk.status["volume_max"].double == 60 })
        #expect(waitUntil { Files.text(directory.path / "state/guide.json")?.contains("volume") == true })

        kiosk.process.send(SIGKILL)
        #expect(waitUntil { kiosk.process.poll() != nil })
        kiosk = try RunningKiosk([directory.path / "music"], in: directory)
        #expect(try kiosk.view("guide.volume")["visible"].bool == true)
        for _ in 0..<5 { try kiosk.run("touch", "tap", "guide.next") }
        #expect(try waitUntil { try kiosk.status["state"].string == "playing" })
        #expect(try kiosk.status["track"]["title"].string == "Ferry")
        #expect(waitUntil { !Files.exists(directory.path / "state/guide.json") })
    }

    @Test func healthNamesWhatTheDoctorFindsAndWhatCouldNotBeRead() throws {
        let directory = try TemporaryDirectory()
        try directory.write("fLaC and no more".utf8, to: "music/Torn.flac")
        let kiosk = try RunningKiosk(
            [directory.path / "music", "--display", "memory:800x1800", "--panel-mm", "154x346"], in: directory)
        try kiosk.run("library", "scan")
        for id: Path in ["library", "settings", "settings.box", "settings.health"] { try kiosk.run("touch", "tap", id) }
        #expect(try waitUntil(timeout: .seconds(120)) { try kiosk.view("health.files") != .null })
        let texts = try (kiosk.json("ui")["views"].array ?? []).compactMap { $0["text"].string }
        #expect(texts.contains { $0.hasPrefix("No sound") })
        try kiosk.run("touch", "tap", "health.files")
        #expect(try kiosk.view("item.0")["text"].string == "Torn.flac")
    }
}
