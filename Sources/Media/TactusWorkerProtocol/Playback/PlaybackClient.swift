import TactusCore

/// The client of a playback worker. A worker that exits, times out or breaks the protocol is replaced, and the track
/// resumes at the same position. After a second failure the track ends with the error.
package final class PlaybackClient: TrackDecoder {
    package static let defaultTimeout = Duration.seconds(15)
    /// The timeout for a worker that may be blocked on a cancelled job.
    private static let cancelledJobTimeout = Duration.seconds(1)

    private struct Job {
        var item: PlaybackItem
        var format: StreamFormat?
        var frameCount = 0
        var isRetry = false
    }

    /// Receives the events of the current generation, except `progress`.
    package var onEvent: (PlaybackEvent) -> Void = { _ in }
    package var onSamples: (UnsafeRawBufferPointer) -> Void = { _ in }

    package var isPaused = false {
        didSet {
            guard isPaused != oldValue else { return }
            worker?.isPaused = isPaused
            restartWatchdog(timeout)
        }
    }

    private let program: Path
    private let loop: EventLoop
    private let clock: any Scheduler
    private let timeout: Duration
    private var worker: WorkerConnection?
    private(set) var generation: UInt32 = 0
    private var job: Job?
    /// The channel count of the samples now arriving, which may still belong to the track before `job`.
    private var channels: Int?
    private var isFinishing = false
    /// Whether a worker has asked for a restart since the last `play` or `append`. A second request is invalid.
    private var hasRestarted = false
    /// Whether the worker has sent no message of the current generation since its job was cancelled.
    private var mayBeOnCancelledJob = false
    private var watchdog: Timer?
    private var lastMessageTime = Duration.zero

    /// - Parameter timeout: The longest interval between worker messages. It must allow for a disk to spin up.
    package init(program: Path, loop: EventLoop, clock: (any Scheduler)? = nil, timeout: Duration = defaultTimeout) {
        self.program = program
        self.loop = loop
        self.clock = clock ?? loop
        self.timeout = timeout
    }

    deinit { watchdog?.cancel() }

    package var workerID: Int32? { worker?.processID }
    /// Whether a message from the worker is expected.
    package var isBusy: Bool { !isPaused && worker != nil && (job != nil || isFinishing) }

    package func play(_ item: PlaybackItem) {
        cancelJob()
        job = Job(item: item)
        hasRestarted = false
        send(.play(item))
    }

    package func append(_ item: PlaybackItem) {
        job = Job(item: item)
        hasRestarted = false
        send(.append(item))
    }

    package func finish() {
        isFinishing = true
        send(.finish)
    }

    package func stop() {
        cancelJob()
        if worker != nil { send(.stop) }
    }

    package func terminateWorker() {
        worker = nil
        stop()
    }

    private func cancelJob() {
        generation &+= 1
        mayBeOnCancelledJob = worker != nil && (job != nil || mayBeOnCancelledJob)
        job = nil
        channels = nil
        isFinishing = false
        isPaused = false
        watchdog?.cancel()
    }

    private func send(_ request: PlaybackRequest) {
        if worker == nil {
            do {
                worker = WorkerConnection(
                    try Worker(program: program, mode: .play, catalogue: job?.item.replayGain.catalogue), loop: loop,
                    onMessage: { [weak self] in self?.receive($0) },
                    onEnd: { [weak self] in
                        self?.replaceWorkerSoon(
                            because: TactusError(translatable("the decoder crashed"), code: .workerCrashed))
                    })
                worker?.isPaused = isPaused
            } catch {
                return replaceWorkerSoon(because: error)
            }
        }
        restartWatchdog(mayBeOnCancelledJob ? min(timeout, Self.cancelledJobTimeout) : timeout)
        worker?.send(PlaybackMessage.request(request).encoded(generation: generation))
    }

    func receive(_ workerMessage: WorkerMessage) {
        lastMessageTime = clock.now
        if workerMessage == .restartRequest, !hasRestarted {
            hasRestarted = true
            mayBeOnCancelledJob = false
            worker = nil
            if let job { send(.play(job.item)) } else if isFinishing { send(.finish) }
            return
        }
        guard let (generation, message) = try? PlaybackMessage.decode(workerMessage) else { return rejectWorker() }
        guard generation == self.generation else { return }
        if mayBeOnCancelledJob {
            mayBeOnCancelledJob = false
            restartWatchdog(timeout)
        }
        switch message {
        case .samples(let bytes):
            guard let channels, bytes.count % (4 * channels) == 0 else { return rejectWorker() }
            if job?.format != nil { job?.frameCount += bytes.count / (4 * channels) }
            bytes.withUnsafeBytes(onSamples)
        case .event(let event): receive(event)
        case .request: rejectWorker()
        }
    }

    private func receive(_ event: PlaybackEvent) {
        switch event {
        case .progress: return
        case .started(let decoded):
            guard let job, job.item.isSatisfied(by: decoded) else { return rejectWorker() }
            channels = decoded.format.channels
            self.job?.format = decoded.format
            if job.format != nil { return }
            self.job?.item.formats = [decoded.format]
        case .duration, .liveTitle, .encoding, .ended:
            guard job != nil else { return rejectWorker() }
            if case .ended = event { job = nil }
        case .finished:
            guard isFinishing else { return rejectWorker() }
            isFinishing = false
        }
        if job == nil { watchdog?.cancel() }
        onEvent(event)
    }

    private func rejectWorker() {
        replaceWorkerSoon(because: TactusError("the decoder sent an invalid message", code: .workerCrashed))
    }

    private func restartWatchdog(_ limit: Duration) {
        lastMessageTime = clock.now
        scheduleWatchdog(limit)
    }

    private func scheduleWatchdog(_ limit: Duration) {
        // With no worker, `watchdog` is the timer that starts its replacement.
        guard worker != nil else { return }
        watchdog?.cancel()
        guard !isPaused, job != nil || isFinishing else { return }
        watchdog = clock.schedule(at: lastMessageTime + limit) { [weak self] in
            guard let self else { return }
            guard clock.now - lastMessageTime >= limit else { return scheduleWatchdog(limit) }
            replaceWorkerSoon(
                because: TactusError(
                    translatable("reading it stalled; its drive may be failing or out of reach"), code: .timedOut))
        }
    }

    /// Kills the worker, and schedules the recovery, so that `onEvent` never runs during a method call.
    private func replaceWorkerSoon(because reason: TactusError) {
        let isJobAtFault = !mayBeOnCancelledJob
        worker = nil
        mayBeOnCancelledJob = false
        watchdog?.cancel()
        watchdog = clock.schedule(after: .zero) { [weak self] in self?.recover(from: reason, isJobAtFault: isJobAtFault)
        }
    }

    private func recover(from reason: TactusError, isJobAtFault: Bool) {
        guard var job else { return isFinishing ? receive(.finished) : () }
        guard !job.isRetry else { return receive(.ended(error: reason)) }
        if isJobAtFault { Log.warning("trying \(job.item.track.path) again: \(reason)") }
        job.item.start += Double(job.frameCount) / Double(job.format?.rate ?? 1) * job.item.speed
        job.frameCount = 0
        job.isRetry = isJobAtFault
        self.job = job
        send(.play(job.item))
    }
}

extension PlaybackItem {
    /// Whether `decoded` has a format and a speed that this item allows.
    fileprivate func isSatisfied(by decoded: DecodedTrack) -> Bool {
        guard decoded.format.isPlayable, decoded.speed == speed || decoded.speed == 1 else { return false }
        guard let dsd = decoded.dsdFormat else { return accepts(decoded.format) }
        return dsdFormats.contains(dsd) && dsd.streamFormat == decoded.format
    }
}
