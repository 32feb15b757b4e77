import TactusCore
import TestSupport
import Testing

@Suite struct SpeechTests {
    @Test(.enabled(if: Fixtures.hasTool("espeak-ng"), "needs espeak-ng"))
    func speechReachesTheOutputUnderTheVolumeLimit() throws {
        let directory = try TemporaryDirectory()
        let recording = directory.path / "out.wav"
        let kiosk = try RunningKiosk(
            ["--audio", Path("wav:\(recording)"), "--set", "volume.max=50", "--set", "volume.initial=50"], in: directory
        )
        let view = try kiosk.view("play")
        #expect(view["role"].string == "button" && view["label"].string == "Play")
        #expect(!Files.exists(recording))

        try kiosk.run("config", "set", "ui.speech", "on")
        #expect(waitUntil { (try? Wave(reading: recording))?.samples.count ?? 0 > 2 * 44100 })
        #expect(try kiosk.status["problems"].array?.contains { $0.string?.contains("screen reader") == true } == false)
        #expect(kiosk.stop() == .exited(0))
        // Volume 50 is a gain of 1/8.
        let peak = try Wave(reading: recording).samples.map(abs).max() ?? 0
        #expect((1000...4096).contains(peak))
    }

    @Test func aMissingESpeakIsReported() throws {
        let directory = try TemporaryDirectory()
        let kiosk = try RunningKiosk(["--set", "ui.speech=on"], in: directory, environment: ["PATH": directory.path])
        #expect(try waitUntil { try "\(kiosk.status["problems"])".contains("needs espeak-ng") })
    }
}
