import TactusMedia
import TactusPlayerAPI

/// The queue edits that affect playback or emit a `PlayerEvent`. The player sends all others directly to `QueueEditor`.
extension QueueSource {
    /// Replaces the queue with `tracks`, and starts it according to `mode`.
    func open(_ tracks: TrackList, _ mode: Command.QueueStartMode) throws(PlayerError) {
        switch mode {
        case .inOrder(let index): try replaceQueue(tracks, index: index, shuffled: false)
        case .keepingShuffle(let index): try replaceQueue(tracks, index: index, shuffled: nil)
        case .at(let position):
            try replaceQueue(tracks, index: position.part, seconds: position.seconds, shuffled: false)
        case .shuffled:
            let music = tracks.removingBooks
            try replaceQueue(music.isEmpty ? tracks : music, index: nil, shuffled: !music.isEmpty)
        case .once, .looping, .cued:
            let modes = PlayModes(repeats: mode == .looping)
            try replaceQueue(tracks, index: 0, shuffled: false, modes: modes, as: mode == .cued ? .paused : .playing)
        }
    }

    func add(_ tracks: TrackList, _ placement: Command.Placement) throws(PlayerError) {
        try editor.add(tracks, placement)
        if !tracks.isEmpty { events.emit(.added(count: tracks.count)) }
    }

    /// Removes the entries in `range`. If the current one is among them, playback moves to the next that remains.
    func remove(_ range: Range<Int>) throws(PlayerError) {
        controller.endBootRetries()
        try editor.validate(range)
        if let id = editor.currentID, let index = editor.currentIndex, range.contains(index) {
            if let entry = findEntry(after: id, at: index, removing: range) {
                controller.start(entry, as: controller.targetState, isSkip: true)
            } else {
                controller.stopAtEndOfQueue()
            }
        }
        try editor.remove(range)
    }

    /// Returns the entry to play once `range`, which contains the entry `id` at `index`, has been removed.
    private func findEntry(after id: Int, at index: Int, removing range: Range<Int>) -> QueueEntry? {
        // The rest of an audiobook is skipped too, since playing it would change the book's resume position.
        let tracks = editor.queue.entries.tracks
        let book = tracks.shuffleGroupID(at: index).isBook ? tracks.group(around: index) : range
        let skipped = min(range.lowerBound, book.lowerBound)..<max(range.upperBound, book.upperBound)
        guard let next = editor.queue.entry(after: id, outside: skipped, wrapping: editor.modes.repeats) else {
            return nil
        }
        let entry = controller.resolver.resumeEntry(next, after: nil)
        return editor.queue.index(of: entry.id).map(range.contains) == false ? entry : nil
    }

    /// Replaces the queue, and starts at `index`, or else at the first track or an audiobook's resume position.
    ///
    /// - Parameters:
    ///   - shuffled: The new shuffle mode, or `nil` to keep it.
    ///   - modes: The modes that override the listener's for this queue.
    private func replaceQueue(
        _ tracks: TrackList, index: Int?, seconds: Double? = nil, shuffled: Bool?, modes: PlayModes? = nil,
        as state: NowPlaying.State = .playing
    ) throws(PlayerError) {
        controller.endBootRetries()
        books.recordPosition()
        var index = index
        if tracks.first?.kind.resumes == true {
            books.positions.migrateBookmarks(to: tracks)
            index = index ?? books.positions.resumeIndex(among: tracks) ?? 0
        }
        let entry = try editor.replace(with: tracks, startingAt: index, shuffled: shuffled)
        unsavedChanges.emit(true)
        editor.temporaryModes = modes
        controller.start(entry, at: seconds, as: state, isSkip: controller.targetState == .playing)
    }
}
