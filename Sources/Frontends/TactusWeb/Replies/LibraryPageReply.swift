import TactusControl
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusServices

/// The body of `GET library`: one page of a list. `count` is the length of the whole list.
struct LibraryPageReply: Reply {
    /// An entry of the alphabetical index.
    struct Section: Reply {
        let letter: String
        let start: Int
    }

    /// A disc or a work of an album, which precedes the item at `start`.
    struct Heading: Reply {
        let start: Int
        let item: LibraryItemReply
    }

    /// Another order of the same items, which `list` has.
    struct Sort: Reply {
        let id: String
        let title: String
        @Nullable var list: String? = nil
        let selected: Bool
    }

    let count: Int
    let items: [LibraryItemReply]
    /// The default layout of the list. The `layout` of the item that opened the list overrides it.
    let layout: String
    /// Whether the list changes with `revisions.listening`, and not only with `revisions.library`.
    let followsListening: Bool
    /// The button that adds a station or a podcast to the list, if the client may.
    @Nullable var addStep: ActionTitleReply?
    /// The actions that the client may use on the whole list.
    let actions: [String]
    let sections: [Section]
    let headings: [Heading]
    let sorts: [Sort]
    /// The year, track count and duration of an album or a playlist. Only the first page has it.
    @Nullable var summary: String?
    /// What to show in place of an empty list.
    @Nullable var empty: EmptyStateReply?

    @MainActor
    init(query: BrowseQuery, summary: BrowseSummary, items: [LibraryItem], tracks: TrackList?, session: ServiceSession)
    {
        count = summary.count
        self.items = items.map { LibraryItemReply($0, in: query, session: session) }
        layout = query.layout.name
        followsListening = query == .favourites || query == .history || query == .unheard
        addStep = session.findAddStep(for: query).map { ActionTitleReply($0) }
        let container = LibraryItem(.opens(query), title: "")
        let isClearable = query == .history && session.allows(.editPlaylists)
        actions = session.library.allowedActions(for: container).names + (isClearable ? ["clear"] : [])
        sections = summary.sections.map { Section(letter: String($0.letter), start: $0.start) }
        headings = summary.headings.map {
            Heading(start: $0.start, item: LibraryItemReply($0.item, in: query, session: session))
        }
        sorts = SortChoice.makeAll(for: query).map {
            Sort(id: $0.id, title: $0.title.localized, list: $0.query.id?.description, selected: $0.query == query)
        }
        let year = container.category == .album ? tracks?.first?.date?.year : nil
        self.summary = [year.map { String($0) }, tracks?.summary].joinedWithDots
        empty = summary.count == 0 ? EmptyStateReply(EmptyState(for: query, in: session)) : nil
    }
}

/// The message and the next step of a page that has nothing to list.
struct EmptyStateReply: Reply {
    let title: String
    @Nullable var text: String?
    @Nullable var step: ActionTitleReply?

    init(_ state: EmptyState) {
        title = state.title.localized
        text = state.text?.localized
        step = state.nextStep.map { ActionTitleReply($0) }
    }
}

extension ActionTitleReply {
    fileprivate init(_ step: EmptyState.NextStep) { self.init(id: step.rawValue, title: step.title) }
}

/// The body of `GET providers`.
struct ProvidersReply: Reply {
    /// The values that the parameter `provider` of a search takes.
    let providers: [String]
    let stationDirectory: Bool

    @MainActor
    init(_ library: LibraryService) {
        providers = library.searchProviderIDs.map(\.rawValue)
        stationDirectory = library.hasStationDirectory
    }
}
