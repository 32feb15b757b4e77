import Glibc
import PlayerTestSupport
import Synchronization
import TactusMedia
import TactusPlayerAPI

@testable import TactusAudioEngine
@testable import TactusPlayer

/// A sound card that can be busy, unplugged or suspended, and that keeps a record of what is done to it.
final class FakeCard: Sendable {
    struct State {
        var openError: OutputError?
        var nextError: SinkError?
        var openCount = 0
        var isOpen = false
        var formats: [AudioFormat] = []
        /// The written samples, reduced to 16 bits.
        var samples: [Int] = []
        /// The number of frames other than padding that were discarded unplayed.
        var droppedFrames = 0
    }

    let shared = Mutex(State())

    var state: State { shared.withLock { $0 } }

    @MainActor init(in fixture: PlayerFixture) {
        fixture.updateSettings { $0.audioDevice = "fake" }
        fixture.player.output.sinkFactory = { [self] now in
            let openError = shared.withLock { state in
                state.openCount += 1
                state.isOpen = state.openError == nil
                return state.openError
            }
            return openError.map { .failure($0) } ?? .success(FakeSink(self, now: now))
        }
    }

    func unplug() {
        shared.withLock {
            $0.openError = .cardAbsent(id: "fake", others: [])
            $0.nextError = .failed(code: ENODEV)
        }
    }
    func plugIn() { shared.withLock { $0.openError = nil } }
}

private final class FakeSink: Sink {
    private let card: FakeCard
    private let clock: ClockedSink
    private var paddingFrames = 0

    init(_ card: FakeCard, now: @escaping () -> Duration) {
        self.card = card
        clock = ClockedSink(recordingTo: nil, now: now)
    }

    deinit { card.shared.withLock { $0.isOpen = false } }

    var support: FormatSupport { .only([2000, 8000, 16000].map { AudioFormat(rate: $0, channels: 1, sample: .s16) }) }

    func configure(_ format: AudioFormat, bufferFrames: Int) throws(SinkError) -> Int {
        card.shared.withLock { $0.formats.append(format) }
        return try clock.configure(format, bufferFrames: bufferFrames)
    }

    func level() throws(SinkError) -> SinkLevel {
        if let error = card.shared.withLock({ $0.nextError.take() }) { throw error }
        return try clock.level()
    }

    func write(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError) {
        let written = UnsafeBufferPointer(start: samples, count: frames).map { Int($0 >> 16) }
        card.shared.withLock { $0.samples += written }
        paddingFrames = 0
        try clock.write(samples, frames: frames)
    }

    func pad(_ silence: UnsafePointer<Int32>, frames: Int) {
        paddingFrames += frames
        clock.pad(silence, frames: frames)
    }

    func start() { clock.start() }

    func stop() {
        let dropped = max(0, ((try? clock.level())?.delay ?? 0) - paddingFrames)
        card.shared.withLock { $0.droppedFrames += dropped }
        clock.stop()
    }
}
