import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import Testing

@testable import TactusPlayer

/// Undo, starting from a pause 12 s into the second of three tracks.
@MainActor @Suite struct UndoTests {
    let fixture: PlayerFixture
    let tracks: TrackList

    init() async throws {
        fixture = try PlayerFixture { settings, _ in settings.audioDevice = "none" }
        tracks = try fixture.longTracks("a", "b", "c")
        try await fixture.send(.open(tracks, .keepingShuffle(from: 1)), .pause, .seek(.seconds(12)))
    }

    private var indexAndPosition: [Double] { [Double(fixture.status.queueIndex ?? -1), fixture.status.position] }

    @Test(arguments: [Command.seek(.seconds(25)), .next, .previous, .clearQueue, .remove(1..<2), .remove(0..<1)])
    func undoBringsBackTheQueueAndThePosition(command: Command) async throws {
        try await fixture.send(.undoable(command))
        #expect(fixture.status.canUndo && indexAndPosition != [1, 12])
        try await fixture.send(.undo)
        #expect(fixture.player.queue.map(\.track.path) == tracks.map(\.path) && indexAndPosition == [1, 12])
        #expect(!fixture.status.canUndo && fixture.status.state == .paused)
    }

    @Test func itSurvivesTheChangeOfTrackThatASeekToTheEndCauses() async throws {
        let end = try #require(fixture.status.duration)
        try await fixture.send(.play, .undoable(.seek(.seconds(end - 0.1))))
        await fixture.advance(2)
        #expect(fixture.status.queueIndex == 2)
        try await fixture.send(.undo)
        #expect(indexAndPosition == [1, 12] && fixture.status.state == .playing)
    }

    @Test func aLaterEditEndsIt() async throws {
        try await fixture.send(.undoable(.remove(0..<1)), .setVolume(20))
        #expect(fixture.status.canUndo)
        try await fixture.send(.add(tracks, .end))
        await #expect(throws: TactusError.self) { try await fixture.send(.undo) }
        #expect(fixture.player.queue.count == 5)
    }
}
