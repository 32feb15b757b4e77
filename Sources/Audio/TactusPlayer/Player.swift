import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The music player: it runs each `Command` and publishes the `Status`, without ever blocking the UI thread.
///
/// It owns the output, the volume, its limits and the sleep timer, so these apply to every `AudioSource`. This file
/// connects the parts. Commands, status, interruptions and saved state each have an extension.
@MainActor package final class Player: PlayerAdministration {
    package let statusChanges = Signal<Status>()
    package let events = Signal<PlayerEvent>()
    package let output: AudioOutput
    package var restriction = PlaybackRestriction() { didSet { if restriction != oldValue { applyRestriction() } } }
    package var fade = 1.0 { didSet { if fade != oldValue { applyLevel() } } }
    /// Saves a crossfade in seconds as the setting, which then takes effect through `apply`.
    package var saveCrossfade: (@MainActor (Double) async throws -> Void)?

    let clock: any Scheduler
    let queueSource: QueueSource
    let sources: SourceSelector
    let sleepTimer: SleepTimer
    let store: StateStore?
    let tasks = TaskScope()
    private(set) var settings: Settings
    var volume: VolumeState { didSet { applyLevel() } }
    var undoSnapshot: UndoSnapshot?
    var interruption: PlaybackInterruption?
    var queueRead: QueueRead?
    var startCount = 0
    var publishedStatus: Status?
    var positionTimer: Timer?
    private let deviceArgument: Path?
    private var tone: ToneSource?

    /// Creates a player, and restores its saved state.
    ///
    /// - Parameters:
    ///   - stateDirectory: The directory for the queue and the resume positions, or `nil` to save nothing.
    ///   - deviceArgument: The bytes of `--audio`, since the file of `wav:FILE` may not be valid UTF-8.
    ///   - isFromBackup: Whether the state comes from a backup. If so, its card and its playing state are ignored.
    package init(
        settings: Settings, stateDirectory: Path?, deviceArgument: Path? = nil, isFromBackup: Bool = false,
        runtime: any AudioRuntime
    ) throws(SystemError) {
        self.settings = settings
        self.deviceArgument = deviceArgument
        clock = runtime.clock
        volume = VolumeState(settings)
        sleepTimer = SleepTimer(clock: clock)
        output = try AudioOutput(options: settings.makeOutputOptions(deviceArgument: deviceArgument), runtime: runtime)
        let queueInput = try AudioInput(of: output)
        queueSource = try QueueSource(input: queueInput, output: output, events: events, runtime: runtime)
        sources = SourceSelector(defaultSource: queueSource, input: queueInput, output: output)
        store = stateDirectory.map { StateStore(directory: $0, clock: runtime.clock) }

        output.events.observe(self) { $0.handle($1) }
        sources.changes.observe(self) { $0.publishStatus() }
        sources.activations.observe(self) { this, source in
            if source.isReceiver { this.undoSnapshot = nil }
            this.store?.scheduleSave()
        }
        queueSource.unsavedChanges.observe(self) { $0.store?.scheduleSave(includingQueue: $1) }
        store?.errorChanges.observe(self) { $0.publishStatus() }
        store?.snapshot = { [weak self] in self?.makeSnapshot() }
        sleepTimer.gainChanges.observe(self) { $0.applyLevel() }
        sleepTimer.expirations.observe(self) { $0.pauseForSleepTimer() }
        queueSource.apply(settings, replacing: nil)
        applyLevel()
        restoreState(isFromBackup: isFromBackup)
    }

    package func apply(_ new: Settings) {
        let old = settings
        settings = new
        queueSource.apply(new, replacing: old)
        // The volume limit is applied before the output options, so a new output never opens above its limit.
        volume.apply(new)
        output.apply(new.makeOutputOptions(deviceArgument: deviceArgument))
        store?.scheduleSave()
        queueSource.publish()
    }

    /// Fades out, ends the engine's threads and saves the state. It blocks, and is the last call before exit.
    package func shutDown() {
        output.shutDown()
        queueSource.gaplessPlayer.shutDown()
        store?.flush()
    }

    // MARK: Library

    /// Returns the current path of a queued file, whose drive may have been mounted elsewhere. It must not block.
    package var locateFile: (Track.Key) -> Path? {
        get { queueSource.controller.locateFile }
        set { queueSource.controller.locateFile = newValue }
    }

    /// Returns the chapters that a provider states for one of its episodes or audiobooks.
    package var loadChapters: @MainActor (Track) async -> [Chapter] {
        get { queueSource.gaplessPlayer.loadChapters }
        set { queueSource.gaplessPlayer.loadChapters = newValue }
    }

    /// Asks a track's provider for its file or URL at play time. The result is never saved or published.
    package var resolveTrack: @MainActor (Track) async throws -> PlaybackSource {
        get { queueSource.gaplessPlayer.resolveTrack }
        set { queueSource.gaplessPlayer.resolveTrack = newValue }
    }

    /// Asks for the new URL of a station from the directory, after its stream has failed to open.
    package var relocateStation: @MainActor (Track) async -> PlaybackSource? {
        get { queueSource.gaplessPlayer.relocateStation }
        set { queueSource.gaplessPlayer.relocateStation = newValue }
    }

    /// The monitor that makes playback wait for an offline network share, instead of skipping all its tracks.
    package var shareMonitor: (any ShareMonitoring)? {
        get { queueSource.controller.shareRecovery.monitor }
        set { queueSource.controller.shareRecovery.monitor = newValue }
    }

    /// The database with the measured loudness of files that have no ReplayGain tags.
    package var loudnessDatabase: Path? {
        get { queueSource.gaplessPlayer.options.replayGain.catalogue }
        set { queueSource.gaplessPlayer.options.replayGain.catalogue = newValue }
    }

    /// Checks for moved audiobooks, and locates the upcoming tracks again.
    package func libraryDidChange() {
        queueSource.books.detectMovedBooks()
        queueSource.gaplessPlayer.revalidateSuccessors()
    }

    /// Replaces the tags of queued tracks. An update is skipped if its `index` no longer holds the same track.
    package func updateQueuedTracks(_ updates: [(index: Int, track: Track)]) {
        guard !updates.isEmpty else { return }
        queueSource.editor.updateTracks(updates)
        queueSource.publish()
    }

    // MARK: Sources

    /// Creates a source with its own input. It becomes active when it starts to play. The caller must retain it.
    package func addSource<Source: AudioSource>(_ make: (AudioInput) throws -> Source) throws -> Source {
        let input = try AudioInput(of: output)
        let source = try make(input)
        sources.add(source, input: input)
        return source
    }

    package func playTone(named title: String) {
        do { tone = try tone ?? addSource { ToneSource(input: $0, clock: clock) } } catch {
            Log.error("cannot create the alarm tone: \(error)")
        }
        tone?.play(named: title)
    }

    // MARK: Output

    package var automaticCard: String? { output.automaticCard }
    /// Emits each time that playback is requested and the output cannot be opened.
    package var outputOpenFailures: Signal<Void> { output.openFailures }

    /// The output in use. With `auto` it is the remembered card, which may no longer be the preferred one.
    package var activeOutput: OutputSpec {
        guard output.options.spec == .automatic, let name = output.deviceName else { return output.options.spec }
        return OutputSpec(Path(name))
    }

    /// Reopens an output that has reconnected, since an idle sink from before the disconnection is unusable.
    package func retryOutput() {
        if !output.isPlaying { output.close() }
        output.retry()
    }

    private func applyLevel() {
        // The zero gain enforces a restriction on a source that does not pause.
        let gain: Double = restriction.blockingError == nil ? sleepTimer.gain * fade * fade * fade : 0
        output.setLevel(volume: volume.level, isMuted: volume.isMuted, fade: gain)
    }

    private func applyRestriction() {
        volume.scheduledLimit = restriction.maxVolume
        if restriction.blockingError != nil { send(.pause) }
        publishStatus()
    }

    private func pauseForSleepTimer() {
        send(.pause)
        // Another source may be unable or slow to pause.
        if !sources.isDefaultActive { output.stopPlayback() }
    }

    private func handle(_ event: AudioOutput.Event) {
        switch event {
        case .changed: break
        case .lost(let name):
            // Pausing prevents playback from resuming on reconnection, when the headphones may not be in use.
            if output.options.spec.isBluetooth { send(.pause) }
            events.emit(.outputLost(name: name))
        case .found(let name): events.emit(.outputFound(name: name))
        case .volumeChanged(let level): volume.level = level
        case .muteChanged(let isMuted): volume.isMuted = isMuted
        }
        store?.scheduleSave()
        queueSource.publish()
    }
}
