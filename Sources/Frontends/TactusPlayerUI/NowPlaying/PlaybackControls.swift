import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The auto-hiding controls of the now-playing screen: transport, play modes, volume, sleep timer and navigation.
final class PlaybackControls: View {
    private typealias Item = ControlArrangement.Item

    let library = IconButton(.library, color: Theme.secondaryText).id("library")
    let queue = IconButton(.queue, color: Theme.secondaryText).id("queue").accessibilityLabel(tr("Queue"))
    let settings = IconButton(.settings, color: Theme.secondaryText).id("settings").accessibilityLabel(tr("Settings"))
    let favourite = CoverButton(.heart).id("favourite")
    let lyrics = ModeButton(.lyrics, title: translatable("Lyrics")).id("lyrics")
    /// The button that opens the track's details, or an audiobook's chapters.
    let about = CoverButton(.info).id("about")
    var showsFavourite = false { didSet { if showsFavourite != oldValue { layoutInvalidations.emit() } } }
    /// Whether the undo chip is visible, in the place of the other chips.
    var showsUndo = false { didSet { if showsUndo != oldValue { layoutInvalidations.emit() } } }
    /// Emits when the set of displayed controls changes. The screen then calls `arrange(_:visibleControls:)`.
    let layoutInvalidations = Signal<Void>()
    private(set) var isBook = false
    /// The items that are currently hidden, but keep their space in the layout.
    private var unavailableItems: Set<Item> = [] {
        didSet { if unavailableItems != oldValue { layoutInvalidations.emit() } }
    }
    private let player: any PlayerControlling
    private var hasTrack = false { didSet { if hasTrack != oldValue { layoutInvalidations.emit() } } }

    private let previous = IconButton(.previous).id("previous").accessibilityLabel(tr("Previous"))
    private let play = IconButton(.play).id("play").background(Theme.text.opacity(0.15), shape: .capsule)
    private let next = IconButton(.next).id("next").accessibilityLabel(tr("Next"))
    private let back = SkipButton(.skipBack).id("back30").accessibilityLabel(tr("Back 30 seconds"))
    private let forward = SkipButton(.skipForward).id("forward30").accessibilityLabel(tr("Forward 30 seconds"))
    private let shuffle = ModeButton(.shuffle, title: translatable("Shuffle")).id("shuffle")
    private let repeatMode = ModeButton(.repeatAll, title: RepeatMode.off.title).id("repeat")
    private let speed: SpeedButton
    private let upNext: UpNextView
    private let more = IconButton(.more, color: Theme.secondaryText).id("more").accessibilityLabel(tr("More"))
    /// The chip that switches from a receiver back to the queue.
    private let resume: Chip
    private var showsResume = false { didSet { if showsResume != oldValue { layoutInvalidations.emit() } } }
    /// The chip that opens the sleep timer's picker while the timer is running.
    private let sleepChip: Chip
    private var isSleepTimerRunning = false {
        didSet { if isSleepTimerRunning != oldValue { layoutInvalidations.emit() } }
    }
    private let volume: VolumeSlider
    private let sleep: SleepButton
    private let format: FormatLabel
    /// The frame of the cover, or `nil` if it is too small for controls or the sheet is open.
    private var cover: Rect?

    /// The overflow sheet's background. Its recogniser consumes taps between buttons, which would hide the controls.
    private let sheet = View().gesture(TapGestureRecognizer()).hidden()
    /// The index of the sheet's page, or `nil` if it is closed. Only very small panels have a second page.
    private var page: Int? { didSet { if page != oldValue { layoutInvalidations.emit() } } }
    private var pageCount = 0

    init(context: ScreenContext) {
        let player = context.player
        let undo = context.undo
        self.player = player
        volume = VolumeSlider(player: player, hud: context.hud)
        resume = Chip { player.send(.resumeQueue) }.id("resume")
        format = FormatLabel(player: player).id("format")
        sleep = SleepButton(context: context, hasPicker: true).id("sleep")
        sleepChip = Chip { [sleep] in sleep.showPicker() }.id("sleep.choose").accessibilityLabel(tr("Choose a time"))
        speed = SpeedButton(context: context).id("speed")
        upNext = UpNextView(context: context).id("upnext")
        super.init()
        scene {
            sheet
            upNext
            format
            Item.allCases.map { view($0) }
            resume
            sleepChip
        }
        previous.action = { undo.skip(.previous) }
        play.action = { player.send(.togglePause) }
        next.action = { undo.skip(.next) }
        for (button, seconds) in [(back, -SkipButton.seconds), (forward, SkipButton.seconds)] {
            button.action = { undo.seek(to: .offset(seconds), from: player.status.position, by: seconds) }
        }
        sleep.action = { [unowned self, selectNextDuration = sleep.action] in
            selectNextDuration()
            // `sleepChip` needs room on the cover.
            if cover == nil { context.hud.show(tr("Sleep timer"), detail: tr("Hold to choose a time"), icon: .moon) }
        }
        more.action = { [weak self] in self?.showNextSheetPage() }
        shuffle.action = { context.send(.setShuffle(!player.status.isShuffled)) }
        repeatMode.action = { context.send(.setRepeat(player.status.repeatMode.next)) }
        play.accessibilityLabel(player.status.state == .playing ? tr("Pause") : tr("Play"))
        about.accessibilityLabel(player.status.isBook ? tr("Chapters") : tr("Track details"))
        library.accessibilityLabel(context.allows(.browse) ? tr("Library") : tr("Search"))
        favourite.accessibilityLabel(tr("Favourite")).accessibilityToggle { [unowned favourite] in favourite.isOn }
    }

