import TactusCore
import TactusPlayerAPI

/// The methods that execute a `Command`.
extension Player {
    package func submit(_ command: Command) -> Promise<Void> {
        let outcome = Promise<Void>()
        run(command, outcome: outcome)
        return outcome
    }

    /// Runs `command`, unless a restriction blocks it or it must wait for the saved queue. Always settles `outcome`.
    func run(_ command: Command, outcome: Promise<Void>) {
        if let interruption, interruption.isCancelled(by: command) {
            interruption.onCancel()
            endInterruption()
            if command.startsPlayback { volume.isMuted = false }
        }
        if let error = restriction.blockingError, command.startsPlayback { return outcome.reject(error) }
        if postpone(command, outcome: outcome) { return }
        store?.scheduleSave()
        if command.invalidatesUndo { undoSnapshot = nil }
        if case .setCrossfade(let seconds) = command, let saveCrossfade {
            return tasks.start {
                do { outcome.resolve(try await saveCrossfade(Self.clampCrossfade(seconds))) } catch {
                    outcome.reject(error)
                }
            }
        }
        do { queueSource.finishCommand(opensTrack: try execute(command), outcome: outcome) } catch {
            outcome.reject(error)
        }
    }

    /// Applies `command`. Returns whether it may have started a track of the queue, which could still fail to open.
    func execute(_ command: Command) throws(PlayerError) -> Bool {
        let editor = queueSource.editor
        switch command {
        case .play: return try execute(transport: .play)
        case .pause: return try execute(transport: .pause)
        case .togglePause: return try execute(transport: status.state == .playing ? .pause : .play)
        case .stop: return try execute(transport: .stop)
        case .next: return try execute(transport: .next)
        case .previous: return try execute(transport: .previous)
        case .seek(let target): return try execute(transport: .seek(target))
        case .previousEntry:
            guard sources.isDefaultActive else { return try execute(transport: .previous) }
            try queueSource.skipBackward(mayRestart: false)
            return true
        case .resumeQueue: return try queueSource.execute(.play)
        case .open(let tracks, let mode):
            startCount += 1
            try queueSource.open(tracks, mode)
            return true
        case .playEntry(let index):
            try queueSource.play(entryAt: index)
            return true
        case .seekEntry(let index, let seconds):
            try queueSource.seek(entryAt: index, to: seconds)
            return true
        case .undoable(let inner):
            // Undo is available only for the queue source, since the player cannot restore a receiver's position.
            undoSnapshot = sources.isDefaultActive ? UndoSnapshot(of: queueSource, before: inner) : nil
            return try execute(inner)
        case .undo:
            guard let snapshot = undoSnapshot.take() else { throw .nothingToUndo }
            snapshot.restore(queueSource)
            events.emit(.seeked)
            return true
        case .discardUndo: break

        case .setVolume(let level): try requestVolume(level)
        case .changeVolume(let step): try requestVolume(volume.level + step.clamped(to: -100...100))
        case .setMuted(let isMuted): volume.isMuted = isMuted
        case .setReplayGain(let mode): queueSource.gaplessPlayer.options.replayGain.mode = mode
        case .setCrossfade(let seconds): queueSource.gaplessPlayer.crossfade = Self.clampCrossfade(seconds)
        case .setSleepTimer(let delay):
            sleepTimer.set(delay)
            queueSource.chapterSleep.isEnabled = false
        case .sleepAfterChapter:
            guard sources.isDefaultActive else { throw .unsupportedBySource(nowPlaying.source) }
            guard queueSource.gaplessPlayer.current?.isSeekable != false else { throw .endlessStream }
            sleepTimer.set(nil)
            queueSource.chapterSleep.isEnabled = true

        case .markBookFinished(let parts): queueSource.markBookFinished(parts)
        case .markUnplayed(let episode): queueSource.markUnplayed(episode)
        case .setBookmark(let isOn, let part, let seconds): try queueSource.setBookmark(isOn, in: part, at: seconds)
        case .setSpeed(let speed):
            guard sources.isDefaultActive else { throw .notABook }
            try queueSource.setSpeed(speed)

        case .add(let tracks, let placement):
            if let suspended = interruption?.suspendedQueue {
                try suspended.add(tracks, placement, through: queueSource)
            } else {
                try queueSource.add(tracks, placement)
            }
        case .move(let range, let index): try editor.move(range, to: index)
        case .reorder(let orderIndex, let target): try editor.reorder(orderIndex, to: target)
        case .remove(let range): try queueSource.remove(range)
        case .clearQueue: try queueSource.remove(queue.indices)
        case .shuffleEntries(let range): try editor.shuffleEntries(range)
        case .setPriority(let priority, let ranges): try editor.setPriority(priority, of: ranges)
        case .retag(let index, let track): try editor.retag(at: index, as: track)
        case .setShuffle(let isOn): editor.setShuffled(isOn)
        case .setRepeat(let mode): editor.modes.repeatMode = mode
        case .setRepeating(let isOn): editor.modes.repeats = isOn
        case .setSingle(let mode): editor.modes.single = mode
        case .setConsume(let isOn): editor.modes.consumes = isOn
        }
        return false
    }

    private func execute(transport command: TransportCommand) throws(PlayerError) -> Bool {
        if sources.isDefaultActive { return try queueSource.execute(command) }
        try sources.active.perform(command)
        return false
    }

    private func requestVolume(_ level: Int) throws(PlayerError) {
        try volume.requestLevel(level)
        events.emit(.volumeRequested)
    }

    private static func clampCrossfade(_ seconds: Double) -> Double { seconds.clamped(to: 0...Command.maxCrossfade) }
}
