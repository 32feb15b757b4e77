import PlayerTestSupport
import TactusCore
import TestSupport
import Testing

@MainActor @Suite struct CueDurationTests {
    @Test(.enabled(if: Fixtures.hasTool("ffmpeg"))) func aCUETrackMayStartBeyondTheEstimatedDuration() async throws {
        let fixture = try PlayerFixture()
        let sheet = "FILE a.mp3 MP3\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 00:55:00\n"
        let directory = try fixture.directory.write(sheet.utf8, to: "music/Mix/a.cue").parent
        try writeVariableRateFile(at: directory / "a.mp3")
        let library = await fixture.makeScannedLibrary()
        #expect(library.access.resolveTracks(at: [directory]).tracks.map { $0.span?.start } == [0, 55])
    }
}
