import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The view with the title, artist and note lines of the now-playing screen. It shows the previous text until the
/// render thread has laid out the new text.
final class TrackDetails: View {
    /// The kind of link that a tap on a line opens.
    enum Line { case truncatedTitle, artist, album, unknownTime }

    var canOpen: (Line) -> Bool = { _ in false }
    var onOpen: (Line) -> Void = { _ in }
    var isEmptyState: Bool { text.isEmptyState }
    /// The vertical alignment of the lines.
    var alignment: Alignment {
        get { text.alignment }
        set { text.alignment = newValue }
    }

    private let title = TextBlockView().id("title")
    private let artist = TextBlockView().id("artist")
    private let note = TextBlockView().id("note")
    private var text = TrackText() { didSet { if text != oldValue { setNeedsLayout() } } }
    private var noteIsAlbum = false
    private var isTimeUnknown = false
    private var requested: (text: TrackText, size: Size, metrics: Metrics)?
    private var job: Subscription?

    override init() {
        super.init()
        scene { [title.accessibilityRole(.heading), artist, note] }
        note.accessibility { [unowned self] in if text.isWarning { $0.role = .alert } }
    }

    func show(_ status: Status, options: ScreenOptions) {
        isTimeUnknown = options.isTimeUnknown
        let timeNotice = isTimeUnknown ? tr("The time is not known yet") : nil
        let warnings = [status.failureText, options.warning, timeNotice].compactMap { $0 }
        let defaultNote = status.isBuffering ? tr("Buffering…") : status.queuePositionText
        text = TrackText(
            title: status.track?.fullTitle ?? options.emptyTitle.localized,
            artist: status.track.map(\.credit) ?? options.emptyText.localized,
            note: warnings.isEmpty ? defaultNote : warnings.joined(separator: " · "), isWarning: !warnings.isEmpty,
            isEmptyState: status.track == nil, alignment: alignment, textScale: textScale)
        noteIsAlbum = status.track?.album.map(text.note.hasPrefix) ?? false
    }

    /// Returns the link of the line nearest to `point`, unless `point` is to the right of that line's text.
    func line(at point: Point) -> Line? {
        let nearest = [title, artist, note].filter { !$0.isHidden }.min {
            func distance(_ frame: Rect) -> Double { abs(point.y - point.y.clamped(to: frame.y...frame.maxY)) }
            return distance($0.frame) < distance($1.frame)
        }
        guard let nearest, point.x <= max(nearest.block?.size.width ?? 0, metrics.target) else { return nil }
        return line(of: nearest)
    }

    fileprivate func line(of view: TextBlockView) -> Line? {
        if view === note, isTimeUnknown { return canOpen(.unknownTime) ? .unknownTime : nil }
        guard !isEmptyState else { return nil }
        let titleLine = title.block?.isTruncated == true ? Line.truncatedTitle : nil
        let line = view === title ? titleLine : view === artist ? .artist : noteIsAlbum ? .album : nil
        return line.flatMap { canOpen($0) ? $0 : nil }
    }

    override func layoutSubviews() {
        let text = text
        let size = bounds.size
        let metrics = metrics
        guard requested.map({ $0 != (text, size, metrics) }) ?? true else { return }
        requested = (text, size, metrics)
        let layOutText: @Sendable (Rasterizer) -> [TrackText.LaidOutLine?] = {
            text.layOut(in: size, metrics: metrics, with: $0)
        }
        job = window?.renderQueue.run(layOutText) { [weak self] lines in
            self?.title.show(text.title, as: lines[0], color: Theme.text)
            self?.artist.show(text.artist, as: lines[1], color: Theme.secondaryText)
            self?.note.show(text.note, as: lines[2], color: text.isWarning ? Theme.warning : Theme.tertiaryText)
        }
    }
}

/// A view that draws the shaped text of one line of `TrackDetails`.
private final class TextBlockView: View, Focusable {
    private(set) var block: TextBlock?
    private var text = ""
    private var color = Theme.text

    override var accessibilityLabel: String? { text }

    var focusAction: FocusAction? {
        guard let details = superview as? TrackDetails, let line = details.line(of: self) else { return nil }
        return .press({ details.onOpen(line) })
    }

    func show(_ text: String, as line: TrackText.LaidOutLine?, color: Color) {
        self.text = text
        self.color = color
        block = line?.block
        isHidden = line == nil
        if let line { frame = line.frame }
        setNeedsDisplay()
    }

    override func draw(on canvas: Canvas) {
        guard let block else { return }
        canvas.draw(block, at: canvas.bounds.placing(block.size, horizontally: .start).origin, color: color)
    }
}

extension Track {
    /// The artist, preceded by the composer for a movement of a work.
    fileprivate var credit: String {
        let artist = artist ?? albumArtist ?? performers.joined(separator: ", ").nonEmpty
        guard let composer = self[.composer], artist?.contains(composer) != true, let work, work != title else {
            return artist ?? ""
        }
        return [composer, artist].joinedWithDots ?? ""
    }
}

extension Status {
    /// The chapter's name and number, or the album and the position in the queue.
    fileprivate var queuePositionText: String {
        guard let track = nowPlaying.track else { return "" }
        let chapters = nowPlaying.chapters
        if let index = chapters.lastIndex(where: { $0.start <= nowPlaying.position }) {
            let name = chapters[index].title.isEmpty ? tr("Chapter") : chapters[index].title
            return Self.joined([name, Self.formatPosition(index, of: chapters.count)])
        }
        return Self.joined([
            track.album, playingIndex.flatMap { Self.formatPosition(orderIndex ?? $0, of: queueLength) },
        ])
    }

    private static func formatPosition(_ index: Int, of count: Int) -> String? {
        // TRANSLATORS: The place of a track or a chapter, as in "3 of 11".
        count > 1 ? tr("%1$s of %2$s", String(index + 1), String(count)).nonBreaking : nil
    }

    /// Joins `parts` with dots. A directional mark keeps "3 of 11" in order after a name in the other direction.
    private static func joined(_ parts: [String?]) -> String {
        let parts = parts.compactMap { $0 }
        let isLatin = parts.allSatisfy { $0.unicodeScalars.allSatisfy { $0.value < 0x590 } }
        let mark = Language.current.isRightToLeft ? "\u{200F}" : "\u{200E}"
        return parts.joined(separator: isLatin ? " · " : " · " + mark)
    }
}
