import TactusConfig
import TactusMedia
import TactusPlayerAPI
import TactusUI

/// The controller that plays `player.start_with` at boot, and restores it and `player.start_volume` after inactivity.
///
/// With neither setting, it does not observe the player and runs no timer.
@MainActor package final class AutoplayController {
    /// The settings that autoplay uses.
    private struct Configuration: Equatable {
        var source: SavedMediaReference?
        let volume: Int?
        let loops: Bool
        let idleTimeout: Duration?

        init?(_ settings: Settings) {
            source = settings.playerStartWith.map { Path($0) }.map {
                SavedMediaReference($0.isAbsolute ? $0.normalized : $0)
            }
            guard source != nil || settings.playerStartVolume != nil else { return nil }
            volume = settings.playerStartVolume ?? (settings.uiVisitor ? settings.volumeInitial : nil)
            loops = settings.playerStartMode == .loop
            idleTimeout = settings.resetTime
        }
    }

    /// The parts of the player's status whose change counts as activity.
    private struct ControlState: Equatable {
        let state: NowPlaying.State
        let repeatMode: RepeatMode
        let numbers: [Int]
        let flags: [Bool]

        init(_ status: Status) {
            state = status.state
            repeatMode = status.repeatMode
            numbers = [status.volume, status.maximumVolume, status.queueVersion]
            flags = [status.isMuted, status.isShuffled, status.hasSleepTimer]
        }
    }

    private static let missingSourceRetryDelay = Duration.seconds(3)
    /// The delay after a playback error. It is long, since each error shows in the HUD.
    private static let playbackRetryDelay = Duration.seconds(30)

    /// The reason why the source is not playing. Autoplay retries while it is set.
    package private(set) var error: TactusError? { didSet { if error != oldValue { changes.emit() } } }
    /// The source's directory, or else its track paths. The access policy allows visitors to play them.
    package private(set) var paths: Set<Path> = [] { didSet { if paths != oldValue { changes.emit() } } }
    package let changes = Signal<Void>()
    /// The upcoming value of `player.start_with` after a rename. `apply` accepts it without restarting playback.
    var renamedSource: String?

    private let player: any PlayerControlling
    private let library: any LibraryBrowsing
    private let clocks: AutomationClocks
    private let idleTimer = Countdown()
    private let retryTimer = Countdown()
    private let loadTask = TaskSlot()
    private let loadCompletions = Signal<Void>()
    private var configuration: Configuration?
    private var hasStarted = false
    private var isSuspended = false
    /// Whether `resume` must call `restore`, because playback was due or looping while autoplay was suspended.
    private var isRestorePending = false
    /// The entry ids of the queue that autoplay created.
    private var entryIDs: [Int] = []
    private var subscriptions: [Subscription] = []

    init(player: any PlayerControlling, library: any LibraryBrowsing, clocks: AutomationClocks) {
        self.player = player
        self.library = library
        self.clocks = clocks
    }

    func apply(_ settings: Settings) {
        let new = Configuration(settings)
        if let renamedSource, renamedSource == settings.playerStartWith {
            configuration?.source = new?.source
            self.renamedSource = nil
        }
        let old = configuration
        guard new != old else { return }
        configuration = new
        subscriptions = new == nil ? [] : observePlayer()
        let isOtherMusicAudible = isAudible && !ownsQueue
        let hasSourceChanged = new?.source != old?.source || new?.loops != old?.loops
        if hasSourceChanged {
            retryTimer.cancel()
            loadTask.cancel()
            loadCompletions.emit()
            error = nil
            paths = []
            if ownsQueue, new?.source != nil { player.send(.pause) }
            entryIDs = []
        }
        if hasSourceChanged || new?.volume != old?.volume, !isOtherMusicAudible { restore() }
        recordActivity()
    }

    /// Starts autoplay at boot, and returns when the first attempt to load the source has ended.
    ///
    /// - Parameter plays: False starts only the idle timer.
    func start(plays: Bool) async {
        hasStarted = true
        if plays { restore() }
        recordActivity()
        if loadTask.isRunning { try? await loadCompletions.next() }
    }

    /// Restarts the idle timer. Call it for each touch, key press and RFID tag.
    package func recordActivity() {
        idleTimer.cancel()
        guard hasStarted, !isSuspended, let timeout = configuration?.idleTimeout else { return }
        idleTimer.start(timeout, on: clocks.screen) { [unowned self] in handleIdleTimeout() }
    }

    /// Stops autoplay from controlling the player until `resume` is called.
    func suspend() {
        guard !isSuspended else { return }
        idleTimer.cancel()
        isSuspended = true
        isRestorePending = isLooping && isAudible
    }

    /// Ends `suspend`. If `waitsForActivity`, playback and the idle timer stay stopped until the next activity.
    func resume(waitsForActivity: Bool) {
        guard isSuspended else { return }
        isSuspended = false
        guard !waitsForActivity else { return }
        if isRestorePending, !isPlayingUserSelection { restore() }
        recordActivity()
    }

    /// Raises the volume to the configured one, after a volume cap has been lifted.
    func restoreVolume() {
        guard !isSuspended, ownsQueue, let volume = configuration?.volume, volume > player.status.volume else { return }
        player.send(.setVolume(volume))
    }

    /// Returns the player to the configured source, volume and modes. While suspended, it defers that to `resume`.
    func restore() {
        isRestorePending = isSuspended
        guard hasStarted, !isSuspended, let configuration else { return }
        if player.status.isMuted { player.send(.setMuted(false)) }
        if let volume = configuration.volume, min(volume, player.status.maximumVolume) != player.status.volume {
            player.send(.setVolume(volume))
        }
        if player.status.hasSleepTimer { player.send(.setSleepTimer(nil)) }
        let status = player.status
        let loops = configuration.loops
        if ownsQueue, !status.isShuffled, status.repeatMode == (loops ? .all : .off), !status.consumes {
            // No reload is needed if a loop can continue, or if a non-looping source is already paused at its start.
            if loops, status.state == .paused { return player.send(.play) }
            if loops, status.state == .playing { return }
            if !loops, status.state == .paused, status.queueIndex == 0, status.position == 0 { return }
        }
        loadSource()
    }

    private var ownsQueue: Bool { player.status.source == .queue && !entryIDs.isEmpty && player.queue.ids == entryIDs }
    private var isLooping: Bool { ownsQueue && configuration?.loops == true }

    private var isAudible: Bool {
        let status = player.status
        return status.state == .playing && !status.isMuted && status.volume > 0
    }

    /// Whether something that a user started is audible. The idle timeout does not interrupt that.
    private var isPlayingUserSelection: Bool { isAudible && !isLooping }

    private func handleIdleTimeout() {
        let hasSource = configuration?.source != nil
        if isPlayingUserSelection {
            // With repeat on, the selection would never end.
            if player.status.repeatMode != .off, hasSource { player.send(.setRepeat(.off)) }
            return
        }
        // Otherwise `restore` would unmute the muted music, which would then count as a user's selection.
        if player.status.state == .playing, hasSource, !isLooping { player.send(.pause) }
        restore()
    }

    private func observePlayer() -> [Subscription] {
        var controlState = ControlState(player.status)
        return [
            player.statusChanges.observe { [unowned self] status in
                if ControlState(status) != controlState { recordActivity() }
                controlState = ControlState(status)
            },
            player.events.observe { [unowned self] event in
                guard case .skipped(let track, let reason) = event, ownsQueue else { return }
                // Whether any track plays is known only once the player has tried the others.
                retryTimer.start(.zero, on: clocks.real) { [unowned self] in
                    guard player.status.state == .stopped else { return }
                    retry(after: Self.playbackRetryDelay, cause: PlayerError.cannotPlay(track.path, reason: reason))
                }
            },
        ]
    }

    private func loadSource() {
        guard let configuration, let source = configuration.source else { return }
        retryTimer.cancel()
        loadTask.start { [self] in
            defer { loadCompletions.emit() }
            do {
                let media = try await library.resolve(source)
                try Task.checkCancellation()
                await play(media, loops: configuration.loops)
            } catch {
                if !Task.isCancelled { retry(after: Self.missingSourceRetryDelay, cause: error) }
            }
        }
    }

    private func play(_ media: ResolvedMedia, loops: Bool) async {
        error = nil
        isRestorePending = isSuspended
        // Playback that a user started during the load is not replaced until a later idle timeout.
        guard !isSuspended, !isPlayingUserSelection else { return }
        if let directory = media.reference.location, media.tracks.first?.path.relative(to: directory)?.isEmpty == false
        {
            paths = [directory]
        } else {
            paths = Set(media.tracks.map(\.path))
        }
        let queueVersion = player.status.queueVersion
        let outcome = player.submit(.open(media.tracks.clearingBookKeys, loops ? .looping : .cued))
        entryIDs = player.status.queueVersion == queueVersion ? [] : player.queue.ids
        try? await outcome.value
        // The player defers commands while it reads its saved queue.
        if entryIDs.isEmpty, !Task.isCancelled, player.isCurrentQueue(media.tracks) { entryIDs = player.queue.ids }
    }

    private func retry(after delay: Duration, cause: any Error) {
        error = TactusError(
            translatable("autoplay is waiting for its music: \(TactusError(cause).message)"), code: .unavailable,
            advice: "Check player.start_with")
        retryTimer.start(delay, on: clocks.real) { [unowned self] in loadSource() }
    }
}

extension Status {
    fileprivate var hasSleepTimer: Bool { sleepTimeLeft != nil || sleepsAfterChapter }
}
