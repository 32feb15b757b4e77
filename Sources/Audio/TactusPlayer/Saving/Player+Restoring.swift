import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The restoration of the saved state at start-up.
///
/// A long queue is read in the background, and the commands that depend on it are postponed until then.
extension Player {
    /// A read of the saved queue that is in progress.
    struct QueueRead {
        let emptyQueueVersion: Int
        var postponed: [(command: Command, outcome: Promise<Void>)] = []
    }

    /// Whether the saved queue has yet to be applied. False once a command has replaced the queue during the read.
    var isSavedQueuePending: Bool { queueRead?.emptyQueueVersion == queueSource.editor.queue.version }

    func restoreState(isFromBackup: Bool) {
        guard let store else { return }
        let checkpoint = store.readCheckpoint()
        if let checkpoint {
            volume.level = checkpoint.volume
            volume.isMuted = checkpoint.isMuted
            output.rememberedCard = output.options.spec == .automatic && !isFromBackup ? checkpoint.card : nil
            queueSource.editor.modes = checkpoint.modes
        }
        queueSource.books.positions = store.readBookmarks(latest: checkpoint?.bookmarks ?? ResumePositionStore())
        queueRead = QueueRead(emptyQueueVersion: queueSource.editor.queue.version)
        let mayPlay = settings.playOnBoot && settings.playerStartWith == nil && !isFromBackup
        guard store.hasLongQueue else { return restoreQueue(store.readQueue(), at: checkpoint, mayPlay: mayPlay) }
        tasks.start { [self] in restoreQueue(await store.readQueueInBackground(), at: checkpoint, mayPlay: mayPlay) }
    }

    /// Postpones `command` if it must wait for the saved queue or an earlier command. Returns whether it did.
    func postpone(_ command: Command, outcome: Promise<Void>) -> Bool {
        guard let earlier = queueRead?.postponed else { return false }
        switch command {
        case .open, .setVolume, .changeVolume, .setMuted: if earlier.isEmpty { return false }
        default: break
        }
        queueRead?.postponed.append((command, outcome))
        return true
    }

    /// Applies the saved `queue`, and runs the postponed commands. Playback resumes only if `mayPlay` is true.
    private func restoreQueue(_ queue: PlayQueue?, at checkpoint: Checkpoint?, mayPlay: Bool) {
        if isSavedQueuePending, let queue {
            queueSource.editor.restore(queue)
            if let checkpoint, let entry = checkpoint.entry.flatMap(queue.entry) {
                let state = checkpoint.state == .playing && !mayPlay ? .paused : checkpoint.state
                queueSource.controller.resume(entry, at: checkpoint.position, as: state)
            }
        }
        let postponed = queueRead.take()?.postponed ?? []
        store?.scheduleSave()
        publishStatus()
        for (command, outcome) in postponed { run(command, outcome: outcome) }
    }
}
