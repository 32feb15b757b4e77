import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusWidgets

/// A badge on the cover with the audio format, such as "FLAC 24/96". A tap on it opens the `SignalPathPopover`.
final class FormatLabel: Button {
    private let label = Label(color: Theme.text, alignment: .center)

    init(player: any PlayerControlling) {
        super.init {}
        addSubview(label)
        background(Theme.windowBackground.opacity(0.72), shape: .capsule)
        action = { [weak self] in SignalPathPopover(player: player).show(in: self?.window) }
    }

    override var accessibilityLabel: String? { label.text }

    /// The format, or an empty string if no track is loaded.
    var text: String {
        get { label.text }
        set { label.text = newValue }
    }

    /// Positions the badge in the top left corner of `cover`.
    func layOut(on cover: Rect) {
        let zoom = metrics.controlZoom
        label.font = Font(size: max(11, 13 * zoom), weight: .semibold)
        let size = Size(
            width: min(label.preferredSize().width + 20 * zoom, cover.width - 10 * zoom),
            height: label.font.lineHeight + 10 * zoom)
        frame = Rect(origin: cover.origin + Point(x: 10 * zoom, y: 10 * zoom), size: size)
    }
}

/// A popover that lists each processing step from the file to the sound card, and whether playback is bit-perfect.
private final class SignalPathPopover: TextPopover {
    private let player: any PlayerControlling
    private var subscription: Subscription?

    init(player: any PlayerControlling) {
        self.player = player
        super.init(title: "")
    }

    override func windowDidChange() {
        super.windowDidChange()
        subscription = window == nil ? nil : player.observeStatus { [weak self] in self?.show($0) }
    }

    private func show(_ status: Status) {
        let path = SignalPath(status)
        paragraphs = path.steps
        title = path.title
    }
}
