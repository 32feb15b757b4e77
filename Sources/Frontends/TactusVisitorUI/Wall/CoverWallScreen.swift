import TactusAutomation
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The visitor screen for users who cannot read: a grid of covers with no text. One tap plays an item.
///
/// A goodnight picture replaces the covers while the daily limit is reached.
package final class CoverWallScreen: Stack {
    /// The colour that tints the backgrounds, except in the high-contrast theme.
    private static let tintColor = Color(hex: 0x6A4DFF)

    private let context: ScreenContext
    private let schedule: PlaybackSchedule
    private let pager: BrowsePager
    private let progressTracker: StoryProgressTracker
    private let grid: PictureGrid
    private let bar: TransportBar
    private let placeholder = PlaceholderView()
    private let goodnight = GoodnightView().id("goodnight")
    private let playTask = TaskSlot()
    private var playingTrack: Track?
    /// The item of `playingTrack` and the progress that its tile shows, if it has had a tile.
    private var currentStory: (item: LibraryItem, progress: Double?)?
    private var subscriptions: [Subscription] = []

    package init(
        _ query: BrowseQuery, context: ScreenContext, branding: Branding, schedule: PlaybackSchedule,
        settingsButton: View?
    ) {
        self.context = context
        self.schedule = schedule
        pager = BrowsePager(query, library: context.library)
        progressTracker = StoryProgressTracker(context: context)
        grid = PictureGrid(thumbnails: context.thumbnails)
        bar = TransportBar(.wall, context: context, trailing: settingsButton)
        super.init(.vertical, alignment: .fill)
        id("wall").background(Theme.background).scene {
            View().flexible().scene { [grid, placeholder, goodnight] }
            bar.background(Theme.raisedBackground)
        }
        overrideTheme { theme in
            guard theme.colors != .highContrast else { return }
            theme.colors.background = theme.colors.background.mixed(with: Self.tintColor, by: 0.16)
            theme.colors.raisedBackground = theme.colors.raisedBackground.mixed(with: Self.tintColor, by: 0.26)
            branding.applyAccent(to: &theme)
        }
        pager.changes.observe(self) { $0.reload() }
        progressTracker.changes.observe(self) { $0.grid.list.reload() }
        context.changes.observe(self) { $0.setNeedsUpdate() }
        schedule.changes.observe(self) { $0.setNeedsUpdate() }
        grid.update = { [weak self] in self?.update($0, at: $1) }
    }

    /// Scrolls back to the first cover.
    package func reset() { grid.list.scroll(toItem: 0) }

    package override func updateProperties() {
        goodnight.title.text = tr("Good night")
        goodnight.message.text = TactusError(PlayerError.dailyLimitReached).screenText
        goodnight.isHidden = !schedule.isDailyLimitReached
        grid.isHidden = schedule.isDailyLimitReached
        bar.isPlaybackBlocked = schedule.isDailyLimitReached
        if schedule.isDailyLimitReached {
            placeholder.content = nil
        } else if let error = pager.error, grid.count == 0 {
            placeholder.show(error) { [pager] in pager.retry() }
        } else {
            let content = PlaceholderView.Content(
                icon: .note, title: tr("Nothing here"), text: context.options.warning ?? "")
            placeholder.content = pager.summary?.count == 0 ? content : nil
        }
    }

    package override func windowDidChange() {
        pager.isActive = window != nil
        progressTracker.reset()
        subscriptions = []
        guard window != nil else { return }
        subscriptions = [
            context.player.statusChanges.observe { [unowned self] in show($0) },
            context.library.observe(\.revision) { [unowned self] in progressTracker.reset() },
        ]
        show(context.player.status)
    }

    private func show(_ status: Status) {
        let track = status.state == .stopped ? nil : status.track
        let progress = currentStory.flatMap { progressTracker.getProgress(of: $0.item, isCurrent: true) }
        guard track != playingTrack || progress != currentStory?.progress else { return }
        playingTrack = track
        currentStory = nil
        grid.list.reload()
    }

    private func reload() {
        grid.count = pager.summary?.count ?? 0
        grid.list.reload()
        setNeedsUpdate()
    }

    private func update(_ tile: PictureTile, at index: Int) {
        let item = pager.item(at: index)
        tile.title = item?.title ?? ""
        tile.cover.subject = item?.coverSubject
        tile.cover.alpha = item?.isOffline == true ? 0.35 : 1
        tile.isCurrent = item?.includes(playingTrack) == true
        tile.progress = item.flatMap { progressTracker.getProgress(of: $0, isCurrent: tile.isCurrent) }
        tile.action = { [weak self] in item.map { self?.play($0) } }
        if let item, tile.isCurrent { currentStory = (item, tile.progress) }
    }

    private func play(_ item: LibraryItem) {
        playTask.cancel()
        guard !item.includes(playingTrack) else { return context.send(.play) }
        playTask.start { [self] in await context.hud.reportErrors { try await self.loadAndPlay(item) } }
    }

    private func loadAndPlay(_ item: LibraryItem) async throws {
        var tracks = TrackList()
        switch item.target {
        case .plays(let track):
            tracks = [track]
            guard track.book != nil else { break }
            // If `pager.query` lists the chapters of one book, all are queued, and playback starts at `track`.
            let chapters = try await context.library.tracks(in: pager.query, recursive: false).filter {
                $0.book == track.book
            }
            try Task.checkCancellation()
            if chapters.count > 1, let index = chapters.firstIndex(where: track.isSame) {
                return context.send(.open(chapters, .inOrder(from: index)))
            }
        case .opens(let query):
            tracks = try await context.library.tracks(in: query)
            try Task.checkCancellation()
        }
        guard !tracks.isEmpty, !item.isOffline else { return context.hud.show(tr("Nothing to play"), icon: .warning) }
        try await context.player.playOrResume(tracks)
    }
}

extension LibraryItem {
    /// Returns whether `track` is this item or belongs to it. It compares paths and album titles, without a query.
    fileprivate func includes(_ track: Track?) -> Bool {
        guard let track else { return false }
        return switch target {
        case .plays(let ownTrack): ownTrack.isSame(as: track)
        case .opens(.directory(let directory)): track.path.relative(to: directory) != nil
        case .opens(.node(let id)): track.provider == id.provider && track.album == title
        case .opens:
            cover?.file?.parent.withoutDisc == track.path.parent.withoutDisc && track.album.map { $0 == title } ?? true
        }
    }
}
