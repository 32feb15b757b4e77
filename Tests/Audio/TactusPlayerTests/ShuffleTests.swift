import PlayerTestSupport
import TactusMedia
import TactusPlayerAPI
import Testing

@testable import TactusPlayer

@MainActor @Suite struct ShuffleTests {
    let fixture: PlayerFixture
    /// Ten songs "s", two works "v" and "w" of three movements, and a book "b" of four parts.
    let tracks: TrackList

    init() throws {
        fixture = try PlayerFixture { settings, _ in settings.audioDevice = "none" }
        let song = try fixture.longTracks("")[0]
        tracks = TrackList(
            [("s", 10), ("v", 3), ("w", 3), ("b", 4)].flatMap { kind, count in
                (0..<count).map { number in
                    var track = song
                    track.title = "\(kind)\(number)"
                    track[.work] = "vw".contains(kind) ? kind : nil
                    track.book = kind == "b" ? Track.Key(volume: "book", relativePath: "b") : nil
                    return track
                }
            })
    }

    private var order: String {
        let queue = fixture.player.queue
        return queue.indices.map { queue[queue.index(atOrderIndex: $0)].track.displayTitle }.joined()
    }

    private var runsAreWhole: Bool { ["v0v1v2", "w0w1w2", "b0b1b2b3"].allSatisfy { order.contains($0) } }

    @Test(arguments: [0, 11, 18]) func everyWayOfShufflingKeepsWorksAndBooksWhole(start: Int) async throws {
        var orders: Set<String> = []
        for _ in 0..<10 {
            try await fixture.send(.open(tracks, .inOrder(from: start)))
            let more = TrackList(tracks[..<10])
            for command: Command in [
                .setShuffle(true), .add(more, .end), .playEntry(index: 14), .setShuffle(false), .shuffleEntries(0..<30),
            ] {
                try await fixture.send(command)
                #expect(runsAreWhole, "after \(command): \(order)")
            }
            orders.insert(order)
        }
        #expect(orders.count > 5)
    }

    @Test func eachRoundKeepsWorksWholeAndTheQueueTellsWhatComesNext() async throws {
        try await fixture.send(.setRepeat(.all), .open(tracks, .shuffled), .pause)
        #expect(fixture.status.queueLength == 16, "the book stays out")
        var played = ""
        for step in 0..<16 * 6 {
            let queue = fixture.player.queue
            #expect(fixture.status.queueIndex == queue.index(atOrderIndex: step % 16))
            played += fixture.status.track?.title ?? ""
            try await fixture.send(.next)
        }
        #expect(played.ranges(of: "v0v1v2").count == 6 && played.ranges(of: "w0w1w2").count == 6)
    }

    @Test func worksCanBeSplitUpButNeverBooks() async throws {
        fixture.updateSettings { $0.playerShuffleKeepsWorks = false }
        try await fixture.send(.open(tracks, .inOrder(from: nil)))
        var orders: [String] = []
        for _ in 0..<20 {
            try await fixture.send(.setShuffle(false), .setShuffle(true))
            orders.append(order)
        }
        #expect(orders.allSatisfy { $0.contains("b0b1b2b3") } && !orders.allSatisfy { $0.contains("v0v1v2") })
    }

    @Test func playIsInOrderWhateverTheModeAndABookAloneIsNeverShuffled() async throws {
        try await fixture.send(.open(tracks, .shuffled))
        #expect(fixture.status.isShuffled)
        try await fixture.send(.open(tracks, .inOrder(from: nil)))
        #expect(!fixture.status.isShuffled && fixture.status.queueIndex == 0)
        try await fixture.send(.open(TrackList(tracks[16...]), .shuffled))
        #expect(!fixture.status.isShuffled && order == "b0b1b2b3")
    }

    @Test func aDragInAShuffledQueueChangesWhatComesNext() async throws {
        try await fixture.send(.open(TrackList(tracks[..<10]), .shuffled))
        let last = fixture.player.queue.index(atOrderIndex: 9)
        let before = fixture.status
        try await fixture.send(.reorder(9, to: 1))
        #expect(fixture.status.nextIndex == last && fixture.status.orderVersion != before.orderVersion)
        #expect(try await fixture.errorFromSending(.reorder(10, to: 1)) != nil)
    }
}