    /// The frame of the sheet in the superview's coordinates, or `nil` if the sheet is closed.
    var sheetFrame: Rect? { sheet.isHidden ? nil : sheet.frame.offset(by: frame.origin) }

    func show(_ status: Status) {
        isBook = status.isBook
        hasTrack = status.track != nil
        about.icon = isBook ? .book : .info
        play.iconView.icon = status.state == .playing ? .pause : .play
        play.isEnabled = status.supports(.pause)
        for button in [previous, next] { button.isEnabled = status.supports(.skip) }
        // Controls that a receiver does not support are hidden, not disabled.
        let isReceiver = status.source.isReceiver
        let pauses = !isReceiver || status.supports(.pause)
        let skips = !isReceiver || status.supports(.skip)
        let allowed: [Item: Bool] = [
            .play: pauses && (status.state != .playing || player.allows(.pause)),
            .previous: skips && player.allows(.previous),
            .next: skips && player.allows(.next), .queue: player.allowsQueuePage, .about: hasTrack && !isReceiver,
            .shuffle: hasTrack && status.hasPlayModes, .repeat: hasTrack && status.hasPlayModes,
            .lyrics: status.mayHaveLyrics,
            .speed: status.track?.kind.resumes == true,
        ]
        shuffle.isOn = status.isShuffled
        repeatMode.isOn = status.repeatMode != .off
        repeatMode.icon = status.repeatMode == .one ? .repeatOne : .repeatAll
        repeatMode.title = status.repeatMode.title
        speed.speed = status.speed
        let hadUpNext = !upNext.isEmpty
        upNext.show(status)
        if hadUpNext == upNext.isEmpty { layoutInvalidations.emit() }
        showsResume = isReceiver && status.queueLength > 0 && player.allows(.resumeQueue)
        unavailableItems = Set(allowed.filter { !$0.value }.keys)
        volume.show(status)
        sleep.show(status)
        isSleepTimerRunning = status.sleepCaption != nil
        // `encoding` is nil while a track opens. The old text is kept, so that the label does not flicker on a skip.
        let text = status.encoding?.summary ?? (status.state == .playing ? format.text : "")
        guard text != format.text else { return }
        format.text = text
        layOutFormatLabel()
    }

    func closeSheet() { page = nil }

    func arrange(_ layout: NowPlayingLayout, visibleControls: VisibleControls) {
        frame = layout.controls
        func toLocal(_ rect: Rect) -> Rect { rect.offset(by: Point.zero - frame.origin) }
        var arrangement = layout.arrangement
        var frames = arrangement.frames(of: arrangement.rows, in: bounds, isMirrored: isMirrored)
        frames.merge(arrangement.frames(of: [arrangement.header], in: toLocal(layout.header), isMirrored: isMirrored)) {
            $1
        }
        upNext.isHidden = layout.sidePanel == nil || upNext.isEmpty || lyrics.isOn
        if !upNext.isHidden, let panel = layout.sidePanel { upNext.frame = toLocal(panel) }
        let fitsOnCover = layout.hasCoverButtons
        let extras: [Item] =
            (showsFavourite ? [.favourite] : []) + (hasTrack && !visibleControls.isVisitorMode ? [.about] : [])
        if !fitsOnCover, arrangement.hasSheet { arrangement.addToSheet(extras) }
        frames.merge(arrangeSheet(arrangement, in: layout, minRowCount: visibleControls.isVisitorMode ? .max : 1)) {
            $1
        }
        cover = sheet.isHidden && fitsOnCover ? toLocal(layout.artwork) : nil
        for item in extras {
            let corner = cover?.placing(
                Size(square: metrics.playbackButtonSide), horizontally: .end,
                vertically: item == .favourite ? .start : .end)
            frames[item] = corner ?? frames[item]
        }
        for item in Item.allCases {
            view(item).isHidden = frames[item] == nil || unavailableItems.contains(item)
            if let frame = frames[item] { view(item).frame = frame }
        }

        layOutFormatLabel()
        resume.isHidden = !showsResume || !sheet.isHidden || showsUndo
        resume.candidates = [Chip.Content(icon: .undo, title: tr("Back to the queue"))]
        sleepChip.isHidden =
            !isSleepTimerRunning || cover == nil || showsUndo || showsResume || visibleControls.isVisitorMode
        sleepChip.candidates = [Chip.Content(icon: .moon, title: tr("Choose a time")), Chip.Content(icon: .moon)]
        for (chip, area) in [(resume, layout.artwork), (sleepChip, layout.chipArea)] where !chip.isHidden {
            chip.layOut(on: area, above: layout.chipMaxY)
            chip.frame = toLocal(chip.frame)
        }

        let side = max(27 * metrics.controlZoom, metrics.target * 0.4)
        about.isOnCover = !visibleControls.isVisitorMode
        for button in [library, queue, more, settings] { button.iconView.side = side }
        for button in [previous, next] { button.iconView.side = side * 1.35 }
        play.iconView.side = play.frame.width * 0.48
        volume.iconSide = side
        for button in [shuffle, repeatMode, lyrics] { button.iconSide = side * 0.92 }
        sleep.iconSide = side
        back.iconSide = side * 1.4
        forward.iconSide = side * 1.4
    }

