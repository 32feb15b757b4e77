import PlayerTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TestSupport
import Testing

@testable import TactusPlayer

@MainActor @Suite struct QueueTests {
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture() }

    private var title: String? { fixture.status.track?.title }

    /// Short tracks whose every sample is their own number, so that a recording tells the order of play.
    private func numbered(_ numbers: Int..., seconds: Double = 0.05) throws -> TrackList {
        TrackList(
            try numbers.map {
                try fixture.track("\($0)", Wave(samples: Array(repeating: $0, count: Int(seconds * 8000))))
            })
    }

    private func playedOrder() throws -> [Int] {
        try fixture.recording.samples.reduce(into: []) { if $0.last != $1 { $0.append($1) } }
    }

    @Test func editsKeepTheCurrentTrackAndTheIDs() async throws {
        try await fixture.send(.open(fixture.longTracks("a", "b", "c"), .keepingShuffle(from: 1)))
        let id = fixture.player.queue[1].id
        try await fixture.send(.add(fixture.longTracks("d"), .end), .add(fixture.longTracks("e", "f"), .next))
        #expect(fixture.titles == ["a", "b", "e", "f", "c", "d"])
        try await fixture.send(.move(0..<2, to: 3), .remove(0..<1))
        #expect(fixture.titles == ["f", "c", "a", "b", "d"])
        #expect(fixture.status.queueIndex == 3)
        #expect(fixture.player.index(ofEntry: id) == 3)
        try await fixture.send(.remove(2..<4))
        #expect((title, fixture.status.state) == ("d", .playing))
        try await fixture.send(.clearQueue)
        #expect((title, fixture.status.state) == (nil, .stopped))
    }

    @Test func impossibleCommandsAreRefusedAndChangeNothing() async throws {
        #expect(try await fixture.errorFromSending(.play) != nil)
        try await fixture.send(.open(fixture.longTracks("a", "b"), .keepingShuffle(from: nil)), .pause)
        let before = fixture.status
        let commands: [Command] = [
            .open([], .keepingShuffle(from: nil)), .open(try fixture.longTracks("c"), .keepingShuffle(from: 1)),
            .playEntry(index: 2),
            .playEntry(index: -1), .remove(1..<3), .move(0..<1, to: 2), .move(0..<1, to: .max), .shuffleEntries(-1..<1),
            .add(try fixture.longTracks("c"), .at(3)), .seek(.seconds(.nan)), .seekEntry(index: .min, seconds: 0),
        ]
        for command in commands { #expect(try await fixture.errorFromSending(command) != nil, "\(command)") }
        #expect((fixture.status.queueVersion, fixture.status.position) == (before.queueVersion, before.position))
    }

    @Test func previousRestartsATrackAfterItsFirstThreeSeconds() async throws {
        try await fixture.send(
            .open(fixture.longTracks("a", "b"), .keepingShuffle(from: 1)), .pause, .seek(.seconds(3.1)), .previous)
        #expect((title, fixture.status.position) == ("b", 0))
        try await fixture.send(.seek(.seconds(2.9)), .previous)
        #expect((title, fixture.status.state) == ("a", .paused))
    }

    @Test func seeksAreRelativeOrByFractionAndStayWithinTheTrack() async throws {
        try await fixture.send(.open(fixture.longTracks("a"), .keepingShuffle(from: nil)), .pause)
        let seeks: [(Command.SeekTarget, Double)] = [
            (.fraction(0.5), 60), (.offset(30), 90), (.offset(-1000), 0), (.seconds(.infinity), 120),
        ]
        for (target, position) in seeks {
            try await fixture.send(.seek(target))
            #expect(fixture.status.position == position)
        }
    }

    @Test func aTrackAskedForNextIsHeardNextThoughAnotherWasAlreadyDecoded() async throws {
        try await fixture.send(.open(numbered(1, seconds: 1.5) + numbered(2, 3), .keepingShuffle(from: nil)))
        await fixture.advance(0.1)
        try await fixture.send(.add(numbered(4), .next), .remove(3..<4), .add(numbered(5), .end))
        try await fixture.waitUntilStopped()
        #expect(try playedOrder() == [1, 4, 2, 5])
        #expect(try fixture.recording.samples.count == 12000 + 3 * 400)
    }

    @Test func shufflePlaysEachTrackOnce() async throws {
        try await fixture.send(
            .setShuffle(true), .open(numbered(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), .keepingShuffle(from: 4)))
        try await fixture.waitUntilStopped()
        let order = try playedOrder()
        #expect(order.first == 5)
        #expect(order.sorted() == Array(1...12))
        #expect(Array(order.dropFirst()) != order.dropFirst().sorted())
    }

    @Test func shuffleWithRepeatReshufflesForEachCycle() async throws {
        try await fixture.send(.setShuffle(true), .setRepeat(.all))
        try await fixture.send(
            .open(numbered(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, seconds: 0.25), .keepingShuffle(from: nil)))
        await fixture.advance(10)
        let samples = try fixture.recording.samples
        let rounds = (0..<3).map { round in (0..<12).map { Int(samples[(round * 12 + $0) * 2000]) } }
        #expect(rounds.allSatisfy { $0.sorted() == Array(1...12) } && Set(rounds).count == 3)
    }

    @Test(arguments: [(RepeatMode.one, [1, 1, 1, 1]), (.all, [1, 2, 1, 2])])
    func repeating(mode: RepeatMode, expected: [Int]) async throws {
        try await fixture.send(.setRepeat(mode), .open(numbered(1, 2), .keepingShuffle(from: nil)))
        try await fixture.wait { (try? fixture.recording.samples.count) ?? 0 >= 1600 }
        let samples = try fixture.recording.samples
        #expect([0, 400, 800, 1200].map { samples[$0] } == expected)
    }

    @Test func singlePausesBeforeTheNextTrackAndConsumeRemovesWhatWasHeard() async throws {
        try await fixture.send(
            .setSingle(.once), .setConsume(true), .open(numbered(1, 2, 3), .keepingShuffle(from: nil)))
        try await fixture.wait { fixture.status.state == .paused }
        #expect(try playedOrder() == [1])
        #expect(fixture.titles == ["2", "3"])
        #expect(fixture.status.single == .off)
        try await fixture.send(.setRepeating(true), .play)
        try await fixture.waitUntilStopped()
        #expect(try playedOrder() == [1, 2, 3])
        #expect(fixture.titles.isEmpty)
    }

    @Test func aFixedVolumeIsFullAndRefusesChange() async throws {
        try await fixture.send(.setVolume(10))
        fixture.updateSettings { $0.volumeControl = .fixed }
        #expect(try await fixture.errorFromSending(.setVolume(20)) != nil)
        try await fixture.play(fixture.track("a", .counting(seconds: 4)))
        #expect((fixture.status.volume, fixture.status.isBitPerfect) == (100, true))
    }
}

