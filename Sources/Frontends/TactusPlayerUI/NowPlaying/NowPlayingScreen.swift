import TactusConfig
import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The now-playing screen: the cover, the track's names, the scrubber, and controls that hide when idle.
package final class NowPlayingScreen: View {
    /// Whether the display is off, which stops the meters.
    package var isBlank = false { didSet { if isBlank != oldValue { show(player.status) } } }
    /// Emits the first time that the user touches the scrubber, after which the hint is no longer needed.
    package let hintDismissals = Signal<Void>()

    private let context: ScreenContext
    private let player: any PlayerControlling
    private let artwork: ArtworkView
    private let details = TrackDetails()
    private let seekController: SeekController
    private let controls: PlaybackControls
    private let favouriteController: FavouriteButtonController
    private let badges = StatusBadges().hidden()
    private let sourceBadge = SourceBadge().id("source").hidden()
    /// The meters, which replace the cover during playback if `ui.meters` is set.
    private var meters: MetersView?
    /// The lyrics, which a large screen shows beside the cover from a tap on their button until the next.
    private var lyrics: LyricsView?
    private var hasSidePanel = false
    /// The next step while there is nothing to play. It is on the generated cover.
    private let emptyButton = TextButton().id("empty.command").hidden()
    private var visibleControls: VisibleControls { didSet { if visibleControls != oldValue { setNeedsLayout() } } }
    private var hasSeenHint = false
    private let linkTask = TaskSlot()
    private var subscriptions: [Subscription] = []

    package init(context: ScreenContext) {
        self.context = context
        player = context.player
        artwork = ArtworkView(covers: context.covers, renderQueue: context.hud.window.renderQueue).id("artwork")
        seekController = SeekController(context: context)
        controls = PlaybackControls(context: context).id("controls")
        favouriteController = FavouriteButtonController(button: controls.favourite, context: context)
        visibleControls = VisibleControls(context: context)
        super.init()
        accessibilityRole(.page).accessibilityLabel(tr("Now playing"))

        let backgroundTap = TapGestureRecognizer { [weak self] _ in self?.backgroundWasTapped() }
        gesture(backgroundTap).scene {
            artwork.backdrop
            artwork.shadowMask
            artwork
            sourceBadge
            emptyButton
            details
            seekController.scrubber
            seekController.hint
            seekController.undoChip
            badges
            controls.autoHides(
                after: .seconds(3), toggledBy: backgroundTap, heldBy: seekController.scrubber, seekController.undoChip)
            seekController.bubble
        }
        accessibilityRole(.page).accessibilityLabel(tr("Now playing"))
        connectDetails()
        connectControls()
        // Swiping is disabled in an audiobook, where an accidental swipe would skip a chapter.
        let canSwipe = { context.player.status.supports(.skip) && !context.player.status.isBook }
        artwork.addSwipeGesture(when: canSwipe) { edge in
            context.undo.skip(edge == .left ? .next : .previous, isAlwaysUndoable: true)
        }
        seekController.interactions.observe(self) { $0.scrubberWasUsed() }
        context.changes.observe(self) { $0.applyOptions() }
        applyOptions()
    }

    /// Returns the rule for `Window.targetRule`: the largest touch target with which the permitted controls fit.
    package static func makeTargetRule(context: ScreenContext) -> (Panel) -> Double {
        { [controls = VisibleControls(context: context)] in NowPlayingLayout.target(for: controls, on: $0) }
    }

    /// Closes the sheet of controls that do not fit on a small panel.
    package func closeSheet() { controls.closeSheet() }

    /// Animates the cover from `frame`, which is in window coordinates, to its own frame.
    package func animateCover(from frame: Rect) { artwork.grow(from: frame) }

    package override func windowDidChange() {
        subscriptions = []
        linkTask.cancel()
        seekController.resetStatus()
        guard window != nil else { return }
        subscriptions = [
            player.statusChanges.observe { [weak self] in self?.show($0) },
            player.events.observe { [seekController] in if $0 == .seeked { seekController.playerDidSeek() } },
            context.undo.changes.observe { [controls, undo = context.undo] in
                controls.showsUndo = undo.offer != nil
            },
            favouriteController.observeFavourites(),
        ]
        controls.showsUndo = context.undo.offer != nil
        show(player.status)
    }

    package override func updateProperties() { show(player.status) }

    package override func layoutSubviews() {
        let layout = NowPlayingLayout(
            size: bounds.size, metrics: metrics, isBook: controls.isBook, visibleControls: visibleControls)
        artwork.backdrop.frame = bounds
        artwork.shadowMask.frame = bounds
        details.frame = layout.details
        details.alignment = layout.detailsAlignment
        if details.isEmptyState { details.frame.height = layout.scrubber.maxY - layout.details.y }
        hasSidePanel = layout.sidePanel != nil
        lyrics?.frame = layout.sidePanel ?? .zero
        emptyButton.place(in: layout.artwork, horizontally: .center, vertically: .center)
        emptyButton.isHidden = emptyButton.title.isEmpty || controls.sheetFrame != nil
        controls.arrange(layout, visibleControls: visibleControls)
        badges.frame = layout.controls
        details.isHidden = controls.sheetFrame != nil
        artwork.arrange(in: layout.artwork, isCovered: details.isHidden)
        sourceBadge.layOut(on: layout.artwork)
        sourceBadge.alpha = details.isHidden ? 0 : 1
        meters?.frame = layout.artwork
        meters?.alpha = sourceBadge.alpha
        seekController.arrange(in: layout.scrubber)
        seekController.isCovered = controls.sheetFrame?.intersection(layout.scrubber).isEmpty == false
        seekController.undoChip.layOut(on: layout.chipArea, above: layout.chipMaxY)
        seekController.undoChip.isCovered = controls.sheetFrame != nil
    }

    private func connectDetails() {
        let nameTap = TapGestureRecognizer { [weak self] in self?.open(self?.line(under: $0)) }
        nameTap.accepts = { [weak self] in self?.line(under: $0) != nil }
        details.gesture(nameTap)
        details.canOpen = { [weak self] in self?.canOpen($0) ?? false }
        details.onOpen = { [weak self] in self?.open($0) }
    }

    private func connectControls() {
        controls.timeoutHost?.onHidden = { [weak controls, badges] in
            controls?.closeSheet()
            badges.isHidden = false
        }
        controls.timeoutHost?.onShown = { [badges] in badges.isHidden = true }
        controls.layoutInvalidations.observe(self) { $0.setNeedsLayout() }
        controls.library.action = { [weak self] in self?.navigate(to: .library) }
        controls.queue.action = { [weak self] in self?.navigate(to: .queue) }
        controls.about.action = { [weak self] in self?.showTrackPage() }
        controls.lyrics.action = { [weak self] in self?.toggleLyrics() }
        controls.settings.action = { [weak self] in self?.navigate(to: .settings) }
    }

    // MARK: State

    private func applyOptions() {
        visibleControls = VisibleControls(context: context)
        controls.library.iconView.icon = context.allows(.browse) ? .library : .search
        show(player.status)
    }

    private func show(_ status: Status) {
        guard window != nil else { return }
        let settings = context.settings
        if controls.isBook != status.isBook || details.isEmptyState != (status.track == nil) { setNeedsLayout() }
        artwork.show(CoverSubject(status.nowPlaying))
        showMeters(status.hasMeasurableSound && !isBlank ? settings.uiMeters : nil)
        sourceBadge.source = status.source
        details.show(status, options: context.options)
        seekController.isHintEnabled = settings.uiHint && !hasSeenHint
        seekController.seeksOnlyByDrag = visibleControls.isVisitorMode
        seekController.show(status)
        badges.show(status)
        controls.show(status)
        favouriteController.show(player.queuedTrack)
        controls.showsFavourite = favouriteController.track != nil
        showNextStep(status.track == nil ? EmptyState.makeQueueState(in: context.session).nextStep : nil)
        if controls.lyrics.isOn, !status.mayHaveLyrics { toggleLyrics() }

        // Visitor mode disables auto-hide, because a visitor would not know that a tap shows the controls.
        let autoHide = visibleControls.isVisitorMode ? nil : settings.uiAutoHide
        if let autoHide { controls.timeoutHost?.timeout = autoHide }
        controls.timeoutHost?.keepsShown = autoHide == nil || status.state != .playing
    }

    private func showNextStep(_ step: EmptyState.NextStep?) {
        emptyButton.action = { [context] in step.map { context.take($0) } }
        guard case let title = step?.title.localized ?? "", title != emptyButton.title else { return }
        emptyButton.title = title
        setNeedsLayout()
    }

    /// Shows or hides the lyrics beside the cover, or opens their page if the screen has no room for them.
    private func toggleLyrics() {
        guard hasSidePanel || lyrics != nil else { return navigate(to: .page { LyricsPage(in: $0) }) }
        lyrics?.removeFromSuperview()
        lyrics = lyrics == nil ? LyricsView(context: context, fontSize: 20) : nil
        if let lyrics { addSubview(lyrics, at: subviews.firstIndex { $0 === details }) }
        controls.lyrics.isOn = lyrics != nil
        setNeedsLayout()
    }

    private func showMeters(_ style: MeterStyle?) {
        guard style != meters?.kind else { return }
        meters?.removeFromSuperview()
        meters = style.map { MetersView($0, player: player, isOnCover: true) }
        artwork.pictures.isHidden = meters != nil
        if let meters { addSubview(meters, at: subviews.firstIndex { $0 === sourceBadge }) }
    }

    // MARK: Touch

    private func backgroundWasTapped() {
        controls.closeSheet()
        let status = player.status
        let awaitsTouch = context.settings.playerStartWith != nil && context.settings.playerStartMode == .wait
        if awaitsTouch, status.state == .paused, status.queueIndex == 0, status.position == 0 { player.send(.play) }
    }

    private func scrubberWasUsed() {
        controls.closeSheet()
        // In visitor mode the hint stays enabled for the next visitor.
        guard context.settings.uiHint, !hasSeenHint, !visibleControls.isVisitorMode else { return }
        hasSeenHint = true
        seekController.isHintEnabled = false
        hintDismissals.emit()
    }

    /// Returns the link under `touch`, or `nil` while the controls are hidden, when a tap only shows them.
    private func line(under touch: Touch) -> TrackDetails.Line? {
        guard controls.timeoutHost?.isShown == true, !touch.view.isControl else { return nil }
        return details.line(at: touch.location(in: details))
    }

    // MARK: Navigation

    private func canOpen(_ line: TrackDetails.Line) -> Bool {
        switch line {
        case .unknownTime: context.settings.showsSettingsButton
        case .truncatedTitle: true
        case .artist, .album:
            player.status.track?.isLocalFile == true && player.status.source == .queue
                && context.library.isVisible(.albums)
        }
    }

    private func open(_ line: TrackDetails.Line?) {
        if line == .unknownTime { return navigate(to: .dateTimeSettings) }
        guard let line, let track = player.status.track else { return }
        if line == .truncatedTitle {
            let popover = TextPopover(title: tr("Now playing"))
            popover.paragraphs = [track.fullTitle, track.artist, track.album].compactMap { $0 }
            return popover.show(in: window)
        }
        // Audiobooks are not listed under albums or artists.
        guard track.book == nil else { return showTrackPage() }
        prepareToNavigate()
        linkTask.start { [context, library = context.library] in
            await context.hud.reportErrors {
                let item = try await line == .artist ? library.findArtist(of: track) : library.findAlbum(of: track)
                guard let item else {
                    return context.hud.show(tr("Not in the library"), icon: .warning)
                }
                context.routes.emit(.item(item))
            }
        }
    }

    private func showTrackPage() {
        guard let track = player.queuedTrack else { return }
        let isBook = player.status.isBook && track.kind.hasEnd
        navigate(to: .page { isBook ? BookPage(playing: track, in: $0) : TrackPage(track, in: $0) })
    }

    private func navigate(to route: Route) {
        prepareToNavigate()
        context.routes.emit(route)
    }

    private func prepareToNavigate() {
        controls.closeSheet()
        window?.guardAgainstDoubleTap()
    }
}
