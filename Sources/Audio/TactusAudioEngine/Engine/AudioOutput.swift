import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusUdev

/// The UI thread's controller of the audio output: the device, its volume and the selected `AudioInput`.
///
/// The device is opened when playback starts, and closed after `idleTimeout`. If it is absent, busy or lost, `error` is
/// set until it can be opened again.
@MainActor package final class AudioOutput {
    /// A change that the player must publish or act on.
    package enum Event: Equatable {
        case changed
        case lost(name: String)
        case found(name: String)
        /// Another program, or a knob on the card, changed the mixer.
        case volumeChanged(Int)
        case muteChanged(Bool)
    }

    private enum Phase { case closed, opening, open }

    private static let minRetryDelay = Duration.milliseconds(500)
    private static let maxRetryDelay = Duration.seconds(5)

    package let events = Signal<Event>()
    /// Emits each time that playback is requested and the device cannot be opened.
    package let openFailures = Signal<Void>()
    package private(set) var options: OutputOptions
    package private(set) var error: OutputError?
    /// The id of the last opened card. While it is set, `auto` and card numbers resolve only to that card.
    package var rememberedCard: String?
    /// A replacement for the device's own sink, for tests.
    var sinkFactory: AudioThread.SinkFactory?
    var listCards: @Sendable () -> [ALSACard] = ALSACard.all
    private(set) weak var selectedInput: AudioInput?
    let ring: PCMRingBuffer

    private let runtime: any AudioRuntime
    private let audioThread: AudioThread.Link
    private let mixerQueue = BackgroundQueue(name: "mixer")
    private let probeTask = TaskSlot()
    private let openTask = TaskSlot()
    private var wakeupSubscriptions: [Subscription] = []
    private var cardMonitor: UdevMonitor?
    private var device: OutputDevice?
    private var hardwareVolume: HardwareVolume?
    private var mixerSubscription: Subscription?
    private var sinkProcessingStep: ProcessingStep?
    private var sinkDSDFormats: [AudioFormat] = []
    private var level = OutputLevel()
    /// The clip that is playing or waits for the device to open, and the promise of its end.
    private var overlay: (clip: OverlayClip, completion: Promise<Void>)?
    private var phase = Phase.closed
    private var isProbing = false
    private var isLost = false
    /// The retry timer while there is an `error`, or the idle timer while the device is open.
    private var timer: Timer?
    private var retryDelay = minRetryDelay
    /// The HDMI cards that `auto` failed to open in the current search.
    private var failedCards: Set<String> = []

    package init(options: OutputOptions, runtime: any AudioRuntime) throws(SystemError) {
        self.options = options
        self.runtime = runtime
        ring = try PCMRingBuffer()
        audioThread = try AudioThread.Link(ring: ring)
        cardMonitor = try? UdevMonitor(subsystems: ["sound"], loop: runtime.loop) { [weak self] _ in
            self?.probeDevice()
        }
        wakeupSubscriptions = [
            try runtime.loop.watch(audioThread.eventWakeup.descriptor) { [weak self, audioThread] _ in
                audioThread.eventWakeup.clear()
                while let event = audioThread.takeEvent() { self?.handle(event) }
            },
            try runtime.loop.watch(ring.uiWakeup.descriptor) { [weak self, ring] _ in
                ring.uiWakeup.clear()
                self?.selectedInput?.progress.emit()
                self?.endOverlayIfPlayed()
            },
        ]
        try runtime.start(audioThread)
        configureRing()
        updateGain()
        probeDevice()
    }

    deinit { audioThread.send(.quit) }

    /// The resolved device in the syntax of `--audio`.
    package var deviceName: String? { device?.identifier }
    /// The id of the card that `auto` selected.
    package var automaticCard: String? { options.spec == .automatic ? device?.card?.id ?? rememberedCard : nil }
    package var isOpen: Bool { phase == .open }
    /// Whether the device is being probed or opened, so that `error` may be about to change.
    package var isConnecting: Bool { isProbing || phase == .opening }
    package var underruns: Int { ring.state.withLock { $0.underruns } }
    package var bufferFill: Double { min(1, ring.state.withLock { $0.fill }) }

    /// Whether the selected input has requested playback.
    package internal(set) var isPlaying = false {
        didSet {
            guard isPlaying != oldValue else { return }
            ring.update(urgently: true) { [isPlaying] in $0.isPlaying = isPlaying }
            if phase == .open { scheduleIdleClose() } else if isPlaying { retry() }
        }
    }

    /// Pauses the output without sending the source a command. It resumes when the source next sets `isPlaying`.
    package func stopPlayback() { isPlaying = false }

    /// Fades out the previous input and selects `input`. The device stays open.
    package func select(_ input: AudioInput) {
        guard selectedInput !== input else { return }
        let previous = selectedInput
        isPlaying = false
        selectedInput = nil
        // The previous source must read its position before the flush.
        previous?.writerChanges.emit()
        ring.flush()
        ring.update { [wakeup = input.writerWakeup] in $0.writerWakeup = wakeup }
        selectedInput = input
        if isOpen { input.writerChanges.emit() }
    }

    /// Probes for the device now, if it is closed, and resets the retry delay.
    package func retry() {
        guard phase == .closed else { return }
        retryDelay = Self.minRetryDelay
        probeDevice()
    }

    /// Applies `new`, and reopens the device if it or its mixer has changed.
    package func apply(_ new: OutputOptions) {
        let old = options
        options = new
        configureRing()
        let channels = new.dspSettings.channels
        if channels != old.dspSettings.channels, isOpen {
            selectedInput?.formatChanges.emit { !channels.contains($0.format.channels) }
        }
        if new.spec != old.spec {
            rememberedCard = nil
            device = nil
            isLost = false
        }
        if new.spec != old.spec || (new.volumeMode != old.volumeMode && device?.card != nil) {
            close()
            setMixer(nil)
            retry()
        } else if phase == .open {
            scheduleIdleClose()
        }
        updateGain()
    }

    /// Ends the audio thread, and blocks while the output fades out.
    package func shutDown() {
        audioThread.send(.quit)
        runtime.wait(timeout: .seconds(1)) { audioThread.hasQuit.load(ordering: .acquiring) }
    }

    package func recentSamples(seconds: Double) -> AudioTapBuffer? { ring.recentSamples(seconds: seconds) }

    private func configureRing() {
        ring.update { [options] state in
            state.buffer = options.bufferDuration
            state.leadIn = options.leadIn
            state.dspSettings = options.dspSettings
        }
    }

    // MARK: Overlay

    /// Whether overlays may be played. DSD is converted to PCM meanwhile, since nothing can be mixed into it.
    package var expectsOverlays: Bool {
        get { level.expectsOverlays }
        set {
            level.expectsOverlays = newValue
            updateGain()
        }
    }

    /// Plays `clip` over ducked music or over silence, and returns at its end. Cancellation or another clip stops it.
    ///
    /// It follows the volume and its limits, but not mute or fades, which apply to the music alone.
    /// - Throws: The `OutputError` if the device cannot be opened or is lost.
    package func playOverlay(_ clip: OverlayClip) async throws {
        try Task.checkCancellation()
        let completion = Promise<Void>()
        overlay?.completion.resolve()
        overlay = (clip, completion)
        defer { if overlay?.completion === completion { endOverlay() } }
        if isOpen { startOverlay() } else { retry() }
        try await completion.value
    }

    private func startOverlay() {
        guard let overlay else { return }
        timer?.cancel()
        ring.update { $0.overlay.idleFormat = $0.support.chooseIdleFormat() }
        ring.setOverlay(overlay.clip)
        endOverlayIfPlayed()
    }

    private func endOverlayIfPlayed() {
        if overlay != nil, isOpen, !ring.state.withLock({ $0.overlay.hasUnreadSamples }) { endOverlay() }
    }

    private func endOverlay() {
        overlay.take()?.completion.resolve()
        ring.setOverlay(nil)
        if isOpen { scheduleIdleClose() }
    }

    // MARK: Volume

    /// Sets the `volume` (0 to 100), the mute, and an additional linear gain for fades.
    package func setLevel(volume: Int, isMuted: Bool, fade: Double) {
        if volume != level.volume || (level.isMuted && !isMuted) { hardwareVolume?.setVolume(volume) }
        level.volume = volume
        level.isMuted = isMuted
        level.fade = fade
        updateGain()
    }

    /// Returns the processing that samples in `format` undergo after the ring buffer.
    package func processingSteps(to format: AudioFormat) -> [ProcessingStep] {
        let dspSteps = format.dsd == nil ? options.dspSettings.processingSteps(channels: format.channels) : []
        return dspSteps + [level.processingStep, sinkProcessingStep].compactMap { $0 }
    }

    private func updateGain() {
        // `.fixed` is ignored for Bluetooth: headphones have no external amplifier, and their volume limit must apply.
        level.isFixed = options.volumeMode == .fixed && !options.spec.isBluetooth
        level.hasMixer = hardwareVolume != nil
        let dsdFormats = level.allowsDSD ? sinkDSDFormats.filter { $0.dsd == options.dsdMode } : []
        var hasDSDChanged = false
        ring.update { [level] state in
            hasDSDChanged = state.dsdFormats != dsdFormats
            state.gain = level.softwareGain
            state.overlay.gain = level.volumeGain
            state.dsdFormats = dsdFormats
        }
        if hasDSDChanged, isOpen { selectedInput?.formatChanges.emit { $0.isDSDSource } }
    }

    private func setMixer(_ mixer: ALSAMixer?) {
        hardwareVolume = mixer.map { HardwareVolume($0, runtime: runtime, queue: mixerQueue) }
        mixerSubscription = hardwareVolume?.events.observe { [weak self] in self?.handle($0) }
        updateGain()
    }

    private func handle(_ event: HardwareVolume.Event) {
        guard case .changed(let change) = event else {
            setMixer(nil)
            return probeDevice()
        }
        if change.isRestore { hardwareVolume?.setVolume(level.volume) }
        if let volume = change.volume {
            level.volume = volume
            events.emit(.volumeChanged(volume))
        }
        if let isMuted = change.isMuted { events.emit(.muteChanged(isMuted)) }
    }

    // MARK: Opening and closing

    /// Finds the device and its mixer on a background thread, and opens the device if playback is requested.
    private func probeDevice() {
        isProbing = true
        probeTask.start { [self] in
            let deviceWithMixer = hardwareVolume == nil ? nil : device
            let result = try await mixerQueue.run { [options, rememberedCard, failedCards, listCards] in
                Result { () throws(OutputError) -> (device: OutputDevice, mixer: ALSAMixer?) in
                    let found = try OutputDevice(options.spec, remembered: rememberedCard) {
                        let cards = listCards()
                        let untried = cards.filter { !failedCards.contains($0.id) }
                        return untried.isEmpty ? cards : untried
                    }
                    return (found, found == deviceWithMixer ? nil : found.openMixer(options.volumeMode))
                }
            }
            isProbing = false
            switch result {
            case .success(let found):
                guard phase == .closed else { return }
                device = found.device
                if found.device != deviceWithMixer { setMixer(found.mixer) }
                if isPlaying || overlay != nil { open(found.device) } else { clearError() }
            case .failure(let error):
                setMixer(nil)
                fail(error, isLoss: true)
            }
        }
    }

    private func open(_ device: OutputDevice) {
        phase = .opening
        timer?.cancel()
        let openDevice: AudioThread.SinkFactory = { now in
            do throws(OutputError) { return .success(try device.open(now: now)) } catch { return .failure(error) }
        }
        audioThread.send(.open(sinkFactory ?? openDevice))
    }

    private func handle(_ event: AudioThread.Event) {
        switch event {
        case .opened(let support, let dsdFormats, let processingStep):
            sinkDSDFormats = dsdFormats
            sinkProcessingStep = processingStep
            updateGain()
            // The mixer may be at any level, so it must be set before the first sample plays.
            hardwareVolume?.setVolume(level.volume)
            openTask.start { [self] in
                try await hardwareVolume?.waitUntilApplied()
                try Task.checkCancellation()
                finishOpening(support)
            }
        case .openFailed(let error):
            // An HDMI sink may advertise audio yet fail to open. While `rememberedCard` is nil, `auto` tries the next.
            if options.spec == .automatic, rememberedCard == nil, let card = device?.card, card.kind == .hdmi,
                failedCards.insert(card.id).inserted
            {
                close()
                return probeDevice()
            }
            failedCards = []
            fail(error, isLoss: false)
            openFailures.emit()
        case .lost(let error): fail(device?.makeError(error) ?? .noCard, isLoss: true)
        }
    }

    private func finishOpening(_ support: FormatSupport) {
        phase = .open
        rememberedCard = device?.card?.id
        failedCards = []
        scheduleIdleClose()
        ring.update { $0.support = support }
        startOverlay()
        selectedInput?.writerChanges.emit()
        clearError()
    }

    private func clearError() {
        let wasLost = isLost
        error = nil
        isLost = false
        guard wasLost, let name = device?.name else { return events.emit(.changed) }
        Log.info("sound: \(name) is ready")
        events.emit(.found(name: name))
    }

    /// Closes the device and reports `newError`. `isLoss` is true if the device is absent, false if opening it failed.
    private func fail(_ newError: OutputError, isLoss: Bool) {
        overlay.take()?.completion.reject(newError)
        close()
        if newError != error { Log.warning("sound: \(newError)") }
        error = newError
        // Reopening a WAV file would truncate the recording.
        if case .wav = options.spec {} else { scheduleRetry() }
        let lostName = isLoss && !isLost ? device?.name : nil
        isLost = isLost || isLoss
        events.emit(lostName.map { .lost(name: $0) } ?? .changed)
    }

    /// Polls with exponential backoff, since udev reports a reconnected card but not the release of a busy one.
    private func scheduleRetry() {
        guard isPlaying else { return }
        timer = runtime.clock.schedule(after: retryDelay) { [weak self] in
            if self?.isPlaying == true { self?.probeDevice() }
        }
        retryDelay = min(retryDelay * 2, Self.maxRetryDelay)
    }

    private func scheduleIdleClose() {
        timer?.cancel()
        guard !isPlaying, overlay == nil, device?.isExclusive == true, let timeout = options.idleTimeout else { return }
        timer = runtime.clock.schedule(after: timeout) { [weak self] in
            self?.close()
            self?.events.emit(.changed)
        }
    }

    /// Closes the device and frees the ring buffer's storage.
    package func close() {
        timer?.cancel()
        guard phase != .closed else { return }
        phase = .closed
        openTask.cancel()
        audioThread.send(.close)
        ring.setOverlay(nil)
        selectedInput?.writerChanges.emit()
        ring.update { $0.newestBuffer = nil }
        ring.flush()
    }
}
