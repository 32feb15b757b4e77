import TactusCore
import TactusGraphics
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The view of the exhibit recording that is playing: its picture, text, captions and controls.
final class ExhibitItemView: View {
    /// The least width of the scrubber at which it is beside the buttons, and not above them.
    private static let minScrubberWidth = 200.0

    let item: Exhibit.Item
    var backAction: () -> Void = {}

    private let context: ScreenContext
    private let title: Label
    private let textLabels: [Label]
    private let body = Stack(.horizontal, alignment: .fill).flexible()
    private let footer = Stack(.horizontal, alignment: .fill).layoutDirection(.leftToRight)
    private let progress = LevelBar(thickness: 4).id("progress").layoutDirection(.leftToRight)
    private let seekController: SeekController
    /// Nil if the visitor may not seek, in which case `progress` replaces it.
    private let scrubberView: ScrubberView?
    private let bar: TransportBar
    private var subscription: Subscription?

    /// - Parameter showsHint: Whether a hint says that the time can be touched.
    init(_ item: Exhibit.Item, context: ScreenContext, showsHint: Bool) {
        let paragraphs = item.paragraphs.map { paragraph in
            paragraph.split(separator: "\n").map {
                Label(String($0), color: Theme.secondaryText, lineLimit: 200).id("exhibit.text")
            }
        }
        let backButton = GlyphButton(.arrowLeft).id("back").accessibilityLabel(tr("Back"))
        self.item = item
        self.context = context
        title = Label(item.track.displayTitle, lineLimit: 12).id("title").accessibilityRole(.heading)
        textLabels = paragraphs.flatMap { $0 }
        seekController = SeekController(context: context)
        scrubberView = context.allows(.seek) ? ScrubberView(seekController) : nil
        bar = TransportBar(.exhibit, context: context, leading: backButton)
        super.init()
        backButton.action = { [weak self] in self?.backAction() }
        progress.color = Theme.accent
        seekController.seeksOnlyByDrag = true
        seekController.isHintEnabled = showsHint

        let picture = CoverView(thumbnails: context.thumbnails).id("artwork").flexible(0.75)
        picture.subject = item.getCoverSubject(whole: true)
        if item.picture == nil { picture.aspectRatio(1) }
        let column = Stack(.vertical, spacing: 8, alignment: .fill) {
            title
            for labels in paragraphs { Stack(.vertical, alignment: .fill) { labels } }
        }
        let text = ScrollView(holding: column.padding(Insets(right: 14))).flexible()
        text.alwaysBounces = false
        text.keepsIndicator = true
        body.scene { [picture, text] }
        background(Theme.background).scene {
            Stack(.vertical, alignment: .fill) {
                body
                if item.hasCaptions { CaptionView(of: item.track, context: context) }
                if scrubberView == nil { progress }
                footer
            }
            if scrubberView != nil { Group().layoutDirection(.leftToRight).scene { seekController.bubble } }
        }
    }

    override func updateProperties() {
        let margin = style.edge + style.inset / 2
        // A large panel is read from further away.
        let fontScale = min(sizeClass.horizontal, sizeClass.vertical) == .large ? 1.5 : 1
        title.font = style.cellFont(21 * fontScale, .bold)
        for label in textLabels { label.font = style.cellFont(15 * fontScale) }
        body.axis = sizeClass.isPortrait ? .vertical : .horizontal
        body.spacing = margin
        body.padding = Insets(top: margin, left: margin, bottom: margin / 2, right: margin / 2)

        let isSingleRow = metrics.size.width - bar.getSingleRowWidth(in: style) - margin >= Self.minScrubberWidth
        guard let scrubberView else {
            footer.scene { bar.flexible() }
            return
        }
        // The scrubber's touch area reaches 2 mm beyond it.
        let gap = isSingleRow ? max(style.inset, metrics.points(millimetres: 2.5)) : margin
        scrubberView.flexible(isSingleRow ? 1 : 0).margin(Insets(left: gap, right: margin))
        footer.axis = isSingleRow ? .horizontal : .vertical
        footer.scene { isSingleRow ? [bar, scrubberView] : [scrubberView, bar] }
    }

    override func windowDidChange() {
        subscription = window == nil ? nil : context.player.statusChanges.observe { [weak self] in self?.show($0) }
        show(context.player.status)
    }

    private func show(_ status: Status) {
        progress.level = status.duration.map { (status.position / $0).clampedToUnit } ?? 0
        seekController.show(status)
    }
}

/// The container of a `SeekController`'s scrubber and hint, which gives them a size in a stack.
private final class ScrubberView: View {
    private let seekController: SeekController

    init(_ seekController: SeekController) {
        self.seekController = seekController
        super.init()
        scene { [seekController.scrubber, seekController.hint] }
    }

    override func sizeThatFits(_ available: Size) -> Size { Size(square: metrics.target) }
    override func layoutSubviews() { seekController.arrange(in: bounds) }
}
