import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The controller that loads queue entries into the `GaplessPlayer`, and advances when they end or fail.
@MainActor final class QueueController {
    /// The first track after boot is retried for one minute, since its drive or the network may start after the player.
    private static let maxBootRetryCount = 30
    private static let bootRetryDelay = Duration.seconds(2)

    /// Returns the current path of a queued file, whose drive may have been mounted elsewhere. It must not block.
    var locateFile: (Track.Key) -> Path? = { _ in nil }
    let changes = Signal<Void>()
    /// Emits each track that ends, with its error if it failed.
    let trackEnds = Signal<(track: Track, error: TactusError?)>()
    /// Emits when a track has played to its end and its successor is loaded.
    let advances = Signal<Void>()

    /// The state that the listener requested. While the output is unavailable, the status shows `playing` as paused.
    var targetState = NowPlaying.State.stopped {
        didSet {
            player.isPlaying = targetState == .playing
            if targetState == .playing { books.isCurrentUnplayed = false } else { shareRecovery.cancel() }
        }
    }

    /// The position at which the loaded track would have started without the rewind after a long pause.
    private(set) var positionBeforeRewind = 0.0
    var failures = ConsecutiveFailures()
    var pausesAfterTrack = false { didSet { if pausesAfterTrack != oldValue { player.revalidateSuccessors() } } }
    let shareRecovery: ShareRecovery

    private let player: GaplessPlayer
    private let editor: QueueEditor
    private let books: AudiobookTracker
    private let clock: any Scheduler
    private var remainingBootRetryCount = 0
    private var bootRetryTimer: Timer?

    init(player: GaplessPlayer, editor: QueueEditor, books: AudiobookTracker, clock: any Scheduler) {
        self.player = player
        self.editor = editor
        self.books = books
        self.clock = clock
        shareRecovery = ShareRecovery(clock: clock)
        shareRecovery.outcomes.observe(self) { $0.finishWaitingForShare($1) }
        player.successor = { [weak self] in self?.makeSuccessor(of: $0, failed: $1) }
        player.trackEnds.observe(self) { $0.handleEnd(of: $1) }
        player.changes.observe(self) { this in
            if this.isRetryingAfterBoot, this.player.current?.isOpened == true { this.endBootRetries() }
            this.changes.emit()
        }
    }

    var isRetryingAfterBoot: Bool { remainingBootRetryCount > 0 }

    var resolver: NextTrackResolver {
        NextTrackResolver(
            queue: editor.queue, modes: editor.modes, bookmarks: books.positions, pausesAfterTrack: pausesAfterTrack)
    }

    /// The position in the current entry in seconds, or that of `failures.resumePoint` while no track is loaded.
    var position: Double {
        guard player.current == nil, let point = failures.resumePoint, point.entry == editor.currentID else {
            return player.position
        }
        return point.position
    }

    /// The position to save, which is 0 for a track that cannot seek.
    var resumePosition: Double { player.current?.isSeekable == false ? 0 : position }

    /// The start times of the chapters in the current track, if it can seek to them.
    var chapterStarts: [Double] {
        guard let loaded = player.current, loaded.isSeekable, let chapters = loaded.decoded?.chapters else { return [] }
        let end: Double = loaded.exactDuration ?? .infinity
        return chapters.map(\.start).filter { $0 < end }
    }

    /// Makes `entry` the current one, and loads it unless `state` is `stopped`.
    ///
    /// - Parameters:
    ///   - position: The start in seconds. `nil` means 0, or an audiobook's resume position.
    ///   - isSkip: Whether to fade in even at the start of a file, which otherwise plays unchanged.
    func start(_ entry: QueueEntry, at position: Double? = nil, as state: NowPlaying.State, isSkip: Bool = false) {
        let previousID = editor.currentID
        shareRecovery.cancel()
        books.recordPosition()
        defer { editor.currentEntryDidChange(from: previousID) }
        editor.currentID = entry.id
        guard state != .stopped else { return }
        failures.resumePoint = nil
        let track = entry.track
        let start: Double = position ?? books.positions.position(in: track) ?? 0
        let rewind: Double = position == nil && state == .playing ? books.rewindSeconds(in: track) : 0
        let item = makeItem(for: entry, at: start - rewind)
        positionBeforeRewind = start
        books.isCurrentUnplayed = start == 0 && !track.isOfSameBook(as: editor.queue.entry(previousID ?? 0)?.track)
        let spanStart: Double = track.span?.start ?? 0
        let startsMidStream = item.start > 0 || spanStart > 0 || !track.kind.hasEnd
        if state == .paused { player.isPlaying = false }
        player.load(item, fadingIn: startsMidStream || isSkip)
        targetState = state
    }

    func stop() {
        books.recordPosition()
        player.load(nil)
        targetState = .stopped
    }

