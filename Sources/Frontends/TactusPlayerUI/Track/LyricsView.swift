import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The view of the current track's lyrics. If they are timed, it highlights and scrolls to the current line.
final class LyricsView: View {
    /// The time after a manual scroll for which automatic scrolling is suspended.
    private static let autoScrollDelay = Duration.seconds(6)

    private let context: ScreenContext
    private let fontSize: Double
    private let list = ListView { LyricsRow() }.id("list")
    private let placeholder = PlaceholderView()
    private let nextLineTimer = Countdown()
    private let autoScrollTimer = Countdown()
    private let loadTask = TaskSlot()
    private var subscription: Subscription?
    private var track: Track?
    /// The reason that there are no lyrics, once they have been read.
    private var emptyState: EmptyState? { didSet { setNeedsUpdate() } }
    private var lyrics = Lyrics() {
        didSet {
            rows = nil
            setNeedsLayout()
        }
    }
    /// The wrapped rows, or `nil` if the next layout must recompute them.
    private var rows: LyricsLayout?
    /// The indexes in `lyrics.lines` of the lines at the playback position.
    private var currentLineIndexes = 0..<0

    init(context: ScreenContext, fontSize: Double) {
        self.context = context
        self.fontSize = fontSize
        super.init()
        scene { [list, placeholder] }
        list.update = { [weak self] in self?.update($0, at: $1) }
        list.onDrag = { [weak self] in
            self?.autoScrollTimer.start(Self.autoScrollDelay, on: self?.window?.scheduler) { [weak self] in
                self?.scrollToCurrent()
            }
        }
    }

    override func windowDidChange() {
        subscription = nil
        guard window != nil else { return stopUpdating() }
        subscription = context.player.observeStatus { [weak self] in self?.update($0) }
    }

    override func updateProperties() {
        rows = nil
        if let emptyState { placeholder.show(emptyState, icon: .lyrics, context: context) }
    }

    /// Wraps the lines to the view's width.
    override func layoutSubviews() {
        placeholder.frame = bounds
        let font = style.font(fontSize, .semibold)
        let margin = style.inset
        let columns = max(8, Int(rounding: (bounds.width - 2 * margin) / (font.size * 0.6)))
        if rows?.columnCount != columns {
            // TRANSLATORS: The last line of lyrics that are too long to show in full.
            let notice = lyrics.isTruncated ? ["", tr("The rest is too long to show")] : []
            rows = LyricsLayout(lines: lyrics.lines.map(\.text) + notice, columnCount: columns)
        }
        list.count = rows?.rowCount ?? 0
        list.reload()
        list.arrange(
            in: bounds,
            grid: Grid(rowHeight: font.lineHeight * 1.4, padding: Insets(left: margin, bottom: margin, right: margin)))
        scrollToCurrent()
    }

    private func update(_ status: Status) {
        if status.track?.isSame(as: track) != true { loadLyrics(of: status.track) }
        let indexes = lyrics.lineIndexes(at: status.position)
        if indexes != currentLineIndexes {
            currentLineIndexes = indexes
            list.reload()
            scrollToCurrent()
        }
        // `status.position` updates only once a second, so `nextLineTimer` fires at the next line's start time.
        nextLineTimer.cancel()
        guard status.state == .playing, let window,
            let start = lyrics.lines.dropFirst(currentLineIndexes.upperBound).first?.start
        else { return }
        nextLineTimer.start(Duration(clampingSeconds: max(0.05, start - status.position)), on: window.scheduler) {
            [weak self] in
            self.map { $0.update($0.context.player.status) }
        }
    }

    private func stopUpdating() {
        nextLineTimer.cancel()
        // Clearing `track` makes the next appearance restart the cancelled load.
        if loadTask.isRunning { track = nil }
        loadTask.cancel()
    }

    private func loadLyrics(of newTrack: Track?) {
        track = newTrack
        lyrics = Lyrics()
        placeholder.content = nil
        emptyState = nil
        list.scroll(toItem: 0)
        guard let newTrack else { return loadTask.cancel() }
        loadTask.start { [self] in
            do {
                show(try await context.library.extras(of: newTrack))
            } catch {
                try Task.checkCancellation()
                placeholder.show(error) { [weak self] in self?.loadLyrics(of: newTrack) }
            }
        }
    }

    private func show(_ extras: TrackExtras) {
        lyrics = extras.lyrics
        if lyrics.lines.isEmpty {
            emptyState = .lyrics
            if let error = extras.error { emptyState?.text = error }
        }
        update(context.player.status)
    }

    private func scrollToCurrent() {
        guard !autoScrollTimer.isRunning, !list.isMoving,
            let row = currentLineIndexes.first.flatMap({ rows?.firstRowIndex(ofLine: $0) })
        else {
            return
        }
        list.scroll(toItem: row - Int(rounding: list.frame.height / list.grid.rowHeight / 3))
    }

    private func update(_ row: LyricsRow, at index: Int) {
        let (line, text) = rows?.row(at: index) ?? (0, "")
        row.id = "lyric.\(index)"
        row.show(
            text, font: style.font(fontSize, .semibold),
            isHighlighted: lyrics.isTimed ? currentLineIndexes.contains(line) : nil)
    }
}

/// One row of lyrics.
private final class LyricsRow: View {
    private var text = ""
    private var font = Font(size: 18)
    /// Whether the row is part of the current line, or `nil` if the lyrics are not timed.
    private var isHighlighted: Bool?

    override init() {
        super.init()
        shapeTextInBackground()
    }

    override var accessibilityLabel: String? { text }
    override var accessibilityValue: Double? { isHighlighted.map { $0 ? 1 : 0 } }

    func show(_ text: String, font: Font, isHighlighted: Bool?) {
        guard (text, font, isHighlighted) != (self.text, self.font, self.isHighlighted) else { return }
        self.text = text
        self.font = font
        self.isHighlighted = isHighlighted
        setNeedsDisplay()
    }

    override func draw(on canvas: Canvas) {
        guard !text.isEmpty else { return }
        let color = isHighlighted.map { $0 ? Theme.accent : Theme.tertiaryText } ?? Theme.secondaryText
        canvas.draw(lines: [(text, font, color)], in: canvas.bounds)
    }
}
