import TactusCore
import TactusUI

/// A modal panel for a brief look or adjustment, which dismisses itself when it is left alone.
@MainActor open class Popover: ModalPanel {
    private static let preferredWidth = 526.0

    /// The time without a touch after which the popover dismisses itself, or nil to keep it open.
    public var idleTimeout: Duration? = .seconds(20) { didSet { restartIdleTimer() } }

    private var idleTimer: TimeoutController?

    /// Creates a popover, which appears when `show(in:)` is called.
    public init(title: String, content: View? = nil) { super.init(id: "popover", title: title, content: content) }

    open override func updateProperties() {
        super.updateProperties()
        let preferredWidth = max(Self.preferredWidth, 6 * metrics.controlSide + 2 * card.padding.left)
        card.size(width: min(preferredWidth, metrics.size.width - 2 * card.sizing.margin.left))
    }

    open override func windowDidChange() {
        super.windowDidChange()
        restartIdleTimer()
    }

    private func restartIdleTimer() {
        idleTimer = nil
        guard let window, let idleTimeout else { return }
        idleTimer = TimeoutController(timeout: idleTimeout, scheduler: window.scheduler) { [weak self] in
            self?.dismiss()
        }
        idleTimer?.observe([self])
        idleTimer?.resume()
    }
}

/// A popover with scrollable paragraphs of text.
@MainActor open class TextPopover: Popover {
    /// The text, with one string for each paragraph.
    public var paragraphs: [String] { didSet { if paragraphs != oldValue { makeLabels() } } }

    private let column = Stack(.vertical, alignment: .fill)

    /// Creates a popover that shows `paragraphs`.
    public init(title: String, paragraphs: [String] = []) {
        self.paragraphs = paragraphs
        super.init(title: title, content: ScrollView.makeTextScroller(holding: column))
        makeLabels()
    }

    open override func updateProperties() {
        super.updateProperties()
        column.spacing = theme.spacing.small
        column.padding = Insets(left: theme.spacing.medium, bottom: theme.spacing.medium, right: theme.spacing.medium)
    }

    private func makeLabels() {
        column.scene {
            paragraphs.map { Label($0, font: .body, color: Theme.secondaryText, lineLimit: 40).id("popover.text") }
        }
    }
}