    func stopAtEndOfQueue() {
        stop()
        editor.rewind()
    }

    /// Restores the saved `entry`, `position` and `state` at start-up.
    func resume(_ entry: QueueEntry, at position: Double, as state: NowPlaying.State) {
        if state == .stopped { failures.resumePoint = (entry.id, position) }
        if state == .playing { remainingBootRetryCount = Self.maxBootRetryCount }
        start(entry, at: position, as: state)
    }

    /// Loads the entry `entryID` at `position` in `state`. Stops playback if there is no such entry.
    func restorePosition(entryID: Int?, position: Double, state: NowPlaying.State) {
        if let entry = entryID.flatMap(editor.queue.entry), state != .stopped {
            return start(entry, at: position, as: state, isSkip: true)
        }
        stop()
        editor.currentID = entryID
        failures.resumePoint = entryID.map { ($0, position) }
    }

    func endBootRetries() {
        bootRetryTimer?.cancel()
        guard isRetryingAfterBoot else { return }
        remainingBootRetryCount = 0
        player.revalidateSuccessors()
    }

    /// Returns the item to preload after `item`. There is none after a failure that may be retried.
    private func makeSuccessor(of item: PlayerItem, failed: Bool) -> PlayerItem? {
        if failed, isRetryingAfterBoot || shareRecovery.isOnShare(item.track) { return nil }
        guard let step = findStep(after: item, failed: failed), step.canPreload else { return nil }
        return makeItem(for: step.entry, at: step.position)
    }

    private func findStep(after item: PlayerItem, failed: Bool) -> NextTrackResolver.Step? {
        resolver.step(after: QueueEntry(id: item.id, track: item.track), failed ? .aborted : .completed)
    }

    private func handleEnd(of ended: LoadedTrack) {
        defer { changes.emit() }
        let item = ended.item
        if isRetryingAfterBoot, !ended.isOpened { return retryAfterBoot(item) }
        remainingBootRetryCount = 0
        bootRetryTimer?.cancel()
        books.recordPosition(after: ended)
        let position = ended.hasSamples ? ended.end ?? item.start : item.start
        if targetState == .playing, shareRecovery.startWaiting(after: ended, at: position) {
            failures.resumePoint = (item.id, position)
            return
        }
        failures.record(ended)
        trackEnds.emit((item.track, ended.error))
        guard !failures.hasTriedAll(of: editor.queue.entries.count) else { return stopAtFirstFailure() }
        advance(from: ended)

        // Consume mode keeps a track that failed.
        guard ended.error == nil else { return }
        if item.id != editor.currentID { editor.consume(item.id) }
        if editor.modes.single == .once { editor.modes.single = .off }
        advances.emit()
    }

    private func advance(from ended: LoadedTrack) {
        if let loaded = player.current {
            editor.currentID = loaded.item.id
            positionBeforeRewind = 0
            editor.currentEntryDidChange(from: ended.item.id)
        } else if let step = findStep(after: ended.item, failed: ended.error != nil) {
            let resumePoint = failures.resumePoint
            start(step.entry, at: step.position, as: step.pauses ? .paused : targetState)
            failures.resumePoint = resumePoint
        } else if failures.includesOtherEntries(lastEntry: ended.item.id) {
            stopAtFirstFailure()
        } else {
            stopAtEndOfQueue()
        }
    }

    private func finishWaitingForShare(_ outcome: ShareRecovery.Outcome) {
        if outcome.isOnline, let entry = editor.queue.entry(outcome.track.item.id) {
            start(entry, at: outcome.position, as: .playing)
        } else {
            trackEnds.emit((outcome.track.item.track, outcome.track.error))
            stopAtFirstFailure()
        }
        changes.emit()
    }

    /// Stops, and makes the entry at which the failures began the current one.
    private func stopAtFirstFailure() {
        stop()
        editor.currentID = failures.resumePoint.flatMap { editor.queue.entry($0.entry) }?.id
    }

    private func retryAfterBoot(_ item: PlayerItem) {
        guard let entry = editor.queue.entry(item.id) else { return stop() }
        start(entry, at: item.start, as: .paused)
        remainingBootRetryCount -= 1
        bootRetryTimer = clock.schedule(after: Self.bootRetryDelay) { [weak self] in
            self?.start(entry, at: item.start, as: .playing)
            self?.changes.emit()
        }
    }

    private func makeItem(for entry: QueueEntry, at position: Double) -> PlayerItem {
        var track = entry.track
        if track.isLocalFile, let path = track.key.flatMap(locateFile) { track.path = path }
        var item = PlayerItem(id: entry.id, track: track, start: position.isNaN ? 0 : position.clamped(to: 0...1e9))
        item.speed = track.kind.resumes ? books.positions.speed(of: track) : 1
        item.isShuffled = editor.queue.isShuffled
        return item
    }
}
