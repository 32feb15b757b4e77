import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The page of one audiobook: its cover, the listening progress, and its chapters or its bookmarks.
final class BookPage: CoverPage {
    /// The values that the rows and actions depend on. The page is rebuilt only when they change.
    private struct DisplayedState: Equatable {
        let chapterIndex: Int?
        let summary: String
        let bookmarks: [BookPosition]
        let speed: Double
        let isCurrentBook: Bool
    }

    private let itemActions: LibraryItemActions
    private let rows: RowList
    private let placeholder = PlaceholderView()
    /// The loader of the book's tracks, or `nil` once they have loaded.
    private var loadParts: (@MainActor () async throws -> TrackList)?
    private var outline = BookOutline()
    private var showsBookmarks = false
    private var displayedState: DisplayedState?

    /// Creates the page of `book`, an item of the library.
    convenience init(_ book: LibraryItem, in navigator: Navigator) {
        self.init(in: navigator)
        showHeader(title: book.title, subtitle: book.subtitle, cover: book.coverSubject)
        guard itemActions.checkAvailability(of: book) else { return }
        loadParts = { [itemActions] in try await itemActions.loadTracks(of: book) }
    }

    /// Creates the page of the book that `track`, the current track, belongs to.
    ///
    /// The page starts with the parts in the queue, and then loads the whole book from the library.
    convenience init(playing track: Track, in navigator: Navigator) {
        self.init(in: navigator)
        setOutline(BookOutline(queuedIn: context.player))
        let title = outline.parts.count > 1 ? track.album ?? track.displayTitle : track.displayTitle
        showHeader(title: title, subtitle: track.artist, cover: CoverSubject(track))
        loadParts = { [library = context.library, parts = outline.parts] in
            guard track.book != nil else { return parts }
            let allParts = try await library.tracks(in: .containing(track)).filter { $0.book == track.book }
            return allParts.isEmpty ? parts : allParts
        }
    }

    private init(in navigator: Navigator) {
        itemActions = LibraryItemActions(navigator: navigator)
        rows = RowList(thumbnails: navigator.context.thumbnails, isSingleColumn: true)
        let content = View()
        super.init(content: content, in: navigator)
        content.scene { [rows, placeholder] }
    }

    override func didAppear() -> [Subscription] {
        displayedState = nil
        loadBook()
        return [context.player.observeStatus { [weak self] _ in self?.update() }]
    }

    // MARK: Loading

    private func loadBook() {
        guard let loadParts else { return }
        load { [self] in
            do {
                let parts = try await loadParts()
                if parts != outline.parts { setOutline(BookOutline(parts: parts)) }
                if outline.chapters.count == 1 {
                    setOutline(try await BookOutline.load(parts: parts, from: context.library))
                }
                self.loadParts = nil
            } catch  where outline.parts.isEmpty && !(error is CancellationError) {
                placeholder.show(error) { [weak self] in self?.loadBook() }
            }
        }
    }

    private func setOutline(_ newOutline: BookOutline) {
        outline = newOutline
        reloadAndScroll()
    }

    // MARK: Display

    private func reloadAndScroll() {
        displayedState = nil
        update()
        rows.list.scroll(toItem: showsBookmarks ? 0 : (displayedState?.chapterIndex ?? 0) - 1)
    }

    private var playingPosition: BookPosition? { outline.findPosition(in: context.player.status) }

    private func update() {
        guard !outline.parts.isEmpty else { return }
        let progress = context.player.bookmarks.progress(in: outline.parts)
        let playing = playingPosition
        let state = DisplayedState(
            chapterIndex: (progress.position ?? playing).flatMap { outline.findChapterIndex(at: $0) },
            summary: progress.summary, bookmarks: progress.bookmarks, speed: progress.speed,
            isCurrentBook: playing != nil)
        guard state != displayedState else { return }
        displayedState = state
        factsLabel.text = progress.summary
        bar.nextAction = makePlayAction(progress)
        bar.actions = outline.isAudiobook ? makeActions(progress) : []
        rows.entries = showsBookmarks ? makeBookmarkRows(state.bookmarks) : makeChapterRows(current: state.chapterIndex)
        placeholder.content = nil
        if rows.entries.isEmpty { placeholder.show(.bookmarks, icon: .save, context: context) }
    }

    private func makePlayAction(_ progress: BookProgress) -> Action {
        Action("page.play", progress.position == nil ? tr("Play") : tr("Resume"), icon: .play) { [weak self] in
            guard let self else { return }
            guard playingPosition == nil else { return itemActions.resumePlayback() }
            itemActions.play(.playTracks(outline.parts, .inOrder(from: nil)))
        }
    }

