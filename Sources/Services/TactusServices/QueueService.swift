import TactusAccess
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A `PlayerControlling` proxy that enforces the access policy for one caller, and rejects forbidden commands.
///
/// A queue that holds any track from outside the caller's scope is *foreign*, and appears empty. Once another caller
/// has started it, this caller can see, pause and resume its current track.
///
/// A caller who may not edit the queue can still play a selection, and the owner's queue is preserved.
@MainActor
package final class QueueService: PlayerControlling {
    package let statusChanges = Signal<Status>()
    package let events = Signal<PlayerEvent>()

    let library: LibraryService
    let undoOwnership: UndoOwnership
    /// The task that loads the tracks of the latest request to replace the queue.
    var selectionTask: Task<Void, Never>?

    private let player: any PlayerControlling
    private let caller: Caller
    private let policies: AccessPolicyStore
    private let preserver: (any QueuePreserving)?
    private let inserter: QueueInserter
    /// The result of `isForeign(_:)` for one version of the queue.
    private var foreignCache: (queueVersion: Int, isForeign: Bool)?
    /// The version of the queue that is playing, or that was playing until it was paused.
    private var startedQueueVersion: Int?

    init(library: LibraryService, caller: Caller, services: MediaServices) {
        self.library = library
        self.caller = caller
        player = services.player
        policies = services.policies
        preserver = services.preserver
        undoOwnership = services.undoOwnership
        inserter = QueueInserter(player: player)
        recordStartedQueue(player.status)
        player.statusChanges.observe(self) { this, status in this.forwardStatus(status) }
        player.events.observe(self) { this, event in this.forwardEvent(event) }
        policies.changes.observe(self) { $0.handlePolicyChange() }
    }

    package var policy: AccessPolicy { policies.policy }

    // MARK: Commands

    package func allows(_ command: Command) -> Bool {
        guard policy.restricts(caller) else { return true }
        let status = player.status
        guard policy.allows(command.requiredPermission(in: status), to: caller) else { return false }
        switch command.unwrapped {
        case .open(let tracks, _): return policy.allowsPlaying(tracks, to: caller)
        case .add(let tracks, _): return policy.allowsPlaying(tracks, to: caller) && !isForeign(status)
        case .play, .togglePause, .seek, .setSpeed: return !isCurrentTrackHidden(status)
        // In consume mode, skipping removes the entry.
        case .next where status.source == .queue && status.consumes && !policy.allows(.editQueue, to: caller):
            return false
        case .next, .previous, .previousEntry: return status.source != .queue || !isForeign(status)
        case .playEntry, .seekEntry, .move, .reorder, .remove, .shuffleEntries, .setPriority, .retag, .setShuffle,
            .setRepeat, .setRepeating, .resumeQueue:
            return !isForeign(status)
        default: return true
        }
    }

    package func submit(_ command: Command) -> Promise<Void> {
        guard allows(command) else { return Promise { throw PlayerError.notAllowed } }
        guard let offset = command.skipOffset, soleStation != nil else { return forward(command) }
        return .start { [self] in
            guard let station = try await findStation(at: offset) else { return try await forward(command).value }
            try await changeStation(to: station, replacing: command).value
        }
    }

    /// Gives the title of the saved `station` to its queue entries. It needs no permission to edit the queue.
    func renameEntries(of station: Track) {
        for command in Self.makeRenameCommands(for: station, in: player) { player.send(command) }
    }

    /// Replaces the queue's only station with `station`, in place of `skip`. It needs no permission to edit the queue.
    private func changeStation(to station: Track, replacing skip: Command) -> Promise<Void> {
        if station.isSame(as: soleStation) { return Promise {} }
        let open = Command.open([station], .keepingShuffle(from: 0))
        // `forward` would insert a guest's station into the owner's queue.
        if caller.isRemote, preserver?.isHoldingQueue != true { return player.submit(open) }
        return forward(skip == skip.unwrapped ? open : .undoable(open))
    }

    /// Passes the allowed `command` to the player, within the caller's restrictions.
    private func forward(_ command: Command) -> Promise<Void> {
        if case .undoable = command { undoOwnership.owner = nil }
        guard policy.restricts(caller) else { return player.submit(command) }
        switch command.unwrapped {
        case .open, .add: return submitSelection(command)
        case .play, .togglePause:
            return isForeign(player.status) ? resumeForeignQueue(command) : player.submit(constrain(command))
        default: return player.submit(constrain(command))
        }
    }

    /// Submits a restricted caller's `open` or `add` in such a way that the owner's queue is not lost.
    private func submitSelection(_ command: Command) -> Promise<Void> {
        if case .open = command.unwrapped { preserver?.stopAlarm() }
        let isQueueForeign = isForeign(player.status)
        let mustPreserveQueue = isQueueForeign || !policy.allows(.editQueue, to: caller)
        // A guest's selection is inserted into the owner's queue, unless that is foreign. A local selection always
        // replaces the queue, as an RFID tag or an exhibit requires.
        if case .open(let tracks, let startMode) = command.unwrapped, mustPreserveQueue, caller.isRemote,
            !isQueueForeign, preserver?.isHoldingQueue != true
        {
            return inserter.play(tracks, startMode)
        }
        guard let preserver else {
            return mustPreserveQueue ? Promise { throw PlayerError.notAllowed } : player.submit(command)
        }
        let constrained = constrain(command)
        var result = Promise<Void>()
        preserver.preserveQueue(from: caller, isRequired: mustPreserveQueue) { result = player.submit(constrained) }
        return result
    }

    /// Submits `command`, and replaces any error that could name a track of the foreign queue.
    private func resumeForeignQueue(_ command: Command) -> Promise<Void> {
        let result = player.submit(command)
        return .start {
            do { try await result.value } catch {
                throw TactusError(error).code == .playbackRestricted ? error : PlayerError.nothingToPlay
            }
        }
    }

    /// Returns a restricted caller's `command`, adjusted to the minimum volume and to a foreign queue.
    private func constrain(_ command: Command) -> Command {
        let status = player.status
        // If the owner has set the volume below the minimum, it can still be raised a step at a time.
        let minimumVolume = min(policy.minimumVolume(for: caller), status.volume)
        switch command {
        case .setVolume(let level): return .setVolume(max(level, minimumVolume))
        case .changeVolume(let step): return .changeVolume(by: max(step, minimumVolume - status.volume))
        // A stopped foreign queue is hidden, so the caller could not start it again.
        case .stop where isForeign(status): return .pause
        // An undo must not restore a foreign queue.
        case .undoable(let inner): return isForeign(status) ? constrain(inner) : .undoable(constrain(inner))
        default: return command
        }
    }

    // MARK: Status

    package var status: Status { filterStatus(player.status) }
    package var queue: QueueEntries { isQueueForeign ? QueueEntries() : player.queue }
    package var bookmarks: ResumePositionStore { player.bookmarks }
    package func index(ofEntry id: Int) -> Int? { isQueueForeign ? nil : player.index(ofEntry: id) }
    package func recentSamples(seconds: Double) -> AudioTapBuffer? { player.recentSamples(seconds: seconds) }

    private func forwardStatus(_ status: Status) {
        recordStartedQueue(status)
        if !statusChanges.isEmpty { statusChanges.emit(filterStatus(status)) }
    }

    private func forwardEvent(_ event: PlayerEvent) {
        if case .skipped(let track, _) = event, hidesForeignQueues, !policy.allowsPlaying([track], to: caller) {
            return
        }
        events.emit(event)
    }

    private func handlePolicyChange() {
        guard caller != .owner else { return }
        foreignCache = nil
        startedQueueVersion = nil
        forwardStatus(player.status)
    }

    private func recordStartedQueue(_ status: Status) {
        guard status.source == .queue, status.state != .paused else { return }
        startedQueueVersion = status.state == .playing ? status.queueVersion : nil
    }

    /// Whether the caller has a scope other than `.nothing`. With `.nothing`, the queue is its only content.
    private var hidesForeignQueues: Bool { policy.scope(of: caller).map { $0 != .nothing } ?? false }

    private var isQueueForeign: Bool { hidesForeignQueues && isForeign(player.status) }

    private func isForeign(_ status: Status) -> Bool {
        guard hidesForeignQueues else { return false }
        if let foreignCache, foreignCache.queueVersion == status.queueVersion { return foreignCache.isForeign }
        let isForeign = !policy.allowsPlaying(player.queue.tracks, to: caller)
        foreignCache = (status.queueVersion, isForeign)
        return isForeign
    }

    /// Whether the queue is foreign, and is neither playing nor paused after playing.
    private func isCurrentTrackHidden(_ status: Status) -> Bool {
        let isStarted =
            status.state == .playing || status.state == .paused && startedQueueVersion == status.queueVersion
        return status.source == .queue && !isStarted && isForeign(status)
    }

    private func filterStatus(_ status: Status) -> Status {
        guard policy.restricts(caller) else { return status }
        var filtered = status
        filtered.storageErrors = []
        filtered.minimumVolume = min(policy.minimumVolume(for: caller), status.maximumVolume)
        if !policy.allows(.seek, to: caller) { filtered.capabilities.remove(.seek) }
        if !policy.allows(.skip, to: caller) { filtered.capabilities.remove(.skip) }
        guard isForeign(status) else { return filtered }
        filtered.queueIndex = nil
        filtered.orderIndex = nil
        filtered.nextIndex = nil
        filtered.queueLength = 0
        if status.source == .queue { filtered.capabilities.remove(.skip) }
        if isCurrentTrackHidden(status) { filtered.nowPlaying = NowPlaying(source: .queue) }
        return filtered
    }
}
