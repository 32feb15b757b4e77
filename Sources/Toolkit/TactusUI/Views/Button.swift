import TactusCore
import TactusGraphics

/// A control that runs an action when a touch begins and ends on it. It is highlighted while pressed, and its content
/// fills it.
open class Button: View {
    /// Runs when the finger lifts on the button.
    public var action: () -> Void
    /// The fill that is shown behind the content while the button is pressed.
    public var highlight = Fill(Theme.highlight, shape: .capsule) { didSet { setNeedsDisplay() } }
    /// Whether the button responds. A disabled button is dimmed, and consumes touches without running ``action``.
    public var isEnabled = true {
        didSet {
            guard isEnabled != oldValue else { return }
            subviewOpacity = isEnabled ? 1 : 0.35
            setNeedsDisplay()
            if !isEnabled { release() }
        }
    }
    /// Whether a finger is down on it.
    public private(set) var isPressed = false {
        didSet {
            guard isPressed != oldValue else { return }
            // The highlight fades out over 200 ms, so that even the shortest tap is visible.
            animate(\Button.glow, to: isPressed ? 1 : 0, over: isPressed ? .zero : .milliseconds(200))
        }
    }

    private var glow = 0.0 { didSet { setNeedsDisplay() } }
    private var finger: Touch?

    /// Creates a button around `content`. It is at least as large as the minimum touch target.
    public init(action: @escaping () -> Void = {}, @ViewBuilder content: () -> [View]) {
        self.action = action
        super.init()
        scene(content)
    }

    open override var isControl: Bool { true }

    open override func sizeThatFits(_ available: Size) -> Size {
        let content = super.sizeThatFits(available)
        return Size(width: max(content.width, metrics.target), height: max(content.height, metrics.target))
    }

    open override func draw(on canvas: Canvas) {
        canvas.fill(canvas.bounds, with: highlight.color.opacity(glow), shape: highlight.shape)
    }

    open override func touchBegan(_ touch: Touch) {
        guard isEnabled, finger == nil else { return }
        finger = touch
        isPressed = true
    }

    open override func touchMoved(_ touch: Touch) {
        guard touch === finger else { return }
        let margin = Insets(all: metrics.points(millimetres: Touch.slop))
        isPressed = touchArea.outset(by: margin).contains(touch.location(in: self))
    }

    open override func touchEnded(_ touch: Touch) {
        guard touch === finger else { return }
        let fires = isPressed
        release()
        if fires { action() }
    }

    open override func touchCancelled(_ touch: Touch) { if touch === finger { release() } }

    private func release() {
        finger = nil
        isPressed = false
    }
}

/// A button that shows an icon.
public final class IconButton: Button {
    /// The subview that draws the icon, through which the icon and its colour are changed.
    public let iconView: IconView

    /// Creates a button with an icon of `side` points. The button is at least as large as the minimum touch target.
    public init(_ icon: Icon, side: Double = 28, color: Color = Theme.text, action: @escaping () -> Void = {}) {
        let iconView = IconView(icon, side: side, color: color)
        self.iconView = iconView
        super.init(action: action) { iconView }
    }
}
