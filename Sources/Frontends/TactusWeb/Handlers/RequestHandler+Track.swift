import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia

/// The body of `GET track`: the tags and the signal path of the current track.
struct TrackDetailsReply: Reply {
    struct Fact: Reply {
        let label: String
        let value: String
        /// The item that opens the library's page for the value.
        @Nullable var item: LibraryItemReply? = nil
    }

    struct Steps: Reply {
        let title: String
        let steps: [String]
    }

    let facts: [Fact]
    let signalPath: Steps
}

/// The body of `GET lyrics`.
struct LyricLinesReply: Reply {
    struct Line: Reply {
        @Nullable var start: Double? = nil
        let text: String
    }

    let lines: [Line]
    let truncated: Bool
    /// What to show if there are no lines.
    let empty: EmptyStateReply
}

extension RequestHandler {
    /// Handles `GET track`.
    func describeTrack() async throws -> TrackDetailsReply {
        let status = session.queue.status
        var facts: [(fact: TrackFact, item: LibraryItem?)] = []
        if let track = status.track {
            for fact in TrackFact.makeAll(for: track) {
                facts.append((fact, try await fact.findItem(for: track, in: session.library)))
            }
        }
        return localize {
            let signalPath = SignalPath(status)
            let described = facts.map { fact, item in
                TrackDetailsReply.Fact(
                    label: fact.label.localized, value: fact.value,
                    item: item.map { LibraryItemReply($0, in: .albums, session: session) })
            }
            return TrackDetailsReply(
                facts: described, signalPath: TrackDetailsReply.Steps(title: signalPath.title, steps: signalPath.steps))
        }
    }

    /// Handles `GET lyrics`.
    func listLyrics() async throws -> LyricLinesReply {
        var extras = TrackExtras()
        if let track = session.queue.queuedTrack { extras = try await session.library.extras(of: track) }
        var emptyState = EmptyState.lyrics
        emptyState.text = extras.error ?? emptyState.text
        return LyricLinesReply(
            lines: extras.lyrics.lines.map { LyricLinesReply.Line(start: $0.start, text: $0.text) },
            truncated: extras.lyrics.isTruncated, empty: localize { EmptyStateReply(emptyState) })
    }
}