    /// Does nothing, because `arrange(_:visibleControls:)` sets the frames.
    override func layoutSubviews() {}

    private var isMirrored: Bool { layoutDirection == .rightToLeft }

    /// Lays out the sheet and returns its items' frames. It covers the scrubber only if `minRowCount` rows do
    /// not fit above it.
    private func arrangeSheet(_ arrangement: ControlArrangement, in layout: NowPlayingLayout, minRowCount: Int)
        -> [Item: Rect]
    {
        let padding = 8 * metrics.controlZoom
        let rows = arrangement.overflow
        func rowsFitting(above y: Double) -> Int {
            rows.indices.count { arrangement.height(of: Array(rows[...$0])) + 3 * padding <= y }
        }
        let bottom = rowsFitting(above: layout.scrubber.y) >= min(rows.count, minRowCount) ? layout.scrubber.y : frame.y
        let perPage = max(1, rowsFitting(above: bottom))
        pageCount = (rows.count + perPage - 1) / perPage
        guard let page, page < pageCount else {
            sheet.isHidden = true
            return [:]
        }

        let visibleRows = Array(rows.dropFirst(page * perPage).prefix(perPage))
        let rowsHeight = arrangement.height(of: visibleRows)
        let top = max(0, min(layout.artwork.y - padding, bottom - rowsHeight - 2.5 * padding))
        sheet.frame = Rect(x: 0, y: top - frame.y, width: frame.width, height: bottom - top - padding / 2)
        sheet.background(Theme.windowBackground.opacity(0.25), shape: .squircle(radius: 18 * metrics.controlZoom))
            .hidden(false)
        let area = sheet.frame.placing(Size(width: arrangement.sheetWidth, height: rowsHeight))
        return arrangement.frames(of: visibleRows, in: area, isMirrored: isMirrored, isSheet: true)
    }

    private func layOutFormatLabel() {
        format.isHidden = cover == nil || format.text.isEmpty
        if let cover {
            format.layOut(
                on: cover.inset(by: Insets(right: showsFavourite || showsResume ? metrics.playbackButtonSide + 1 : 0)))
        }
    }

    private func showNextSheetPage() {
        let nextPage = page.map { $0 + 1 } ?? 0
        page = nextPage < pageCount ? nextPage : nil
    }

    private func view(_ item: Item) -> View {
        switch item {
        case .volume: volume
        case .previous: previous
        case .back: back
        case .play: play
        case .forward: forward
        case .next: next
        case .library: library
        case .sleep: sleep
        case .queue: queue
        case .lyrics: lyrics
        case .speed: speed
        case .shuffle: shuffle
        case .repeat: repeatMode
        case .more: more
        case .favourite: favourite
        case .about: about
        case .settings: settings
        }
    }
}

/// A button that seeks 30 seconds in an audiobook.
private final class SkipButton: Button {
    static let seconds = 30.0

    var iconSide = 0.0 { didSet { if iconSide != oldValue { setNeedsDisplay() } } }
    private let icon: Icon

    init(_ icon: Icon) {
        self.icon = icon
        super.init {}
    }

    override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let area = canvas.bounds.placing(Size(square: iconSide))
        canvas.draw(icon, in: area, color: Theme.text)
        canvas.draw(
            Self.seconds.formatted(decimals: 0), in: area.offset(by: Point(x: 0, y: iconSide * 0.025)),
            font: Font(size: iconSide * 0.36, weight: .semibold), color: Theme.text, alignment: .center)
    }
}
