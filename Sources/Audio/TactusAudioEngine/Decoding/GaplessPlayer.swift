import TactusCore
import TactusMedia

/// A gapless track sequencer: the UI thread's interface to the `DecodeQueue`.
///
/// It is independent of the play queue. It calls `successor` up to `planSeconds` ahead for the item after each track.
@MainActor package final class GaplessPlayer {
    /// `DecodeQueue.plan` covers this many seconds after the track being decoded, and at most `maxPlannedCount` tracks.
    private static let planSeconds = 30.0
    private static let maxPlannedCount = 16
    package static let resolveTimeout = Duration.seconds(15)

    /// Returns the item that follows the given one, or `nil` to end playback. `failed` is true if the given one failed.
    package var successor: (PlayerItem, _ failed: Bool) -> PlayerItem? = { _, _ in nil }
    /// Returns the chapters that a provider states for one of its episodes or audiobooks.
    package var loadChapters: @MainActor (Track) async -> [Chapter] = { _ in [] }
    /// Returns the location of a track of an added provider, or of a station from the directory. Called for each start
    /// and seek.
    package var resolveTrack: @MainActor (Track) async throws -> PlaybackSource = {
        throw TactusError("no provider is registered for \($0.path)", code: .notFound)
    }
    /// Returns the new location of a station from the directory that failed to open, or `nil` if it has not moved.
    package var relocateStation: @MainActor (Track) async -> PlaybackSource? = { _ in nil }
    /// Emits a track that has played to its end or failed. `current` is then its successor, or `nil`.
    package let trackEnds = Signal<LoadedTrack>()
    package let changes = Signal<Void>()

    private let input: AudioInput
    private let link: DecoderThread.Link
    private let clock: any Scheduler
    private var subscription: Subscription?
    /// The track being resolved, with the scope of its request and its timeout. Releasing the scope cancels both.
    private var resolution: (track: Track, tasks: TaskScope)?

    package init(input: AudioInput, runtime: any AudioRuntime) throws(SystemError) {
        self.input = input
        clock = runtime.clock
        link = try DecoderThread.Link(decoderWakeup: input.writerWakeup)
        input.writerChanges.observe(self) { if $0.input.writer == nil { $0.reload() } else { $0.update() } }
        input.formatChanges.observe(self) { this, isAffected in
            // A track that is still being opened was requested with the old formats.
            let tracks = this.link.queue.withLock { $0.tracks }
            if tracks.contains(where: { $0.decoded.map(isAffected) ?? !$0.isLive }) { this.reload() }
        }
        input.progress.observe(self) { $0.handleProgress() }
        subscription = try runtime.loop.watch(link.playerWakeup.descriptor) { [weak self, link] _ in
            link.playerWakeup.clear()
            self?.handleProgress()
        }
        try runtime.start(link)
    }

    deinit { shutDown() }

    /// Ends the decoder thread, which would otherwise restart its worker when that exits.
    package nonisolated func shutDown() {
        link.mustQuit.store(true, ordering: .releasing)
        link.decoderWakeup.signal()
    }

    // MARK: State

    /// The track that is audible, or that will be when playback starts.
    package var current: LoadedTrack? { link.queue.withLock { $0.tracks.first } }
    /// The position in `current`, in seconds. While paused, it includes the samples still queued in the sink.
    package var position: Double { link.queue.withLock { $0.position } }
    /// Whether playback is waiting for data from the network or a slow drive.
    package var isBuffering: Bool { link.queue.withLock { $0.isBuffering } }
    /// Whether the decoder is waiting for `resolveTrack`.
    package var isResolving: Bool { link.queue.withLock { $0.unresolvedTrack != nil } }

    // MARK: Control

    package var options: DecodeOptions {
        get { link.queue.withLock { $0.options } }
        set { link.queue.withLock { $0.options = newValue } }
    }

    /// The crossfade in seconds. Setting it reloads the current track, whose end the decoder must hold back.
    package var crossfade: Double {
        get { link.queue.withLock { $0.crossfade } }
        set {
            guard newValue != crossfade else { return }
            link.queue.withLock { $0.crossfade = newValue }
            if current?.item.track.kind.crossfades == true { reload() }
        }
    }

    /// Whether playback is requested. While it is false, `load` neither opens the output nor decodes.
    package var isPlaying: Bool {
        get { input.isPlaying }
        set {
            guard newValue != isPlaying else { return }
            input.isPlaying = newValue
            // Pausing a live stream disconnects from it.
            if !newValue, current?.isLive == true { reload() } else { update() }
        }
    }

    /// Fades out the current track, and replaces all tracks with `item`.
    package func load(_ item: PlayerItem?, fadingIn: Bool = true) {
        input.flush()
        update { $0.load(item, fadingIn: fadingIn) }
    }

    /// Opens the paused track to clamp its start position to its exact duration, after a seek past the estimated one.
    package func clampStartToDuration() { update { $0.clampStartToDuration() } }

    /// Calls `successor` again for each loaded track, and replaces the loaded tracks that differ from its result.
    package func revalidateSuccessors() {
        // Without a plan the decoder thread appends no track, so this copy stays valid.
        let (tracks, isLastFinal) = link.queue.withLock { queue in
            queue.plan = []
            return (queue.tracks, queue.isLastTrackFinal)
        }
        for (index, track) in tracks.enumerated() where index < tracks.count - 1 || isLastFinal {
            let expected = successor(track.item, track.error != nil)
            guard expected?.id != tracks.dropFirst(index + 1).first?.item.id else { continue }
            guard link.queue.withLock({ $0.replaceTracks(after: index, with: expected) }) else {
                return unload(after: track)
            }
            link.decoderWakeup.signal()
            link.playerWakeup.signal()
            break
        }
        updatePlan()
    }

    /// Applies `body` to the queue, starts decoding if the output is ready, and wakes the decoder thread.
    private func update(_ body: (inout DecodeQueue) -> Void = { _ in }) {
        let writer = input.writer
        link.queue.withLock { [isPlaying] queue in
            queue.keepsWorker = writer != nil
            body(&queue)
            if isPlaying, let writer { queue.start(on: writer) }
        }
        updatePlan()
        updateResolution()
        link.decoderWakeup.signal()
    }

    private func reload() {
        let position = position
        input.flush()
        update { $0.reload(at: position) }
    }

    private func updatePlan() {
        var next = link.queue.withLock { queue -> PlayerItem? in
            queue.plan = []
            return queue.writer == nil || queue.isLastTrackFinal ? nil : queue.tracks.last?.item
        }
        var plan: [DecodeQueue.Successors] = []
        var seconds = 0.0
        while let item = next, plan.count < Self.maxPlannedCount, seconds < Self.planSeconds {
            next = successor(item, false)
            plan.append(DecodeQueue.Successors(ifPlayed: next, ifFailed: successor(item, true)))
            if let next, let duration = next.track.duration { seconds += max(0, duration - next.start) }
        }
        let isDecoderWaiting = link.queue.withLock { queue in
            queue.plan = plan
            return !plan.isEmpty && queue.tracks.last?.isDecoded == true
        }
        if isDecoderWaiting { link.decoderWakeup.signal() }
    }

    /// Starts resolving the track that the decoder is waiting for, and cancels any other request.
    private func updateResolution() {
        let (track, firstError) = link.queue.withLock { ($0.unresolvedTrack, $0.tracks.last?.errorBeforeRelocation) }
        guard track != resolution?.track else { return }
        resolution = track.map { ($0, TaskScope()) }
        guard let (track, tasks) = resolution else { return }
        tasks.start { [weak self, resolveTrack, relocateStation, loadChapters] in
            let chapters = track.kind.resumes ? await loadChapters(track) : []
            let result: Result<PlaybackSource, TactusError>
            if let firstError {
                result = await relocateStation(track).map { .success($0) } ?? .failure(firstError)
            } else {
                do { result = .success(try await resolveTrack(track)) } catch { result = .failure(TactusError(error)) }
            }
            try Task.checkCancellation()
            self?.finishResolving(track, with: result, chapters: chapters)
        }
        tasks.start { [weak self, clock] in
            try await clock.sleep(for: Self.resolveTimeout)
            let error = TactusError(translatable("the server does not answer"), code: .timedOut)
            self?.finishResolving(track, with: .failure(firstError ?? error))
        }
    }

    private func finishResolving(
        _ track: Track, with result: Result<PlaybackSource, TactusError>, chapters: [Chapter] = []
    ) {
        resolution = nil
        link.queue.withLock { $0.finishResolving(track, with: result, chapters: chapters) }
        link.decoderWakeup.signal()
        link.playerWakeup.signal()
    }

    /// Emits `trackEnds` for each finished track, then updates the played watermark, the plan and `resolution`.
    private func handleProgress() {
        while let ended = link.queue.withLock({ $0.takeFinishedTrack() }) { trackEnds.emit(ended) }
        if let last = link.queue.withLock({ $0.isExhausted ? $0.tracks.first : nil }) { unload(after: last) }
        link.queue.withLock { $0.updateWatermark() }
        updatePlan()
        updateResolution()
        changes.emit()
    }

    private func unload(after track: LoadedTrack) {
        load(nil)
        trackEnds.emit(track)
    }
}
