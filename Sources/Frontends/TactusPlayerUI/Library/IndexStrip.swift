import TactusCore
import TactusGraphics
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents

/// The A–Z index beside a long list. Its letters are smaller than a touch target, so a preview shows the touched one,
/// and the list scrolls only on release. Dragging to the left of the strip selects among that letter's items.
final class IndexStrip: View {
    /// The minimum distance left of the strip, in millimetres, at which a touch selects within the current section.
    private static let refinementDistance = 8.0
    /// The minimum item count of a section for a leftward drag to select an item within it.
    private static let minRefinableItemCount = 16

    var summary = BrowseSummary() { didSet { summaryDidChange(from: oldValue) } }
    var titleAt: (_ index: Int) -> String? = { _ in nil }
    /// Returns the index of the item at the top of the list.
    var topItemIndex: () -> Int = { 0 }
    var onCommit: (_ index: Int) -> Void = { _ in }
    /// The enlarged letter. The strip's superview positions it over the list.
    let preview = IndexPreview().id("index.preview").hidden()

    private var activeTouch: Touch?
    /// The index that the last key or knob step scrolled to, and `topItemIndex()` after that scroll.
    private var lastKeyStep: (item: Int, top: Int)?
    private var selection: (section: Int, item: Int)?

    override init() {
        super.init()
        shapeTextInBackground()
    }

    override var isControl: Bool { true }
    override var touchArea: Rect { bounds }
    override var accessibilityLabel: String? { String(summary.sections.map(\.letter)) }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .slider
        accessibility.label = tr("Jump to a letter")
        accessibility.value = summary.sections.last { $0.start <= lastKeyStep?.item ?? topItemIndex() }.map {
            String($0.letter)
        }
    }

    override func draw(on canvas: Canvas) {
        let font = style.font(13, .medium)
        let letters = summary.sections.map(\.letter)
        let track = track
        // If not all letters fit, evenly spaced ones alternate with dots.
        let maxMarkCount = max(3, Int(rounding: (track.height / font.lineHeight).rounded(.down)))
        let isThinned = letters.count > maxMarkCount
        let markCount = isThinned ? (maxMarkCount - 1) | 1 : letters.count
        for mark in 0..<markCount {
            let fraction = Double(mark) / Double(max(1, markCount - 1))
            let section = Int(rounding: fraction * Double(letters.count - 1))
            let y = track.y + track.height * (fraction * Double(letters.count - 1) + 0.5) / Double(letters.count)
            canvas.draw(
                isThinned && mark % 2 == 1 ? "·" : String(letters[section]),
                in: Rect(center: Point(x: track.center.x, y: y), size: Size(square: track.width)), font: font,
                color: activeTouch == nil ? Theme.dimText : Theme.text, alignment: .center)
        }
    }

    override func touchBegan(_ touch: Touch) {
        guard activeTouch == nil else { return }
        activeTouch = touch
        setNeedsDisplay()
        touchMoved(touch)
    }

    override func touchMoved(_ touch: Touch) {
        guard touch === activeTouch, !summary.sections.isEmpty else { return }
        let point = touch.location(in: self)
        let sections = summary.sections
        let fraction = ((point.y - track.y) / track.height).clampedToUnit
        func pickIndex(_ range: Range<Int>) -> Int {
            range.lowerBound + min(max(0, range.count - 1), Int(fraction * Double(range.count)))
        }
        let isRefining = point.x < -metrics.points(millimetres: Self.refinementDistance)
        let lockedSection = isRefining ? selection.map { min($0.section, sections.count - 1) } : nil
        let section = lockedSection ?? pickIndex(sections.indices)
        let start = sections[section].start
        let items = start..<max(start, sections.dropFirst(section + 1).first?.start ?? summary.count)
        let canRefine = items.count >= Self.minRefinableItemCount
        let item = isRefining && canRefine ? pickIndex(items) : start
        selection = (section, item)
        let caption = isRefining && canRefine ? titleAt(item) ?? "…" : canRefine ? tr("Slide left to narrow down") : nil
        preview.show(sections[section].letter, caption: caption)
    }

    override func touchEnded(_ touch: Touch) {
        if touch === activeTouch, let selection { onCommit(selection.item) }
        touchCancelled(touch)
    }

    override func touchCancelled(_ touch: Touch) {
        guard touch === activeTouch else { return }
        activeTouch = nil
        selection = nil
        preview.isHidden = true
        setNeedsDisplay()
    }

    private var track: Rect { bounds.inset(by: Insets(horizontal: 0, vertical: 8)) }

    /// Redraws the letters, and updates the preview with any title that has loaded since the touch moved.
    private func summaryDidChange(from old: BrowseSummary) {
        if summary != old { setNeedsDisplay() }
        if let activeTouch { touchMoved(activeTouch) }
    }
}

extension IndexStrip: Focusable {
    var focusAction: FocusAction? {
        .adjust(.position) { [self] direction in
            let starts = summary.sections.map(\.start)
            let topIndex = topItemIndex()
            // A grid row has several items, so the next letter may start in the row that is already at the top.
            let from = lastKeyStep.flatMap { $0.top == topIndex ? $0.item : nil } ?? topIndex
            guard let item = direction > 0 ? starts.first(where: { $0 > from }) : starts.last(where: { $0 < from })
            else {
                return
            }
            onCommit(item)
            window?.settle()
            lastKeyStep = (item, topItemIndex())
        }
    }
}

/// The overlay that shows the letter selected on an `IndexStrip`, enlarged, with an optional caption.
final class IndexPreview: View {
    private var letter = ""
    private var caption: String?

    func show(_ letter: Character, caption: String?) {
        isHidden = false
        guard (String(letter), caption) != (self.letter, self.caption) else { return }
        self.letter = String(letter)
        self.caption = caption
        setNeedsDisplay()
    }

    override var accessibilityLabel: String? { [letter, caption].compactMap { $0 }.joined(separator: ": ") }

    override func draw(on canvas: Canvas) {

        let width = min(canvas.bounds.width - 8, (caption == nil ? 116 : 290))
        let card = canvas.bounds.placing(Size(width: width, height: (caption == nil ? 116 : 140)))
        canvas.shadow(of: card, blur: 24, color: Color.black.opacity(0.6))
        canvas.fill(card, with: Theme.text, shape: .squircle(radius: 18))
        var remaining = card.inset(by: Insets(all: 12))
        if let caption {
            let line = remaining.cut(32, from: .bottom)
            canvas.draw(caption, in: line, font: style.font(18, .medium), color: Theme.inverseText, alignment: .center)
        }
        canvas.draw(letter, in: remaining, font: style.font(70, .bold), color: Theme.inverseText, alignment: .center)
    }
}
