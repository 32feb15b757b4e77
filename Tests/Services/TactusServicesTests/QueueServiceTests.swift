import ProviderTestSupport
import TactusAccess
import TactusMedia
import TactusPlayerAPI
import TactusServices
import Testing

@MainActor @Suite struct QueueServiceTests {
    let fixture = ServiceFixture()
    var queue: QueueService { fixture[.owner].queue }

    private func makeRequest(album key: String) -> PlayRequest {
        .play(.opens(.node(UnreliableProvider.makeID(key))), .inOrder(from: nil))
    }

    @Test func aStationPlaysWithoutItsNeighbours() async throws {
        let station = try #require(try await fixture.library.tracks(in: .stations).first)
        let change = try await queue.prepare(.select(station, at: 0, in: .stations))
        #expect(change.command == .open([station], .inOrder(from: 0)))
        #expect(change.undo == .previousQueue)
    }

    @Test(arguments: [Caller.owner, .visitor, .pairedGuest]) func nextAndPreviousChangeStation(caller: Caller)
        async throws
    {
        let stations = fixture.library.provider.stations
        fixture.player.send(.open([stations[1]], .inOrder(from: 0)))
        for (command, index) in [(Command.next, 2), (.next, 0), (.previous, 2), (.undoable(.previous), 1)] {
            try await fixture[caller].queue.perform(command)
            #expect(fixture.player.queue.tracks == [stations[index]])
        }
    }

    @Test func nextKeepsTheOnlyStationPlaying() async throws {
        let station = fixture.library.provider.stations[0]
        fixture.library.provider.stations = [station]
        fixture.player.send(.open([station], .inOrder(from: 0)))
        try await queue.perform(.next)
        #expect(fixture.player.commands.count == 1)
    }

    @Test(arguments: [(Command.next, 0), (.previous, 2)])
    func skippingFromAnUnsavedStreamPlaysASavedStation(command: Command, expectedIndex: Int) async throws {
        fixture.player.send(.open([Track(streamURL: "http://radio.example/unsaved")], .inOrder(from: 0)))
        try await queue.perform(command)
        #expect(fixture.player.queue.tracks == [fixture.library.provider.stations[expectedIndex]])
    }

    @Test func nextKeepsAnUnsavedStreamPlayingIfNoStationIsSaved() async throws {
        fixture.library.provider.stations = []
        fixture.player.send(.open([Track(streamURL: "http://radio.example/unsaved")], .inOrder(from: 0)))
        try await queue.perform(.next)
        #expect(fixture.player.commands.count == 1)
    }

    @Test func previousOnARecordingAtAURLReachesThePlayer() async throws {
        fixture.player.send(.open([Track(streamURL: "http://radio.example/talk.mp3")], .inOrder(from: 0)))
        fixture.player.status.duration = 600
        try await queue.perform(.previous)
        #expect(fixture.player.commands.dropFirst() == [.previous])
    }

    @Test func renamingAStationRenamesOnlyItsQueueEntries() async throws {
        let stations = fixture.library.provider.stations
        fixture.player.send(.open([stations[0], stations[1], stations[0]], .inOrder(from: 1)))
        try await fixture[.owner].library.apply(.addStation(Track(streamURL: stations[0].path, title: "Dawn")))
        #expect(fixture.player.queue.tracks.map(\.title) == ["Dawn", stations[1].title, "Dawn"])
    }

    @Test func anEmptyContainerIsAnError() async {
        await #expect(throws: PlayerError.nothingToPlay) { try await queue.prepare(makeRequest(album: "none")) }
    }

    @Test(arguments: [true, false]) func aSlowRequestYieldsToALaterChoice(isBySameCaller: Bool) async throws {
        let tracks = TrackList([Track(path: "/music/a.flac")])
        var error: (any Error)?
        fixture.provider.latency = .seconds(2)
        Task {
            do { _ = try await queue.prepare(makeRequest(album: "album/1")) } catch let thrown { error = thrown }
        }
        await fixture.clock.run(for: .seconds(1))
        if isBySameCaller {
            _ = try await queue.prepare(.playTracks(tracks, .inOrder(from: 0)))
        } else {
            fixture.player.send(.open(tracks, .inOrder(from: 0)))
        }
        await fixture.clock.run(for: .seconds(10))
        #expect(error is CancellationError)
        #expect(fixture.provider.cancelledRequestCount == (isBySameCaller ? 1 : 0))
    }

    @Test func aMoveCountsInTheGivenOrder() {
        #expect(queue.prepare(.move(from: 1, to: 3, in: .playback)).command == .reorder(1, to: 3))
        #expect(queue.prepare(.move(from: 1, to: 3, in: .list)).command == .move(1..<2, to: 3))
    }

    @Test func onlyTheClientThatMadeAChangeCanUndoIt() async throws {
        try await queue.perform(queue.prepare(.clear), for: .connection(1))
        await #expect(throws: PlayerError.notAllowed) { try await queue.undo(for: .connection(2)) }
        queue.discardUndo(for: .connection(2))
        try await queue.undo(for: .connection(1))
        #expect(!fixture.player.queue.isEmpty)
    }

    @Test func aClientCannotUndoALaterChangeFromTheScreen() async throws {
        try await queue.perform(queue.prepare(.remove(index: 0)), for: .connection(1))
        fixture[.visitor].queue.send(.undoable(.seek(.seconds(5))))
        await #expect(throws: PlayerError.notAllowed) { try await queue.undo(for: .connection(1)) }
    }

    @Test func aDisconnectedClientsUndoIsFreed() async throws {
        try await queue.perform(queue.prepare(.clear), for: .connection(1))
        queue.discardUndo(for: .connection(1))
        #expect(!fixture.player.status.canUndo)
    }
}
