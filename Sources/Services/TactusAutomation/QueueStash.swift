import TactusAccess
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUserData

/// A store for the owner's queue while a visitor's or a guest's selection replaces it.
///
/// The queue is restored, paused, when visitor mode is switched off or a guest's selection stops. It is discarded
/// instead if the owner has created another queue by then.
@MainActor package final class QueueStash: QueuePreserving {
    /// The owner's queue with its position and modes. The property names are the keys of `stashed-queue.json`.
    struct Snapshot: Equatable, Codable {
        var tracks = TrackList()
        var index = 0
        /// The position in seconds. Nil if it is unknown, as while a receiver plays.
        var position: Double?
        var isShuffled = false
        var isRepeating = false
        var single = SingleMode.off
        var consumes = false
    }

    /// The identity of the queue that has replaced the owner's.
    struct Replacement: Equatable, Codable {
        /// The range of the entry ids that visitors or guests have queued. The player assigns ids in ascending order.
        var entryIDs: ClosedRange<Int>
        var isGuestSelection: Bool
    }

    /// The maximum number of entries written to disk, starting at the current one. `snapshot` keeps all of them.
    private static let maxSavedTrackCount = 10_000
    nonisolated static let snapshotDocument = UserStore.Document("stashed-queue", empty: Snapshot(), isCached: false)
    nonisolated static let replacementDocument = UserStore.Document<[Replacement]>(
        "stashed-queue-replacement", empty: [])

    var isVisitorMode = true { didSet { scheduleRestore() } }

    private let player: any PlayerControlling
    private let alarms: AlarmClock
    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private let restoreTimer = Countdown()
    private let loadTask = TaskSlot()
    private var replacement: Replacement?
    private var snapshot: Snapshot? { didSet { scheduleRestore() } }

    init(player: any PlayerControlling, alarms: AlarmClock, documents: DocumentCache, scheduler: any Scheduler) {
        self.player = player
        self.alarms = alarms
        self.documents = documents
        self.scheduler = scheduler
        replacement = documents.load(Self.replacementDocument).first
        player.statusChanges.observe(self) { $0.scheduleRestore() }
        alarms.changes.observe(self) { $0.scheduleRestore() }
        guard replacement != nil else { return }
        loadTask.start { [self] in
            let saved = try? await documents.withStore { try $0.read(Self.snapshotDocument) }
            guard snapshot == nil, let saved, !saved.tracks.isEmpty else { return }
            snapshot = saved
            saveReplacement()
        }
    }

    package func preserveQueue(from caller: Caller, isRequired: Bool, during send: () -> Void) {
        // A visitor is restricted only in visitor mode.
        if caller == .visitor { isVisitorMode = true }
        let wasReplaced = isQueueReplaced
        if wasReplaced { collectAddedTracks() }
        let ownerSnapshot = isRequired && !wasReplaced ? takeSnapshot() : nil
        let previous = player.status
        send()
        let isNewQueue = player.status.startCount != previous.startCount
        guard player.status.queueVersion != previous.queueVersion, wasReplaced || isNewQueue,
            let firstID = player.queue.ids.min(), let lastID = player.queue.ids.max()
        else { return }
        if let ownerSnapshot {
            snapshot = ownerSnapshot
            saveSnapshot(ownerSnapshot)
            // Consume mode would empty the replacement queue, and `isQueueReplaced` could then not identify it.
            if ownerSnapshot.consumes { player.send(.setConsume(false)) }
        } else if !wasReplaced, previous.queueLength > 0 {
            discardSnapshot()
        }
        let lowerBound = wasReplaced ? min(firstID, replacement?.entryIDs.lowerBound ?? firstID) : firstID
        replacement = Replacement(entryIDs: lowerBound...lastID, isGuestSelection: caller.isRemote)
        saveReplacement()
    }

    package func stopAlarm() { if alarms.ringing != nil { alarms.stop() } }

    package var isHoldingQueue: Bool { snapshot != nil && isQueueReplaced }

    private var isQueueReplaced: Bool {
        guard let replacement, let oldestID = player.queue.ids.min() else { return false }
        return replacement.entryIDs.contains(oldestID)
    }

    /// Appends to `snapshot` the tracks that the owner has added to the replacement queue.
    private func collectAddedTracks() {
        guard var updated = snapshot, let entryIDs = replacement?.entryIDs, let newestID = player.queue.ids.max(),
            newestID > entryIDs.upperBound
        else { return }
        updated.tracks.append(contentsOf: player.queue.lazy.filter { $0.id > entryIDs.upperBound }.map(\.track))
        replacement?.entryIDs = entryIDs.lowerBound...newestID
        snapshot = updated
        saveSnapshot(updated)
        saveReplacement()
    }

    private func takeSnapshot() -> Snapshot? {
        guard !player.queue.isEmpty else { return nil }
        let status = player.status
        return Snapshot(
            tracks: player.queue.tracks, index: status.queueIndex ?? 0,
            position: status.source == .queue && status.duration != nil ? status.position : nil,
            isShuffled: status.isShuffled, isRepeating: status.repeatMode != .off, single: status.single,
            consumes: status.consumes)
    }

    private func saveSnapshot(_ snapshot: Snapshot) {
        var saved = snapshot
        let start = min(saved.index, max(0, saved.tracks.count - Self.maxSavedTrackCount))
        saved.tracks.removeSubrange(min(saved.tracks.count, start + Self.maxSavedTrackCount)..<saved.tracks.count)
        saved.tracks.removeSubrange(0..<start)
        saved.index -= start
        documents.save(saved, as: Self.snapshotDocument)
    }

    private func saveReplacement() {
        if snapshot != nil, let replacement { documents.save([replacement], as: Self.replacementDocument) }
    }

    private func discardSnapshot() {
        guard snapshot != nil else { return }
        snapshot = nil
        documents.save([], as: Self.replacementDocument)
        documents.save(Snapshot(), as: Self.snapshotDocument)
    }

    /// Whether the snapshot can be restored now. The queue is empty until the player has read its saved one, and a
    /// receiver or an alarm must not be interrupted.
    private var isRestoreDue: Bool {
        guard snapshot != nil, !player.queue.isEmpty, player.status.source == .queue, alarms.ringing == nil else {
            return false
        }
        return replacement?.isGuestSelection == true ? player.status.state == .stopped : !isVisitorMode
    }

    /// Defers `restoreSnapshot`, since a command must not be sent from within the player's notification.
    private func scheduleRestore() {
        guard isRestoreDue, !restoreTimer.isRunning else { return }
        restoreTimer.start(.zero, on: scheduler) { [unowned self] in restoreSnapshot() }
    }

    private func restoreSnapshot() {
        guard isRestoreDue else { return }
        if isQueueReplaced { collectAddedTracks() }
        guard let snapshot else { return }
        discardSnapshot()
        guard isQueueReplaced, snapshot.tracks.indices.contains(snapshot.index) else {
            if snapshot.consumes { player.send(.setConsume(true)) }
            return
        }
        // Playing would add to the history, which visitors can see and resume. `cued` starts at the first entry, so the
        // tracks are rotated to put the current one there, and then rotated back.
        var tracks = snapshot.tracks
        if snapshot.index > 0 { tracks.rotate(in: tracks.indices, at: snapshot.index) }
        let commands: [Command?] = [
            .open(tracks, .cued), .move(0..<tracks.count - snapshot.index, to: snapshot.index),
            snapshot.position.map { .seek(.seconds($0)) }, .setShuffle(snapshot.isShuffled),
            .setRepeating(snapshot.isRepeating),
            .setSingle(snapshot.single), .setConsume(snapshot.consumes),
        ]
        for case let command? in commands { player.send(command) }
    }
}
