import TactusCore
import TactusLocalization
import TactusMedia
import TactusPlayerAPI

/// The tracks ("parts") and chapters of an audiobook, or of a music track that has chapters.
package struct BookOutline: Equatable {
    /// A chapter: an embedded one if the book is a single file, and otherwise a file.
    package struct Entry: Equatable {
        /// The chapter's own title, which may be empty.
        fileprivate let name: String
        package let number: Int
        package let position: BookPosition
        package let duration: Double

        package var title: String { name.nonEmpty ?? tr("Chapter %s", String(number)) }
    }

    private static let maxPartCount = ResumePositionStore.maxSearchedTrackCount

    package let parts: TrackList
    package let chapters: [Entry]

    package init(parts: TrackList = [], embeddedChapters: [Chapter] = []) {
        self.parts = parts
        let marks: [(name: String, position: BookPosition)] =
            parts.count == 1 && !embeddedChapters.isEmpty
            ? embeddedChapters.map { ($0.title, BookPosition(part: 0, seconds: $0.start)) }
            : zip(0..., parts.prefix(Self.maxPartCount)).map { ($1.displayTitle, BookPosition(part: $0)) }
        let starts = marks.map { parts.seconds(to: $0.position) } + [parts.duration]
        chapters = marks.enumerated().map { index, mark in
            Entry(
                name: mark.name, number: index + 1, position: mark.position,
                duration: max(0, starts[index + 1] - starts[index]))
        }
    }

    /// Creates the outline of the current track's book from the parts that are in the queue.
    @MainActor
    package init(queuedIn player: any PlayerControlling) {
        let status = player.status
        let tracks = player.queue.tracks
        let range = status.playingIndex.map { status.track?.book == nil ? $0..<$0 + 1 : tracks.group(around: $0) }
        self.init(parts: TrackList(tracks[range ?? 0..<0].prefix(Self.maxPartCount)), embeddedChapters: status.chapters)
    }

    /// Returns the outline of `parts`, after reading the embedded chapters if there is only one part.
    @MainActor
    package static func load(parts: TrackList, from library: any LibraryBrowsing) async throws -> BookOutline {
        BookOutline(
            parts: parts, embeddedChapters: parts.count == 1 ? try await library.extras(of: parts[0]).chapters : [])
    }

    /// Whether the parts have a resume position, bookmarks and a speed. A music track with chapters has none.
    package var isAudiobook: Bool { parts.last?.book != nil }

    package func findChapterIndex(at position: BookPosition) -> Int? { chapters.lastIndex { $0.position <= position } }

    /// Returns the player's position in this book, or nil if the current track is not part of it.
    package func findPosition(in status: Status) -> BookPosition? {
        guard let track = status.track, track.book == parts.first?.book else { return nil }
        let index = parts.prefix(Self.maxPartCount).firstIndex { part in
            track.isSame(as: part) || part.key != nil && part.key == track.key && part.span == track.span
        }
        return index.map { BookPosition(part: $0, seconds: status.position) }
    }

    /// Returns the command that seeks to `position` within the queue. Returns nil if the queue lacks that part or the
    /// caller may not seek, in which case `PlayRequest.playTracks` replaces the queue.
    @MainActor
    package func makeSeekCommand(to position: BookPosition, in player: any PlayerControlling) -> Command? {
        guard let playing = findPosition(in: player.status), let playingIndex = player.status.playingIndex else {
            return nil
        }
        let tracks = player.queue.tracks
        let index = playingIndex - playing.part + position.part
        guard tracks.indices.contains(index), tracks[index].isSame(as: parts[position.part]) else { return nil }
        let command = Command.seekEntry(index: index, seconds: position.seconds)
        return player.allows(command) ? command : nil
    }
}
