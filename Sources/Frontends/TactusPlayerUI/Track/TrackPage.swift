import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The details page of a track: its cover, a row of buttons, and its tags, which lead to their pages in the library.
final class TrackPage: CoverPage {
    private let track: Track
    private let buttonRow = Stack(.horizontal, spacing: 2, alignment: .fill, distribution: .start)
    private let rows: RowList
    /// The track's album, and the action that toggles whether it is a favourite.
    private var albumFavourite: (album: LibraryItem, action: ItemAction)?

    init(_ track: Track, in navigator: Navigator) {
        self.track = track
        rows = RowList(thumbnails: navigator.context.thumbnails, isSingleColumn: true)
        let content = Stack(.vertical, alignment: .fill)
        super.init(content: content, in: navigator)
        content.scene { [buttonRow, rows.flexible()] }
        buttonRow.bind { $0.padding = Insets(horizontal: $0.style.edge + 8, vertical: 0) }
    }

    override func didAppear() -> [Subscription] {
        showHeader(title: track.queueTitle, subtitle: track.queueSubtitle, cover: CoverSubject(track))
        factsLabel.text = [track.date?.year.map(String.init), track.duration?.clockTime].joinedWithDots ?? ""
        rows.entries = makeEntries()
        updateButtons()
        loadAlbumFavourite()
        return [context.library.observe(\.listeningRevision) { [weak self] in self?.loadAlbumFavourite() }]
    }

    private func loadAlbumFavourite() {
        guard track.isLocalFile else { return }
        load { [self] in
            guard let album = try await context.library.findAlbum(of: track) else { return }
            let action = try await ItemAction.loadAll(for: album, in: context.session).first { $0.kind == .favourite }
            albumFavourite = action.map { (album, $0) }
            updateButtons()
        }
    }

    private func updateButtons() {
        let handler = LibraryItemActions(navigator: navigator)
        let lyrics = Action("lyrics", tr("Lyrics"), icon: .lyrics) { [unowned navigator] in
            navigator.push(LyricsPage(in: navigator))
        }
        let playlist = Action("playlist", tr("Add to playlist"), icon: .playlist) { [track] in
            handler.presentPlaylists(adding: LibraryItem(track))
        }
        let favourite = albumFavourite.map { album, itemAction in
            let action = handler.makeAction(itemAction, for: album)
            return Action(
                "favourite_album", tr("Favourite album"), icon: action.icon, isOn: action.isOn, handler: action.handler)
        }
        let actions = [track.kind.hasEnd ? lyrics : nil, context.allows(.editPlaylists) ? playlist : nil, favourite]
        buttonRow.scene {
            actions.compactMap { $0 }.map { action in
                TextButton(
                    action.title, icon: action.icon, prominence: action.isOn ? .primary : .secondary,
                    action: action.handler
                )
                .id("track." + action.id).accessibility { if action.isOn { $0.isOn = true } }
            }
        }
    }

    private func makeEntries() -> [RowList.Entry] {
        guard track.provider != .radio else {
            let address = track.streamURL.redacted.description
            return [
                RowList.Entry("track.address", CellContent(address, subtitle: tr("Address"))) { [unowned self] in
                    TextPopover(title: tr("Address"), paragraphs: [address]).show(in: window)
                }
            ]
        }
        return TrackFact.makeAll(for: track).map { fact in
            let content = CellContent(
                fact.value, subtitle: fact.label.localized, trailing: fact.isLink ? .chevron : nil)
            return RowList.Entry(fact.id, content) { [unowned self] in open(fact) }
        }
    }

    /// Opens the library page of `fact`, or shows its value in full if it has none.
    private func open(_ fact: TrackFact) {
        load { [self] in
            if let item = try await fact.findItem(for: track, in: context.library) { return navigator.open(item) }
            TextPopover(title: fact.label.localized, paragraphs: [fact.value]).show(in: window)
        }
    }
}
