import TactusCore

/// The error of a player command.
package enum PlayerError: UserFacingError, Equatable {
    case emptyQueue
    case nothingToPlay
    case noSuchTrack
    case noSuchEntry(queueLength: Int)
    case queueFull(limit: Int)
    case liveStream
    case endlessStream
    case unknownLength
    case notATime
    case fixedVolume
    case cannotPlay(Path, reason: TactusError)
    /// The active source lacks the capability.
    case unsupportedBySource(SourceDescriptor)
    case notAllowed
    case outsideOpeningHours
    case dailyLimitReached
    case nothingToUndo
    case notABook
    case speedOutOfRange
    case tooManyBookmarks(limit: Int)

    package var code: ErrorCode {
        switch self {
        case .emptyQueue: .queueEmpty
        case .nothingToPlay, .noSuchTrack, .noSuchEntry, .nothingToUndo: .notFound
        case .queueFull, .tooManyBookmarks: .limitExceeded
        case .notATime, .speedOutOfRange: .invalidData
        case .notAllowed: .permissionDenied
        case .outsideOpeningHours, .dailyLimitReached: .playbackRestricted
        case .cannotPlay: .failed
        case .liveStream, .endlessStream, .unknownLength, .fixedVolume, .unsupportedBySource, .notABook: .unsupported
        }
    }

    package var message: Message {
        switch self {
        case .emptyQueue: translatable("the queue is empty. Choose something to play")
        case .nothingToPlay: translatable("there is nothing there to play")
        case .noSuchTrack: translatable("there is no such track to start at")
        case .noSuchEntry(let length): translatable("there is no such entry in a queue of \(length)")
        case .queueFull(let limit): translatable("that is over the limit: the queue holds at most \(limit) tracks")
        case .liveStream: translatable("a live stream has no place to seek to")
        case .endlessStream: translatable("a live stream has no end to wait for")
        case .unknownLength: translatable("the length of this track is not known; seek to a time instead")
        case .notATime: translatable("that is not a time")
        case .fixedVolume: translatable("the volume is fixed")
        case .cannotPlay(let path, let reason): translatable("cannot play \(path): \(reason.message)")
        case .unsupportedBySource(let source): translatable("that cannot be done while \(source.title) plays")
        case .tooManyBookmarks(let limit): translatable("that is over the limit of \(limit) bookmarks in a book")
        case .notABook: translatable("only an audiobook has a speed, and none is playing")
        case .speedOutOfRange: translatable("the speed goes from 0.5 to 3")
        case .nothingToUndo: translatable("there is nothing to undo")
        case .notAllowed: translatable("that is not allowed in visitor mode")
        case .outsideOpeningHours: translatable("the device is silent outside its opening hours")
        case .dailyLimitReached: translatable("that is all the listening for today")
        }
    }

    package var terminalAdvice: String? {
        switch self {
        case .fixedVolume: "Use the amplifier's own, or change volume.control"
        case .outsideOpeningHours: "See clock.open_hours"
        case .dailyLimitReached: "See clock.daily_limit"
        case .cannotPlay(_, let reason): reason.terminalAdvice
        default: nil
        }
    }

    package var screenMessage: Message {
        guard case .cannotPlay(let path, let reason) = self else { return message }
        return translatable("cannot play \(path): \(reason.screenMessage)")
    }

    package var screenAdvice: Message? { self == .fixedVolume ? translatable("Use the amplifier's own") : nil }
}

extension ErrorCode {
    package static let queueEmpty = ErrorCode("queue_empty")
    /// A `PlaybackRestriction` blocks playback.
    package static let playbackRestricted = ErrorCode("playback_restricted")
}
