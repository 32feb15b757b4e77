import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The view that shows the playing track's captions. Its height is fixed, so that the layout is stable between cues.
final class CaptionView: View {
    private let player: any PlayerControlling
    /// The labels of a cue, one for each speaker's line.
    private let labels = (0..<4).map { Label(alignment: .center).id($0 == 0 ? "caption" : "caption.\($0)") }
    private let nextCue = Countdown()
    private let loadTask = TaskSlot()
    private var captions = Captions()
    private var subscription: Subscription?

    init(of track: Track, context: ScreenContext) {
        player = context.player
        super.init()
        // Captions are white on black in every theme.
        keepingDarkColors().background(.black)
        for label in labels { addSubview(label) }
        loadTask.start { [self] in
            captions = try await context.library.extras(of: track).captions
            update()
        }
    }

    override func windowDidChange() {
        subscription = window == nil ? nil : player.statusChanges.observe { [weak self] _ in self?.update() }
        update()
    }

    /// Returns the size of two lines of 42 characters, which is the convention for captions.
    override func sizeThatFits(_ available: Size) -> Size {
        let lines = (84 * font.size * 0.55 / available.width).rounded(.up).clamped(to: 2...4)
        return Size(width: available.width, height: lines * font.lineHeight + style.inset)
    }

    /// Reduces the font size until the cue fits.
    override func layoutSubviews() {
        let area = bounds.inset(by: Insets(horizontal: style.inset, vertical: 0))
        let visibleLabels = labels.filter { !$0.isHidden }
        var heights: [Double] = []
        for scale in [1, 0.85, 0.7, 0.55] {
            let scaledFont = Font(size: font.size * scale, weight: .medium)
            var spareLineCount =
                Int(rounding: (area.height / scaledFont.lineHeight).rounded(.down)) - visibleLabels.count
            heights = visibleLabels.map { label in
                label.font = scaledFont
                label.lineLimit = 1
                while spareLineCount > 0, label.isTruncated(atWidth: area.width) {
                    label.lineLimit += 1
                    spareLineCount -= 1
                }
                return Double(label.lineLimit) * scaledFont.lineHeight
            }
            if spareLineCount >= 0, !visibleLabels.contains(where: { $0.isTruncated(atWidth: area.width) }) { break }
        }
        var remaining = area.placing(Size(width: area.width, height: heights.reduce(0, +)))
        for (label, height) in zip(visibleLabels, heights) { label.frame = remaining.cut(height, from: .top) }
    }

    private var font: Font { style.cellFont(17, .medium) }

    private func update() {
        nextCue.cancel()
        guard let window else { return }
        let status = player.status
        let lines = captions.text(at: status.position).split(separator: "\n", maxSplits: labels.count - 1)
        for (index, label) in labels.enumerated() {
            let text = index < lines.count ? String(lines[index]) : ""
            if text != label.text { setNeedsLayout() }
            label.text = text
            label.isHidden = index > 0 && text.isEmpty
        }
        // The player reports its position only once a second, so the next cue needs a timer.
        guard status.state == .playing, let next = captions.nextChange(after: status.position) else { return }
        nextCue.start(Duration(clampingSeconds: max(0.05, next - status.position)), on: window.scheduler) {
            [weak self] in self?.update()
        }
    }
}
