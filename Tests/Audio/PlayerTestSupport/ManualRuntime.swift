import TactusAudioEngine
import TactusCore
import TactusWorkerProtocol

/// An `AudioRuntime` that runs the whole engine on the test's thread, on a manual clock.
///
/// Time advances only after all work that is due has been done, so a busy machine changes no sample and no position.
@MainActor package final class ManualRuntime: AudioRuntime {
    package let loop: EventLoop
    package var clock: any Scheduler { uiClock }
    /// Whether the UI thread is simulated as blocked: its event loop, timers and tasks do not run.
    package var isUIStopped = false
    /// Returns whether the UI thread awaits a background thread.
    package var isUIWaiting: () -> Bool = { false }
    /// Whether `settle` waits for a busy worker. A test clears it for a worker that it makes hang.
    package var waitsForWorker = true
    /// The latest player's client of the worker, or `nil` with a `ManualDecoder`.
    package private(set) var client: PlaybackClient?
    /// Whether `settle` has given up after 30 s of real time.
    private(set) var hasTimedOut = false

    private let worker: Path
    private let manualDecoder: ManualDecoder?
    private let uiClock = ManualClock()
    /// The event loop that replaces both the audio thread and the decoder thread.
    private let engineLoop: EventLoop
    private let engineClock = ManualClock()
    private var audio: (thread: AudioThread, subscription: Subscription)?
    private var audioTimer: Timer?
    private var decoderThread: DecoderThread?
    /// Whether UI code has run since the main actor's tasks last did, so that it may have started or resumed one.
    private var mayHavePendingTasks = false

    init(worker: Path, decoder: ManualDecoder?) throws {
        self.worker = worker
        manualDecoder = decoder
        loop = try EventLoop()
        engineLoop = try EventLoop()
    }

    package func start(_ link: AudioThread.Link) throws(SystemError) {
        let thread = AudioThread(link) { [engineClock] in engineClock.now }
        let subscription = try engineLoop.watch(thread.wakeup.descriptor) { [weak self] _ in
            thread.wakeup.clear()
            self?.runAudioCycle()
        }
        audio = (thread, subscription)
    }

    package func start(_ link: DecoderThread.Link) throws(SystemError) {
        let client = PlaybackClient(program: worker, loop: engineLoop, clock: engineClock)
        self.client = manualDecoder == nil ? client : nil
        decoderThread = try DecoderThread(link, decoder: manualDecoder ?? client, loop: engineLoop) {}
    }

    package func wait(timeout: Duration, until isDone: () -> Bool) {
        let deadline = engineClock.now + timeout
        while !isDone(), engineClock.now < deadline {
            if !engineLoop.runOnce() { engineClock.advance(by: .milliseconds(1)) }
        }
    }

    /// Advances the time by `step`. Afterwards the player's position is that of the sample being played.
    package func advance(by step: Duration) async {
        let end = engineClock.now + step
        await settle()
        while engineClock.now < end {
            let uiDeadline = isUIStopped ? nil : uiClock.nextDeadline
            engineClock.advance(by: min(end, engineClock.nextDeadline ?? end, uiDeadline ?? end) - engineClock.now)
            await runUntilIdle()
        }
        runAudioCycle()
        await runUntilIdle()
    }

    /// Does all the work that needs no time to pass.
    package func settle() async {
        mayHavePendingTasks = true
        await runUntilIdle()
    }

    private func runUntilIdle() async {
        let deadline = Duration.uptime + .seconds(30)
        while !hasTimedOut {
            hasTimedOut = .uptime > deadline
            if runPendingWork() { continue }
            if mayHavePendingTasks, !isUIStopped {
                mayHavePendingTasks = false
                await runPendingTasks()
                continue
            }
            mayHavePendingTasks = !isUIStopped && isUIWaiting()
            guard mayHavePendingTasks || waitsForWorker && client?.isBusy == true else { return }
            Thread.sleep(for: .microseconds(200))
        }
    }

    /// Runs one event or the due timers, and returns false if there are none. The decoder goes first, and takes no time.
    private func runPendingWork() -> Bool {
        if manualDecoder?.step() == true || engineLoop.runOnce() { return true }
        if !isUIStopped, loop.runOnce() {
            mayHavePendingTasks = true
            return true
        }
        let hasEngineTimer = runDueTimers(of: engineClock)
        guard !isUIStopped, runDueTimers(of: uiClock) else { return hasEngineTimer }
        mayHavePendingTasks = true
        return true
    }

    /// Brings `clock` up to the engine's time, and returns whether any of its timers was due.
    private func runDueTimers(of clock: ManualClock) -> Bool {
        let isDue = clock.nextDeadline.map { $0 <= engineClock.now } ?? false
        clock.advance(by: engineClock.now - clock.now)
        return isDue
    }

    private func runAudioCycle() {
        audioTimer?.cancel()
        guard let thread = audio?.thread, !thread.hasQuit, let delay = thread.process() else { return }
        audioTimer = engineClock.schedule(after: .milliseconds(delay.pollTimeout)) { [weak self] in
            self?.runAudioCycle()
        }
    }
}
