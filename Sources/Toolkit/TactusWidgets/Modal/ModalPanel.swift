import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// The base class of sheets, dialogs and popovers: a card over a dimmed screen.
///
/// A tap outside the card, its close button, or a downward swipe cancels it.
@MainActor open class ModalPanel: View {
    /// The maximum length, in millimetres, that is passed to `hasSwiped(toward:over:)` for the dismissing swipe.
    private static let maxDismissDistance = 60.0
    private static let minCardWidth = 420.0

    /// The heading.
    public var title: String { didSet { if title != oldValue { setNeedsUpdate() } } }
    /// The line below the heading.
    public var subtitle: String? { didSet { if subtitle != oldValue { setNeedsUpdate() } } }
    /// The view below the heading. It gets its preferred size, as far as the screen allows.
    public var content: View? { didSet { card.scene { [header, content].compactMap { $0 } } } }
    /// Whether ``cancel()`` is ignored, and the close button hidden.
    public var requiresAnswer = false { didSet { closeButton.isHidden = requiresAnswer } }
    /// Called after ``dismiss()``, whether or not the user chose an action.
    public var onDismiss: () -> Void = {}
    /// Emits after `dismiss()` has removed the panel from the view tree.
    package let dismissals = Signal<Void>()

    let card = Stack(.vertical, alignment: .fill)
    let header = Stack(.horizontal)
    let titleLabel = Label(font: .dynamic(size: 20, weight: .bold))
    let closeButton = GlyphButton(.close)
    private let subtitleLabel = Label(font: .caption, color: Theme.tertiaryText, lineLimit: 2)
    private let scrim = View().background(Color.black.opacity(0.6))
    /// Whether `show(in:)` added the panel, as opposed to a container view.
    private var isOverlay = false
    /// The views whose `isInteractive` this panel has cleared, and must restore.
    private var blockedViews: [View] = []

    /// - Parameter id: The view id of the card, and the first part of those of its title and its close button.
    init(id: String, title: String, subtitle: String? = nil, content: View? = nil) {
        self.title = title
        self.subtitle = subtitle
        self.content = content
        super.init()
        titleLabel.id(id + ".title").accessibilityRole(.heading)
        closeButton.id(id + ".close").action = { [weak self] in self?.dismiss() }
        let heading = Stack(.vertical, alignment: .fill) { [titleLabel, subtitleLabel] }.flexible()
        heading.bind { $0.padding = Insets(horizontal: $0.theme.spacing.medium, vertical: $0.theme.spacing.small / 2) }
        header.scene { [heading, closeButton] }
        card.id(id).scene { [header, content].compactMap { $0 } }
        // The recogniser also prevents a touch that misses a control from reaching the scrim.
        card.gesture(PanGestureRecognizer(axis: .vertical) { [weak self] in self?.handlePan($1, in: $0) })
        scene { [scrim.gesture(TapGestureRecognizer { [weak self] _ in self?.cancel() }), card] }
    }

    /// Returns the topmost panel in `window`, which is the one that a Back key should cancel.
    public static func frontmost(in window: Window) -> ModalPanel? {
        window.stage.descendants.last { $0 is ModalPanel } as? ModalPanel
    }

    /// Removes every panel that `show(in:)` added to `window`, without animation or `onDismiss`.
    package static func removeAll(from window: Window) {
        for case let panel as ModalPanel in window.stage.subviews.reversed() where panel.isOverlay {
            panel.removeFromSuperview()
        }
    }

    /// Shows the panel above everything in `window`. Views behind it take no touches and no focus until it is removed.
    public func show(in window: Window?) {
        guard let window, self.window == nil else { return }
        window.guardAgainstDoubleTap()
        isOverlay = true
        blockedViews = window.stage.subviews.filter(\.isInteractive)
        for view in blockedViews { view.isInteractive = false }
        window.addOverlay(self)
    }

    /// Removes the panel with an animation, and calls ``onDismiss``. It has no effect if the panel is not shown.
    public func dismiss() {
        guard superview != nil else { return }
        window?.guardAgainstDoubleTap()
        scrim.depart(.fade)
        card.depart(.sheet)
        removeFromSuperview()
        dismissals.emit()
        onDismiss()
    }

    /// Dismisses the panel unless it requires an answer.
    public func cancel() { if !requiresAnswer { dismiss() } }

    open override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .dialog
        accessibility.dismiss = { [weak self] in self?.cancel() }
        accessibility.label = title
    }

    open override func updateProperties() {
        let margin = theme.spacing.small * 2 / 3
        titleLabel.text = title
        titleLabel.lineLimit = subtitle == nil || sizeClass.vertical > .compact ? 2 : 1
        subtitleLabel.text = subtitle ?? ""
        subtitleLabel.isHidden = subtitle == nil
        closeButton.caption = tr("Close")
        header.minSize(height: metrics.controlSide)
        card.background(Theme.raisedBackground, shape: .squircle(radius: 1.5 * theme.cornerRadius))
        card.margin(Insets(all: margin)).padding(Insets(all: 2 * margin))
        card.minSize(width: min(Self.minCardWidth, metrics.size.width - 2 * margin))
        card.aligned(.center, sizeClass.isPortrait ? .end : .center)
    }

    open override func windowDidChange() {
        guard let window else { return unblockViews() }
        guard window.allowsMotion else { return }
        card.offset = .zero
        scrim.alpha = 0
        scrim.fadeIn(over: Transition.duration)
        card.transition(.sheet)
    }

    /// Restores `blockedViews`, or passes them to a panel that is still in front of them.
    private func unblockViews() {
        let siblings = blockedViews.lazy.compactMap(\.superview).first?.subviews ?? []
        let coveringPanel = siblings.lazy.compactMap { $0 as? ModalPanel }.first { panel in
            panel.blockedViews.contains { $0 === self }
        }
        if let coveringPanel {
            coveringPanel.blockedViews += blockedViews
        } else {
            for view in blockedViews { view.isInteractive = true }
        }
        blockedViews = []
        isOverlay = false
    }

    private func handlePan(_ pan: PanGestureRecognizer, in phase: PanGestureRecognizer.Phase) {
        let dismissDistance = min(card.frame.height, metrics.points(millimetres: Self.maxDismissDistance))
        switch phase {
        case .began: card.stopAnimating(\.offset.y)
        case .moved: if window?.allowsMotion == true { card.offset.y = max(0, pan.translation.y) }
        case .ended where !requiresAnswer && pan.hasSwiped(toward: .bottom, over: dismissDistance): dismiss()
        case .ended, .cancelled: card.animate(\.offset.y, to: 0, over: Transition.duration / 2, curve: .easeOut)
        }
    }
}