    private func makeActions(_ progress: BookProgress) -> [Action] {
        let parts = outline.parts
        let bookmarks = Action("bookmarks", tr("Bookmarks"), icon: .save, isOn: showsBookmarks) { [weak self] in
            self?.showsBookmarks.toggle()
            self?.reloadAndScroll()
        }
        let speed = Action("speed", tr("Speed"), icon: .speed, isOn: progress.speed != 1) { [weak self] in
            self?.navigator.present(Sheet.makeSpeedPicker(selectedSpeed: progress.speed) { self?.send(.setSpeed($0)) })
        }
        let restart = Action("restart", tr("Start again"), icon: .undo) { [weak self] in
            self?.play(from: BookPosition(part: 0))
        }
        let finish = Action("finish", tr("Mark as finished"), icon: .check) { [weak self] in
            self?.send(.markBookFinished(parts), offering: UndoOffer(caption: translatable("Marked as finished")))
        }
        let enqueue = Action("add", tr("Add to queue"), icon: .addToQueue) { [context] in
            context.send(.add(parts, .end))
        }
        var menu: [Action] = []
        if progress.position != nil || progress.isFinished { menu.append(restart) }
        if context.allows(.editPlaylists), !progress.isFinished { menu.append(finish) }
        if context.player.allows(.add([], .end)) { menu.append(enqueue) }
        for index in menu.indices { menu[index].isMenuOnly = true }
        // A provider gives the show notes of an episode as its lyrics.
        let notes = Action("notes", tr("Show notes"), icon: .lyrics) { [unowned navigator] in
            navigator.push(LyricsPage(in: navigator))
        }
        if playingPosition != nil, parts.first?.kind == .episode { menu.insert(notes, at: 0) }
        guard context.allows(.seek) else { return menu }
        return (playingPosition == nil ? [bookmarks] : [bookmarks, speed]) + menu
    }

    private func makeChapterRows(current: Int?) -> [RowList.Entry] {
        let chapters = outline.chapters
        return chapters.enumerated().map { index, chapter in
            var content = CellContent(
                chapter.title, leading: index == current ? .icon(.playing) : .text("\(chapter.number)"),
                trailing: .text(chapter.duration.clockTime))
            content.isCurrent = index == current
            let neighbours: [Int] = [index - 1, index + 1].filter(chapters.indices.contains)
            content.distinguish(from: neighbours.map { chapters[$0].title })
            return RowList.Entry("item.\(index)", content) { [weak self] in self?.play(from: chapter.position) }
        }
    }

    private func makeBookmarkRows(_ bookmarks: [BookPosition]) -> [RowList.Entry] {
        let isEditable = context.allows(.editPlaylists)
        let entries = bookmarks.enumerated().map { index, position in
            let time = outline.parts.seconds(to: position).clockTime
            let chapterTitle = outline.findChapterIndex(at: position).map { outline.chapters[$0].title }
            let content = CellContent(time, subtitle: chapterTitle, leading: .icon(.save))
            var entry = RowList.Entry("bookmark.\(index)", content) { [weak self] in self?.play(from: position) }
            let remove = Action("confirm", tr("Remove"), isDestructive: true) { [weak self] in
                self?.setBookmark(false, at: position)
            }
            if isEditable {
                entry.onHold = { [unowned navigator] in
                    navigator.confirm(tr("Remove the bookmark?"), message: time, remove)
                }
            }
            return entry
        }
        guard isEditable, playingPosition != nil else { return entries }
        let add = RowList.Entry("bookmark.add", tr("Add a bookmark here"), icon: .plus) { [weak self] in
            if let position = self?.playingPosition { self?.setBookmark(true, at: position) }
        }
        return [add] + entries
    }

    // MARK: Commands

    private func setBookmark(_ isOn: Bool, at position: BookPosition) {
        send(.setBookmark(isOn, in: outline.parts[position.part], at: position.seconds))
    }

    /// Submits `command`, then calls `update()`, because a bookmark change emits no new `Status`.
    private func send(_ command: Command, offering offer: UndoOffer? = nil) {
        let result = context.undo.submit(command, offering: offer)
        context.reportError(of: result)
        tasks.start { [self] in
            try await result.waitUntilSettled()
            update()
        }
    }

    /// Plays from `position`: seeks in the queue if it contains that part, and otherwise replaces the queue.
    private func play(from position: BookPosition) {
        guard position.seconds == 0 || context.allows(.seek) || context.allows(.skip) else { return }
        guard let seek = outline.makeSeekCommand(to: position, in: context.player) else {
            return itemActions.play(.playTracks(outline.parts, .at(position)))
        }
        context.send(seek, offering: UndoOffer(.previousPosition))
        itemActions.resumePlayback()
    }
}
