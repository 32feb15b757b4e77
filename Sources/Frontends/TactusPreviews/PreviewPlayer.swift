import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A fake player for previews and tests. It records commands, and simulates those that have a visible effect.
package final class PreviewPlayer: PlayerAdministration {
    static let trackTitles: [String] = [
        "First Light", "Salt on the Window", "Evening Ferry", "Slack Water", "The Long Pier", "Mooring", "North Buoy",
        "Lanterns", "Undertow", "Gulls at Noon", "Last Crossing",
    ]

    static func duration(ofTrackAt index: Int) -> Double {
        let variation: Int = (index - 2) * 37 % 70
        return Double(250 + variation)
    }

    package var restriction = PlaybackRestriction()
    package var fade = 1.0
    package var status = Status() { didSet { if status != oldValue { statusChanges.emit(status) } } }
    package var queue = QueueEntries()
    package var bookmarks = ResumePositionStore()
    /// The closure that supplies the result of `recentSamples(seconds:)`.
    package var tapSource: (_ seconds: Double) -> AudioTapBuffer? = { _ in nil }
    /// All commands that have been submitted, in order.
    package private(set) var commands: [Command] = []
    /// Whether commands wait for `runDeferredCommands()`, which simulates a slow drive.
    package var defersCommands = false

    package let statusChanges = Signal<Status>()
    package let events = Signal<PlayerEvent>()
    private var undoPoint: (queue: QueueEntries, status: Status)?
    private var deferredCommands: [() -> Void] = []

    /// Creates a player that is playing the third track of an album.
    package init() {
        let entries = Self.trackTitles.enumerated().map { index, title in
            let path = PreviewCovers.album / Path("\(title).flac")
            let duration = Self.duration(ofTrackAt: index)
            var track = Track(path: path, title: title, artist: "Harbour Lights", album: "Low Tide", duration: duration)
            track.key = Track.Key(volume: "music", relativePath: path.name)
            return QueueEntry(id: index, track: track)
        }
        queue = QueueEntries(entries)
        status.queueLength = queue.count
        status.volume = 45
        status.encoding = .init(codec: "flac", rate: 96000, channels: 2, bits: 24)
        status.format = AudioFormat(rate: 96000, channels: 2, sample: .s24Packed)
        status.output.device = "hw:CARD=DAC,DEV=0"
        playEntry(at: 2)
        status.position = 84
    }

    package func submit(_ command: Command) -> Promise<Void> {
        switch command {
        case .undoable(let inner): commands.append(inner)
        case .discardUndo: break
        default: commands.append(command)
        }
        let result = Promise<Void>()
        deferredCommands.append { [weak self] in
            self?.applyWithUndo(command)
            result.resolve()
        }
        if !defersCommands { runDeferredCommands() }
        return result
    }

    package func recentSamples(seconds: Double) -> AudioTapBuffer? { tapSource(seconds) }

    package func beginInterruption(onCancel: @escaping () -> Void) {}
    package func playInterruption(_ tracks: TrackList) { send(.open(tracks, .looping)) }
    package func endInterruption() {}

    package func playTone(named title: String) {
        var tone = NowPlaying(source: .tone)
        tone.state = .playing
        tone.track = Track(path: "", title: title)
        status.nowPlaying = tone
    }

    package func runDeferredCommands() { while !deferredCommands.isEmpty { deferredCommands.removeFirst()() } }

    private func applyWithUndo(_ command: Command) {
        switch command {
        case .undoable(let inner):
            undoPoint = (queue, status)
            undoPoint?.status.canUndo = false
            status.canUndo = true
            apply(inner)
        case .undo:
            guard var point = undoPoint.take() else { return }
            point.status.queueVersion = status.queueVersion + 1
            queue = point.queue
            status = point.status
        case .discardUndo, .next, .previous, .seek, .open, .playEntry, .remove, .clearQueue:
            undoPoint = nil
            status.canUndo = false
            apply(command)
        default: apply(command)
        }
    }

    private func apply(_ command: Command) {
        switch command {
        case .play: status.state = .playing
        case .pause: status.state = .paused
        case .stop: status.state = .stopped
        case .togglePause: status.state = status.state == .playing ? .paused : .playing
        case .next: playEntry(at: (status.queueIndex ?? 0) + 1)
        case .previous, .previousEntry: playEntry(at: (status.queueIndex ?? 0) - 1)
        case .playEntry(let index): playEntry(at: index)
        case .seek(.seconds(let position)): seek(to: position)
        case .seek(.offset(let offset)): seek(to: status.position + offset)
        case .setVolume(let volume): status.volume = volume.clamped(to: 0...status.maximumVolume)
        case .changeVolume(let step): apply(.setVolume(status.volume + step))
        case .setMuted(let isMuted): status.isMuted = isMuted
        case .setShuffle(let isShuffled): status.isShuffled = isShuffled
        case .setRepeat(let mode): status.repeatMode = mode
        case .setSleepTimer(let time):
            status.sleepTimeLeft = time?.seconds
            status.sleepsAfterChapter = false
        case .open(let tracks, let mode): open(tracks, mode: mode)
        case .setSpeed(let speed): status.speed = speed
        case .sleepAfterChapter: status.sleepsAfterChapter = true
        case .reorder(let source, let target): apply(.move(source..<source + 1, to: target))
        case .add(let tracks, let source):
            let index = source == .next ? (status.queueIndex ?? -1) + 1 : queue.count
            editQueue { $0.insert(contentsOf: makeEntries(tracks), at: index) }
        case .move(let range, let index):
            editQueue {
                $0.removeSubrange(range)
                $0.insert(contentsOf: queue[range], at: index)
            }
        case .remove(let range): editQueue { $0.removeSubrange(range) }
        case .clearQueue: editQueue { $0 = [] }
        case .retag(let index, let track):
            editQueue { $0[index] = QueueEntry(id: $0[index].id, track: track) }
            if index == status.queueIndex { status.track = track }
        default: break
        }
    }

    private func open(_ tracks: TrackList, mode: Command.QueueStartMode) {
        status.startCount += 1
        editQueue { $0 = makeEntries(tracks) }
        switch mode {
        case .keepingShuffle(let index): return playEntry(at: index ?? 0)
        case .inOrder(let index): playEntry(at: index ?? 0)
        case .at(let position): playEntry(at: position.part)
        case .shuffled, .once, .looping, .cued: playEntry(at: 0)
        }
        status.isShuffled = mode == .shuffled
    }

    private func makeEntries(_ tracks: TrackList) -> [QueueEntry] {
        zip(((queue.ids.max() ?? 0) + 1)..., tracks).map { QueueEntry(id: $0, track: $1) }
    }

    private func editQueue(_ change: (inout [QueueEntry]) -> Void) {
        var entries = Array(queue)
        var newStatus = status
        change(&entries)
        newStatus.queueIndex = status.queueIndex.flatMap { current in entries.firstIndex { $0.id == queue[current].id }
        }
        newStatus.queueLength = entries.count
        newStatus.queueVersion = status.queueVersion + 1
        queue = QueueEntries(entries)
        status = newStatus
    }

    private func playEntry(at index: Int) {
        guard queue.indices.contains(index) else { return }
        var newStatus = status
        newStatus.state = .playing
        newStatus.queueIndex = index
        newStatus.position = 0
        newStatus.track = queue[index].track
        newStatus.duration = queue[index].track.duration
        status = newStatus
    }

    private func seek(to position: Double) {
        events.emit(.seeked)
        status.position = position.clamped(to: 0...(status.duration ?? 0))
    }
}
