import TactusCore
import TactusMedia
import TactusServices

/// The content of a page that has nothing to list: the reason, and the next step.
package struct EmptyState: Equatable {
    /// The button of an empty page.
    package enum NextStep: String, CaseIterable {
        case addMusic, addStation, addPodcast
        /// Shows the albums.
        case browse

        package var title: Message {
            switch self {
            case .addMusic: translatable("Add music")
            case .addStation: translatable("Add a station")
            case .addPodcast: translatable("Add a podcast")
            case .browse: translatable("Browse albums")
            }
        }
    }

    package static let lyrics = EmptyState(
        title: translatable("No lyrics"),
        text: translatable("They come from the track’s tags, or from an .lrc file of the same name."))
    package static let bookmarks = EmptyState(
        title: translatable("No bookmarks"), text: translatable("Add one here while the book is playing."))

    package let title: Message
    package var text: Message?
    /// Nil if `text` gives the step, or if the caller may take none.
    package var nextStep: NextStep?

    @MainActor
    package static func makeQueueState(in session: ServiceSession) -> EmptyState {
        EmptyState(
            title: translatable("The queue is empty"),
            text: translatable("Add albums and tracks from their menus in the library."), nextStep: session.browseStep)
    }
}

extension EmptyState {
    /// Creates the state of the empty list `query`, or of the home page if `query` is nil.
    @MainActor
    package init(for query: BrowseQuery?, in session: ServiceSession) {
        let status = session.library.status
        let isLocal = (query?.provider ?? .local) == .local
        if let text = query?.searchText {
            self.init(
                title: text.isEmpty ? translatable("Music, playlists and stations") : translatable("Nothing found"),
                text: text.isEmpty ? nil : translatable("Try fewer letters."))
        } else if query?.isInStationDirectory == true {
            self.init(title: translatable("Nothing found"))
        } else if query == .stations {
            self.init(
                title: translatable("No stations yet"),
                text: translatable("Add one here, or put its M3U or PLS file among your music."),
                nextStep: session.findAddStep(for: .stations))
        } else if query == .podcasts {
            self.init(
                title: translatable("No podcasts yet"), text: translatable("Subscribe to get each new episode."),
                nextStep: session.findAddStep(for: .podcasts))
        } else if query == .playlists {
            self.init(
                title: translatable("No playlists yet"),
                text: translatable("Save the queue as a playlist, or put M3U or PLS files among your music."),
                nextStep: session.browseStep)
        } else if isLocal, status.isScanning {
            self.init(title: translatable("Looking for music…"))
        } else if isLocal, status.tracks == 0 {
            self.init(
                title: translatable("No music yet"), text: translatable("Plug in a USB drive with music on it."),
                nextStep: session.allows(.changeSettings) ? .addMusic : nil)
        } else {
            let text =
                query == .favourites
                ? translatable("Choose Favourite in the menu of an album, a track or a station.") : nil
            let browseStep = query?.layout == .grid ? nil : session.browseStep
            self.init(title: translatable("Nothing here"), text: text, nextStep: browseStep)
        }
    }
}

extension ServiceSession {
    /// The step that leads to the albums, or to adding music if there are none.
    fileprivate var browseStep: EmptyState.NextStep? {
        guard library.status.albums > 0 else { return allows(.changeSettings) ? .addMusic : nil }
        return library.isVisible(.albums) ? .browse : nil
    }
}
