import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI
import TactusUIComponents

/// A large picture button for the visitor screens. For accessibility, a press of any duration counts as a tap if it
/// moves no more than `touchSlop`.
final class PictureTile: Stack, Focusable {
    /// The distance in millimetres that a tap may move.
    static let touchSlop = 8.0
    /// The gap between the tile's edge and its picture, in points.
    private static let pictureMargin = 10.0
    /// The gap between the tile's edge and its caption, in points.
    static let captionMargin = 4.0
    private static let ringWidth = 6.0

    var action: () -> Void = {}
    var title: String {
        get { caption.text }
        set { caption.text = newValue }
    }
    /// The number of lines that are reserved for the title. With 0 it is only spoken.
    var captionLineCount = 0 { didSet { if captionLineCount != oldValue { setNeedsUpdate() } } }
    /// Whether the item is the one that the player has loaded, which draws a ring around the picture.
    var isCurrent = false { didSet { if isCurrent != oldValue { setNeedsDisplay() } } }
    /// The fraction of the item that has been heard, or nil to show no progress bar.
    var progress: Double? {
        get { progressBadge.fraction }
        set { progressBadge.fraction = newValue }
    }
    let cover: CoverView

    private let progressBadge = ProgressBadge().layoutDirection(.leftToRight)
    private let picture = View().flexible().aspectRatio(1)
    private let caption = Label(alignment: .center)
    private let captionArea = View()
    private var activeTouch: Touch? { didSet { setNeedsDisplay() } }

    init(thumbnails: ThumbnailCache) {
        cover = CoverView(thumbnails: thumbnails)
        super.init(.vertical, alignment: .fill)
        picture.margin(Insets(all: Self.pictureMargin)).scene { [cover, progressBadge] }
        captionArea.padding(Insets(horizontal: Self.captionMargin, vertical: 0)).addSubview(
            caption.aligned(.fill, .start))
        scene { [picture, captionArea] }
    }

    static func getCaptionFont(_ style: Style) -> Font { style.cellFont(16, .semibold) }

    static func getCaptionHeight(lineCount: Int, style: Style) -> Double {
        lineCount == 0 ? 0 : Double(lineCount) * getCaptionFont(style).lineHeight + captionMargin
    }

    var focusAction: FocusAction? { .press(action) }
    override var isControl: Bool { true }
    override var touchArea: Rect { bounds }
    override var accessibilityLabel: String? { title }
    override var accessibilityValue: Double? { isCurrent ? 1 : nil }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.isOn = isCurrent
        accessibility.value = progress.map { $0 < 1 ? "\(Int(rounding: $0 * 100))%" : tr("Finished") }
    }

    override func updateProperties() {
        caption.font = Self.getCaptionFont(style)
        caption.lineLimit = max(1, captionLineCount)
        captionArea.size(height: Self.getCaptionHeight(lineCount: captionLineCount, style: style))
        captionArea.isHidden = captionLineCount == 0
    }

    override func draw(on canvas: Canvas) {
        guard activeTouch != nil || isCurrent else { return }
        canvas.fill(
            picture.frame.outset(by: Insets(all: Self.ringWidth)),
            with: Theme.accent.opacity(activeTouch == nil ? 1 : 0.6),
            shape: .squircle(radius: picture.frame.width * 0.05 + Self.ringWidth))
    }

    override func touchBegan(_ touch: Touch) { activeTouch = activeTouch ?? touch }
    override func touchCancelled(_ touch: Touch) { if touch === activeTouch { activeTouch = nil } }

    override func touchEnded(_ touch: Touch) {
        guard touch === activeTouch else { return }
        activeTouch = nil
        if touch.translation.length <= metrics.points(millimetres: Self.touchSlop) { action() }
    }
}

/// The overlay of a story's cover: a thick progress bar along its bottom, or a check mark once it is finished.
private final class ProgressBadge: View {
    /// The colour behind the bar and the check mark, which separates them from any cover.
    private static let rimColor = Color(hex: 0x17141C)
    private static let barColor = Color(hex: 0x6FE08A)

    var fraction: Double? { didSet { if fraction != oldValue { setNeedsDisplay() } } }

    override func draw(on canvas: Canvas) {
        guard let fraction else { return }
        let unit = max(10, canvas.bounds.width / 11)
        let area = canvas.bounds.inset(by: Insets(all: unit / 2))
        let size = fraction < 1 ? Size(width: area.width, height: unit) : Size(square: 2.6 * unit)
        let rim = area.placing(size, horizontally: .end, vertically: .end)
        var bar = rim.inset(by: Insets(all: unit / 5))
        bar.width = max(bar.height, bar.width * fraction.clampedToUnit)
        canvas.fill(rim, with: Self.rimColor, shape: .capsule)
        canvas.fill(bar, with: Self.barColor, shape: .capsule)
        if fraction >= 1 { canvas.draw(.check, in: bar.inset(by: Insets(all: unit / 3)), color: Self.rimColor) }
    }
}
