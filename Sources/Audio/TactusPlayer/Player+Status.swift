import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The properties that expose the player's state, and the publication of `Status`.
extension Player {
    package var status: Status {
        var status = Status()
        status.nowPlaying = nowPlaying
        status.isVolumeFixed = volume.isFixed
        status.volume = volume.isFixed ? 100 : volume.level
        status.maximumVolume = volume.isFixed ? 100 : volume.maxLevel
        status.isMuted = volume.isMuted
        status.replayGain = queueSource.gaplessPlayer.options.replayGain.mode
        status.crossfade = queueSource.gaplessPlayer.crossfade
        status.sleepTimeLeft = sleepTimer.timeLeft ?? queueSource.chapterSleep.timeLeft
        status.sleepsAfterChapter = queueSource.chapterSleep.isEnabled

        let editor = queueSource.editor
        status.queueIndex = editor.currentIndex
        status.orderIndex = editor.currentID.flatMap(editor.queue.orderIndex)
        status.nextIndex = editor.currentID.flatMap(queueSource.controller.resolver.nextIndex)
        status.queueLength = editor.queue.entries.count
        status.queueVersion = editor.queue.version
        status.orderVersion = editor.queue.orderVersion
        status.startCount = startCount
        status.isShuffled = editor.queue.isShuffled
        status.repeatMode = editor.modes.repeatMode
        status.single = editor.modes.single
        status.consumes = editor.modes.consumes
        status.canUndo = undoSnapshot != nil

        status.output.device = output.deviceName
        status.output.underruns = output.underruns
        status.output.bufferFill = output.bufferFill
        status.storageErrors = store?.errors ?? []
        return status
    }

    package var queue: QueueEntries { queueSource.editor.queue.entries }

    package var bookmarks: ResumePositionStore {
        queueSource.books.recordPosition()
        return queueSource.books.positions
    }

    /// Whether background I/O is in progress. Tests wait until it is false before they advance a manual clock.
    package var hasBackgroundWork: Bool {
        output.isConnecting || store?.isWriting == true || queueRead != nil || queueSource.books.isDetecting
    }

    package func index(ofEntry id: Int) -> Int? { queueSource.editor.queue.index(of: id) }
    package func recentSamples(seconds: Double) -> AudioTapBuffer? { output.recentSamples(seconds: seconds) }

    /// The active source's state, with the current position and the output's processing and error.
    var nowPlaying: NowPlaying {
        var now = sources.active.nowPlaying
        if let time = now.positionTime.take(), now.state == .playing {
            now.position = min(now.position + (clock.now - time).seconds, now.duration ?? .infinity)
        }
        if let format = now.format { now.processingSteps += output.processingSteps(to: format) }
        now.outputError = output.error ?? now.outputError
        if now.state == .playing, now.outputError != nil || !output.isPlaying { now.state = .paused }
        return now
    }

    /// Emits the status if it has changed. During playback it runs again after the next whole second of the position.
    func publishStatus() {
        let status = status
        positionTimer?.cancel()
        if status.state == .playing {
            // The 40 ms allow for the interval at which the audio thread reports its position.
            let delay: Double = 0.04 + (1 - status.position.truncatingRemainder(dividingBy: 1)) / status.speed
            positionTimer = clock.schedule(after: Duration(clampingSeconds: max(delay, 0.1))) { [weak self] in
                self?.publishStatus()
            }
        }
        guard status != publishedStatus else { return }
        publishedStatus = status
        statusChanges.emit(status)
    }
}
