import TactusCore
import TactusGraphics
import TactusUI

/// A control that turns a setting on or off.
public final class Switch: FlatButton {
    /// The size of the track at the standard size of controls, in points.
    private static let trackSize = Size(width: 56, height: 32)
    private static let thumbMargin = 3.0

    /// The spoken name.
    public var label: String
    /// Whether the switch is on. Setting it does not call ``onChange``.
    public var isOn: Bool {
        didSet {
            guard isOn != oldValue else { return }
            animate(\.position, to: isOn ? 1 : 0, over: limitAnimation(.milliseconds(160)), curve: .easeOut)
        }
    }
    /// Called with the new state when the user toggles the switch.
    public var onChange: (Bool) -> Void

    /// The position of the thumb, from 0 (off) to 1 (on).
    private var position: Double { didSet { setNeedsDisplay() } }

    /// Creates a switch. `label` is spoken and not drawn; put the switch in a ``ListRow`` to give it a visible title.
    public init(_ label: String, isOn: Bool = false, onChange: @escaping (Bool) -> Void = { _ in }) {
        self.label = label
        self.isOn = isOn
        self.onChange = onChange
        position = isOn ? 1 : 0
        super.init()
        action = { [unowned self] in toggle() }
    }

    /// Inverts ``isOn`` and calls ``onChange``, as a tap does. It has no effect while the switch is disabled.
    public func toggle() {
        guard isEnabled else { return }
        isOn.toggle()
        onChange(isOn)
    }

    public override var accessibilityLabel: String? { label }
    public override var accessibilityValue: Double? { isOn ? 1 : 0 }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .toggle
        accessibility.isOn = isOn
    }

    public override func sizeThatFits(_ available: Size) -> Size {
        Size(width: max(metrics.controlSide, scaledTrackSize.width), height: metrics.controlSide)
    }

    public override func draw(on canvas: Canvas) {
        let opacity = isEnabled ? 1 : Self.disabledOpacity
        let track = canvas.bounds.placing(metrics.roundedUp(scaledTrackSize))
        let trackColor = theme.colors.separator.mixed(with: theme.colors.accent, by: position)
        canvas.fill(track, with: trackColor.opacity(opacity), shape: .capsule)
        let travelArea = track.inset(by: Insets(all: Self.thumbMargin))
        // The thumb widens while it is pressed, so that a touch shows in the next frame.
        let thumbSize = Size(width: travelArea.height * (isPressed ? 1.25 : 1), height: travelArea.height)
        let thumb = travelArea.placing(thumbSize, horizontally: .start)
        canvas.drawThumb(
            in: thumb.offset(by: Point(x: position * (travelArea.width - thumb.width), y: 0)), opacity: opacity)
    }

    private var scaledTrackSize: Size {
        let scale = max(1, metrics.controlSide / 80)
        return Size(width: Self.trackSize.width * scale, height: Self.trackSize.height * scale)
    }
}

extension Canvas {
    /// Draws the white thumb of a switch or a slider, with a dark rim that separates it from a light track.
    func drawThumb(in rect: Rect, opacity: Double = 1) {
        fill(rect.outset(by: Insets(all: 1)), with: Color.black.opacity(0.3 * opacity), shape: .capsule)
        fill(rect, with: Color.white.opacity(opacity), shape: .capsule)
    }
}
