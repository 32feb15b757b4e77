import TactusCore
import TactusLocalization
import TactusMedia
import TactusPlayerAPI

extension Status {
    /// Whether the current track is an audiobook or has chapters, and therefore gets the book controls.
    package var isBook: Bool { nowPlaying.track?.book != nil || !nowPlaying.chapters.isEmpty }

    /// Whether the current track is music from the queue. Stations and receivers have no lyrics.
    package var mayHaveLyrics: Bool { nowPlaying.source == .queue && nowPlaying.track?.kind == .music && !isBook }

    /// Whether shuffle and repeat apply: the queue is playing neither an audiobook nor a single station.
    package var hasPlayModes: Bool {
        nowPlaying.source == .queue && nowPlaying.track?.book == nil
            && (nowPlaying.track?.kind != .liveStream || queueLength > 1)
    }

    /// The reason that nothing is audible, and what to do about it. Nil unless the output or the track has failed.
    package var failureText: String? {
        if let error = nowPlaying.outputError { return error.screenText }
        return nowPlaying.trackError.map { error in
            TactusError(error.screenMessage, screenAdvice: error.screenAdvice ?? translatable("Tap Play to try again"))
                .screenText
        }
    }
}

extension PlayerControlling {
    /// The current track as queued, or `nil` for a receiver. For a live stream it is the station, not the song.
    package var queuedTrack: Track? {
        let status = status
        guard !status.source.isReceiver else { return nil }
        guard status.track?.kind == .liveStream, let index = status.playingIndex else { return status.track }
        return queue.dropFirst(index).first?.track
    }
}

extension RepeatMode {
    /// The mode that a tap on the repeat button selects.
    package var next: RepeatMode {
        switch self {
        case .off: .all
        case .all: .one
        case .one: .off
        }
    }

    /// The label of the repeat button in this mode.
    package var title: Message {
        switch self {
        case .off: translatable("Repeat")
        case .all: translatable("Repeat all")
        case .one: translatable("Repeat one")
        }
    }
}

extension Command {
    /// The speeds that a front end offers for `setSpeed`.
    package static let speedChoices: [Double] = [0.5, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3]
}

extension Status {
    /// The label of the running sleep timer, or `nil` if it is off.
    package var sleepCaption: String? {
        sleepsAfterChapter ? tr("Chapter") : sleepMinutesLeft.map { tr("%s min", String($0)) }
    }

    package var sleepMinutesLeft: Int? { sleepTimeLeft.map { Int(rounding: ($0 / 60).rounded(.up)) } }
}
