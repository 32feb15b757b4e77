import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The default audio source, which plays the queue. Its extensions implement the queue's commands.
@MainActor final class QueueSource: AudioSource {
    /// The time after which pending commands count as successful, so that a slow drive does not block their callers.
    private static let startTimeout = Duration.seconds(5)

    let changes = Signal<Void>()
    /// Emits when persistent state has changed. The value is true if the queue's entries changed.
    let unsavedChanges = Signal<Bool>()
    let events: Signal<PlayerEvent>
    let editor = QueueEditor()
    let output: AudioOutput
    let gaplessPlayer: GaplessPlayer
    let books: AudiobookTracker
    let controller: QueueController
    let chapterSleep: ChapterSleepTimer

    private let clock: any Scheduler
    /// The outcomes of the commands that started a track, until it is known whether that track opens.
    private var pendingStarts: [(outcome: Promise<Void>, timer: Timer)] = []
    /// The error of the last track that failed, which the pending commands receive if playback stops.
    private var lastTrackError: PlayerError?
    /// The entry at which the latest run of failures began, and its error.
    private var firstFailure: (entryID: Int?, error: TactusError)?

    init(input: AudioInput, output: AudioOutput, events: Signal<PlayerEvent>, runtime: any AudioRuntime)
        throws(SystemError)
    {
        self.output = output
        self.events = events
        gaplessPlayer = try GaplessPlayer(input: input, runtime: runtime)
        books = AudiobookTracker(player: gaplessPlayer)
        controller = QueueController(player: gaplessPlayer, editor: editor, books: books, clock: runtime.clock)
        clock = runtime.clock
        chapterSleep = ChapterSleepTimer(player: gaplessPlayer, controller: controller, clock: runtime.clock)
        chapterSleep.expirations.observe(self) { this in
            this.unsavedChanges.emit(false)
            this.publish()
        }
        controller.changes.observe(self) { $0.publish() }
        controller.trackEnds.observe(self) { $0.handleEnd(of: $1.track, error: $1.error) }
        editor.edits.observe(self) { this, changesEntries in
            this.unsavedChanges.emit(changesEntries)
            this.gaplessPlayer.revalidateSuccessors()
        }
    }

    var nowPlaying: NowPlaying {
        var now = NowPlaying(source: .queue)
        now.state = controller.targetState
        now.position = controller.position
        now.isBuffering = gaplessPlayer.isBuffering || controller.shareRecovery.isWaiting
        guard let loaded = gaplessPlayer.current else {
            now.track = editor.currentIndex.map { editor.queue.entries.tracks[$0] }
            now.duration = now.track?.duration.map { [now] in max($0, now.position) }
            now.speed = now.track.map(books.positions.speed) ?? 1
            if now.state == .stopped, let firstFailure, firstFailure.entryID == editor.currentID, now.track != nil {
                now.trackError = firstFailure.error
            }
            return now
        }
        now.track = makeDisplayedTrack(for: loaded)
        now.duration = loaded.exactDuration ?? loaded.duration.map { [now] in max($0, now.position) }
        now.speed = loaded.speed
        now.format = loaded.format
        now.processingSteps = loaded.processingSteps
        guard let decoded = loaded.decoded else { return now }
        now.chapters = decoded.chapters
        now.bitRate = decoded.bitRate
        now.encoding = NowPlaying.Encoding(
            codec: decoded.codec, rate: decoded.sourceFormat.rate, channels: decoded.sourceFormat.channels,
            bits: decoded.sourceBits)
        if now.position - loaded.item.start < decoded.overlap { now.processingSteps.append(.crossfade) }
        return now
    }

    func perform(_ command: TransportCommand) throws(PlayerError) { finishCommand(opensTrack: try execute(command)) }

    /// Applies the settings that differ from `old`. The others keep any value that a command has given them.
    func apply(_ new: Settings, replacing old: Settings?) {
        if new.replayGainOptions != old?.replayGainOptions {
            var replayGain = new.replayGainOptions
            replayGain.catalogue = gaplessPlayer.options.replayGain.catalogue
            gaplessPlayer.options.replayGain = replayGain
        }
        if new.audioCrossfade != old?.audioCrossfade { gaplessPlayer.crossfade = new.audioCrossfade?.seconds ?? 0 }
        gaplessPlayer.options.textDecoder = new.textDecoder
        editor.keepsWorks = new.playerShuffleKeepsWorks
    }

    /// Publishes the effect of a command, and resolves its `outcome`.
    ///
    /// - Parameter opensTrack: Whether a track may have started. If so, `outcome` settles when it opens or fails.
    func finishCommand(opensTrack: Bool, outcome: Promise<Void>? = nil) {
        if opensTrack, controller.targetState == .playing {
            controller.failures.resetCount()
            controller.shareRecovery.reset()
            lastTrackError = nil
            firstFailure = nil
            if let outcome {
                let timer = clock.schedule(after: Self.startTimeout) { [weak self] in self?.settleStarts(error: nil) }
                pendingStarts.append((outcome, timer))
            }
        } else {
            outcome?.resolve()
        }
        publish()
    }

    /// Emits `changes`, and settles the commands whose outcome has become known.
    func publish() {
        chapterSleep.update()
        changes.emit()
        guard !pendingStarts.isEmpty else { return }
        if controller.targetState != .playing {
            settleStarts(error: lastTrackError)
        } else if let error = output.error {
            if !output.isConnecting { settleStarts(error: error) }
        } else if let loaded = gaplessPlayer.current {
            // A command does not wait for a live stream to connect, which the status shows as buffering.
            let isConnecting = !loaded.item.track.kind.hasEnd && output.isOpen && !gaplessPlayer.isResolving
            if loaded.isOpened || isConnecting { settleStarts(error: nil) }
        }
    }

    /// Rejects every pending outcome with `error`, or resolves them if it is `nil`.
    private func settleStarts(error: (any Error)?) {
        for (outcome, timer) in pendingStarts {
            timer.cancel()
            if let error { outcome.reject(error) } else { outcome.resolve() }
        }
        pendingStarts = []
    }

    /// Returns the track of `loaded` with its latest tags and its stream title.
    private func makeDisplayedTrack(for loaded: LoadedTrack) -> Track {
        var track = loaded.item.track
        if !track.isLocalFile, let entry = editor.queue.entry(loaded.item.id) { track = entry.track }
        // For a recording, an artist or album in the queue entry takes precedence over the stream's title.
        if let title = loaded.liveTitle, !loaded.isSeekable || (track.artist == nil && track.album == nil) {
            track.album = track.displayTitle
            track.title = title
        }
        return track
    }

    private func handleEnd(of track: Track, error: TactusError?) {
        unsavedChanges.emit(false)
        guard let error else {
            firstFailure = nil
            return
        }
        let entryID = controller.failures.resumePoint?.entry
        if firstFailure == nil || firstFailure?.entryID != entryID { firstFailure = (entryID, error) }
        Log.warning("skipped \(track.path): \(error)")
        lastTrackError = .cannotPlay(track.path, reason: error)
        events.emit(.skipped(track, reason: error))
    }
}