@Suite struct PlayQueueTests {
    private func tracks(_ count: Int) -> TrackList { TrackList(repeating: Track(path: "/a"), count: count) }

    private func order(of queue: PlayQueue) -> [Int] {
        guard let first = queue.first else { return [] }
        return Array(sequence(first: first.id) { queue.entry(1, from: $0, wrapping: false)?.id })
    }

    @Test(arguments: 0..<4 as Range<UInt64>) func randomEditsAgreeWithAPlainArray(seed: UInt64) {
        var random = SeededRandom(seed: seed)
        var queue = PlayQueue()
        var model: [Int] = []
        for _ in 0..<300 {
            let start = Int.random(in: 0...model.count, using: &random)
            let range = start..<Int.random(in: start...min(model.count, start + 3), using: &random)
            let current = model.randomElement(using: &random)
            let before = model
            let version = queue.version
            switch Int.random(in: 0..<6, using: &random) {
            case 0, 1:
                model.insert(contentsOf: queue.lastID + 1...queue.lastID + 2, at: start)
                queue.insert(tracks(2), at: start, current: current, playsNext: .random(using: &random))
            case 2:
                model.removeSubrange(range)
                queue.remove(range)
            case 3:
                let target = Int.random(in: 0...model.count - range.count, using: &random)
                model.removeSubrange(range)
                model.insert(contentsOf: before[range], at: target)
                queue.move(range, to: target)
            case 4: queue.setShuffled(.random(using: &random), leader: current)
            default: if let id = model.randomElement(using: &random) { queue.bringForward(id, toFollow: current) }
            }
            #expect(queue.entries.map(\.id) == model)
            #expect(model.map(queue.index) == Array(model.indices))
            #expect(order(of: queue).sorted() == model.sorted())
            // What an MPD client needs: every entry that has a new index has a new version.
            let moved = model.indices.filter { $0 >= before.count || before[$0] != model[$0] }
            #expect(moved.allSatisfy { queue.entries.versions[$0] > version })
        }
    }

    @Test func tracksAddedWhileShuffledFallAfterThoseAskedForNext() {
        var queue = PlayQueue()
        queue.insert(tracks(5), at: 0, current: nil)
        queue.setShuffled(true, leader: 3)
        queue.insert(tracks(2), at: 3, current: 3, playsNext: true)
        queue.insert(tracks(100), at: 7, current: 3)
        #expect(order(of: queue).prefix(3) == [3, 6, 7])
    }
}
