import TactusPlayerAPI

/// The transport commands of the queue source: play, pause, stop, skip and seek.
extension QueueSource {
    /// The time into a track or chapter after which `previous` restarts it, instead of going back.
    private static let restartAfterSeconds = 3.0

    /// Applies `command`. Returns whether it may have started a track.
    func execute(_ command: TransportCommand) throws(PlayerError) -> Bool {
        controller.endBootRetries()
        switch command {
        case .play: try play()
        case .pause:
            if controller.targetState == .playing { controller.targetState = .paused }
            books.recordPosition()
        case .stop:
            controller.stop()
            controller.failures.resumePoint = nil
        case .next: try skipForward()
        case .previous: try skipBackward(mayRestart: true)
        case .seek(let target): try seek(to: target)
        }
        return command != .pause && command != .stop
    }

    func play(entryAt index: Int) throws(PlayerError) {
        controller.endBootRetries()
        controller.start(try editor.jump(to: index), as: .playing, isSkip: controller.targetState == .playing)
    }

    func seek(entryAt index: Int, to seconds: Double) throws(PlayerError) {
        controller.endBootRetries()
        let entry = try editor.jump(to: index)
        guard entry.id != gaplessPlayer.current?.item.id else { return try seek(to: .seconds(seconds)) }
        controller.start(entry, at: seconds, as: controller.targetState == .paused ? .paused : .playing)
    }

    /// Goes to the previous chapter or entry. If `mayRestart`, it restarts a track that is past `restartAfterSeconds`.
    func skipBackward(mayRestart: Bool) throws(PlayerError) {
        let current = try editor.currentEntry()
        let limit = controller.position - Self.restartAfterSeconds
        if let chapter = controller.chapterStarts.last(where: { $0 < limit }) { return try seek(to: .seconds(chapter)) }
        let goesBack = limit <= 0 || !mayRestart || !isSeekable(current)
        let step = goesBack ? controller.resolver.step(before: current) : nil
        controller.start(step?.entry ?? current, at: step?.position ?? 0, as: controller.targetState, isSkip: true)
    }

    private func skipForward() throws(PlayerError) {
        let current = try editor.currentEntry()
        if let chapter = controller.chapterStarts.first(where: { $0 > controller.position }) {
            return try seek(to: .seconds(chapter))
        }
        if let step = controller.resolver.step(after: current, .aborted) {
            controller.start(step.entry, at: step.position, as: controller.targetState, isSkip: true)
        } else {
            controller.stopAtEndOfQueue()
        }
        editor.consume(current.id)
    }

    private func play() throws(PlayerError) {
        guard gaplessPlayer.current != nil else {
            let current = try editor.currentEntry()
            let entry = editor.currentID == nil ? controller.resolver.resumeEntry(current, after: nil) : current
            return controller.start(entry, at: controller.position > 0 ? controller.position : nil, as: .playing)
        }
        if controller.targetState == .paused, case let entry = try editor.currentEntry(), entry.track.kind.resumes {
            books.recordPosition()
            if books.rewindSeconds(in: entry.track) > 0 { return controller.start(entry, as: .playing) }
        }
        if controller.targetState == .playing { output.retry() }
        controller.targetState = .playing
    }

    private func seek(to target: Command.SeekTarget) throws(PlayerError) {
        let entry = try editor.currentEntry()
        guard isSeekable(entry) else { throw .liveStream }
        let duration = nowPlaying.duration
        let seconds: Double
        switch target {
        case .seconds(let position): seconds = position
        case .offset(let offset): seconds = controller.position + offset
        case .fraction(let fraction):
            guard let duration else { throw .unknownLength }
            seconds = fraction * duration
        }
        guard !seconds.isNaN else { throw .notATime }
        let state = controller.targetState == .stopped ? .paused : controller.targetState
        let partDuration = gaplessPlayer.current?.decoded?.isDurationEstimated == true ? nil : duration
        if case .offset = target, let other = findOtherPart(than: entry, at: seconds, duration: partDuration) {
            controller.start(other.entry, at: other.position, as: state, isSkip: true)
        } else {
            // An estimated duration must not limit the target, since the track may be much longer.
            let limit: Double? = gaplessPlayer.current?.exactDuration ?? (seconds.isFinite ? nil : duration)
            controller.start(entry, at: min(seconds, limit ?? .infinity), as: state, isSkip: true)
            if limit == nil, let duration, seconds > duration { gaplessPlayer.clampStartToDuration() }
        }
        events.emit(.seeked)
    }

    private func isSeekable(_ entry: QueueEntry) -> Bool {
        gaplessPlayer.current?.isSeekable ?? entry.track.kind.isSeekable
    }
}
