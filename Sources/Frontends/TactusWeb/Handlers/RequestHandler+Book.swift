import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI

/// The body of `GET book`.
struct BookReply: Reply {
    struct Position: Reply {
        let part: Int
        let seconds: Double

        init(_ position: BookPosition) {
            part = position.part
            seconds = position.seconds
        }
    }

    /// A chapter or a bookmark.
    struct Entry: Reply {
        let title: String
        @Nullable var caption: String? = nil
        @Nullable var duration: Double? = nil
        let position: Position
    }

    let title: String
    @Nullable var author: String? = nil
    @Nullable var cover: String? = nil
    let summary: String
    /// The fraction that has been heard, or null unless the book is in progress.
    @Nullable var progress: Double? = nil
    /// The index of the current chapter.
    @Nullable var chapter: Int? = nil
    let chapters: [Entry]
    let bookmarks: [Entry]
    let actions: [ActionTitleReply]
}

extension RequestHandler {
    /// Handles `GET book`.
    func describeBook() async throws -> BookReply {
        let outline = try await loadOutline()
        let parts = outline.parts
        let first = parts[0]
        let progress = session.queue.bookmarks.progress(in: parts)
        let playing = outline.findPosition(in: session.queue.status)
        return localize {
            let chapters = outline.chapters.map {
                BookReply.Entry(title: $0.title, duration: $0.duration, position: BookReply.Position($0.position))
            }
            let bookmarks = progress.bookmarks.map { position in
                BookReply.Entry(
                    title: parts.seconds(to: position).clockTime,
                    caption: outline.findChapterIndex(at: position).map { chapters[$0].title },
                    position: BookReply.Position(position))
            }
            return BookReply(
                title: outline.isAudiobook ? first.album ?? first.displayTitle : first.displayTitle,
                author: first.artist, cover: first.coverArt?.id, summary: progress.summary,
                progress: progress.position == nil ? nil : progress.elapsed / max(1, progress.length),
                chapter: (progress.position ?? playing).flatMap { outline.findChapterIndex(at: $0) },
                chapters: chapters, bookmarks: session.allows(.seek) ? bookmarks : [],
                actions: listBookActions(outline, progress: progress, isCurrent: playing != nil))
        }
    }

    /// Handles `POST book`.
    func controlBook() async throws -> PlaybackReply {
        let outline = try await loadOutline()
        let playing = outline.findPosition(in: session.queue.status)
        let action = try request.parseText("action")
        switch action {
        case "play" where playing == nil: return try await play(.playTracks(outline.parts, .inOrder(from: nil)))
        case "play": try await session.queue.perform(.play)
        case "restart": return try await play(outline, from: BookPosition(part: 0))
        case "seek": return try await play(outline, from: parsePosition(in: outline))
        case "finish": try await session.queue.perform(.markBookFinished(outline.parts))
        case "add_bookmark", "remove_bookmark":
            let position = try (request.has("part") ? nil : playing) ?? parsePosition(in: outline)
            try await session.queue.perform(
                .setBookmark(action == "add_bookmark", in: outline.parts[position.part], at: position.seconds))
        default: throw request.makeUnknownValueError("action")
        }
        return PlaybackReply()
    }

    /// Returns the outline of the book in `list`, or else of the current track's. It has at least one part.
    private func loadOutline() async throws -> BookOutline {
        let library = session.library
        if hasQuery {
            return try await BookOutline.load(parts: session.queue.loadTracks(of: .opens(parseQuery())), from: library)
        }
        let queued = BookOutline(queuedIn: session.queue)
        guard let track = queued.parts.first else { throw PlayerError.emptyQueue }
        guard queued.isAudiobook else { return queued }
        // The queue may hold only some of the book.
        let parts = try await library.tracks(in: .containing(track)).filter { $0.book == track.book }
        return parts.count > queued.parts.count ? BookOutline(parts: parts) : queued
    }

    private func listBookActions(_ outline: BookOutline, progress: BookProgress, isCurrent: Bool) -> [ActionTitleReply]
    {
        let isStarted = progress.position != nil
        let isEditable = outline.isAudiobook && session.allows(.editPlaylists)
        let candidates: [(id: String, title: Message, isOffered: Bool)] = [
            ("play", isStarted ? translatable("Continue listening") : translatable("Play"), true),
            ("restart", translatable("Start again"), isStarted || progress.isFinished),
            ("finish", translatable("Mark as finished"), isEditable && !progress.isFinished),
            ("add_bookmark", translatable("Add a bookmark here"), isEditable && isCurrent),
            ("remove_bookmark", translatable("Remove the bookmark"), isEditable),
        ]
        return candidates.filter(\.isOffered).map { ActionTitleReply(id: $0.id, title: $0.title) }
    }

    private func parsePosition(in outline: BookOutline) throws -> BookPosition {
        let part = try request.parseCount("part")
        guard part < outline.parts.count else { throw APIError(404, "the book has no part \(part)") }
        return BookPosition(part: part, seconds: max(0, try request.parseNumber("seconds")))
    }

    /// Plays from `position`: seeks in the queue if it contains that part, and otherwise replaces the queue.
    private func play(_ outline: BookOutline, from position: BookPosition) async throws -> PlaybackReply {
        guard position.seconds == 0 || session.allows(.seek) || session.allows(.skip) else {
            throw PlayerError.notAllowed
        }
        guard let command = outline.makeSeekCommand(to: position, in: session.queue) else {
            return try await play(.playTracks(outline.parts, .at(position)))
        }
        let previous = outline.findPosition(in: session.queue.status)
        try await session.queue.perform(command)
        try await session.queue.perform(.play)
        return PlaybackReply(previous: previous.map { BookReply.Position($0) })
    }
}
