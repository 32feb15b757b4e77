import TactusCore
import TactusMedia
import TactusPlayerAPI

@testable import TactusPlayer

/// The player's saved state: `player.json` on the first line, and then the queue file. The player resumes from it.
struct StateTarget: FuzzTarget {
    private let fixture: FuzzFixture

    init(directory: Path) throws {
        fixture = try FuzzFixture(directory: directory)
        try Files.createDirectory(fixture.stateDirectory)
    }

    var seeds: [[UInt8]] {
        [NowPlaying.State.playing, .stopped].map { state in
            var queue = PlayQueue()
            queue.insert(TrackList(Track.samples), at: 0, current: nil)
            queue.setShuffled(state == .stopped, leader: nil)
            var checkpoint = Checkpoint(volume: 30, state: state, entry: 2, position: 12.5, card: "DAC")
            checkpoint.bookmarks.recordPosition(Track.samples[1], position: 20)
            return checkpoint.line + QueueFile.encode(queue)
        }
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        let json = Array(input.prefix { $0 != 0x0A })
        let queueFile = Array(input.dropFirst(json.count + 1))
        guard let queue = try? QueueFile.decode(queueFile) else { return false }
        let again = try QueueFile.decode(QueueFile.encode(queue))
        try requireEqual(again.entries, as: queue.entries)
        try requireEqual(again.shuffled, as: queue.shuffled)

        try Files.write(json, to: fixture.stateDirectory / Checkpoint.fileName)
        try Files.write(queueFile, to: fixture.stateDirectory / QueueFile.fileName)
        fixture.player.send(.clearQueue)
        fixture.player.restoreState(isFromBackup: false)
        fixture.player.apply(fixture.settings)
        try require((0...100).contains(fixture.player.status.volume), "the volume is within its range")
        let isResumed = fixture.player.status.track != nil
        try await fixture.exerciseState()
        fixture.player.send(.add(TrackList(Track.samples), .next))
        return isResumed
    }
}
