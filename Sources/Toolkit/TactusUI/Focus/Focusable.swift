/// A view that can be operated with keys or a knob. Buttons, sliders and scroll views have built-in support.
@MainActor @preconcurrency
public protocol Focusable: View {
    /// The action for the select key, or nil while the view cannot take the focus.
    var focusAction: FocusAction? { get }
}

/// The response of a focused view to the select key.
public enum FocusAction {
    /// The kind of an adjustable value, which determines the direction of each arrow key.
    public enum Adjustment {
        /// A value that the up and right keys increase.
        case level
        /// A position that the down and right keys advance.
        case position
        /// The reordering of a list row, in which the focus moves with the row.
        case order
    }

    /// Select calls the first closure, and holding select calls `hold`.
    case press(() -> Void, hold: (() -> Void)? = nil)
    /// Select toggles an adjustment mode, in which each arrow key or knob step calls `step` with 1 or -1.
    case adjust(Adjustment, step: (Int) -> Void)
}

extension View {
    var actionForKeys: FocusAction? {
        if let focusable = self as? any Focusable { return focusable.focusAction }
        return (self as? Button).flatMap { $0.isEnabled ? .press($0.action) : nil }
    }
}

extension Slider: Focusable {
    /// Adjusts the value by `keyStep`, or else by a twentieth of the range.
    public var focusAction: FocusAction? { .adjust(.level, step: step) }

    fileprivate func step(_ direction: Int) {
        guard !isTracking else { return }
        value += Double(direction) * (keyStep ?? (range.upperBound - range.lowerBound) / 20)
        let requested = value
        onChange(requested)
        onCommit(requested)
    }
}

extension LabelScrubber: Focusable {
    /// Reveals and adjusts the slider.
    public var focusAction: FocusAction? {
        guard isEnabled else { return nil }
        return .adjust(.level) { [self] in
            reveal()
            slider.step($0)
        }
    }
}

extension ScrollView: Focusable {
    /// Scrolls by a third of the height. It is nil if the content fits, or has controls that take the focus instead.
    public var focusAction: FocusAction? {
        guard contentHeight > bounds.height, !content.descendants.contains(where: \.isControl) else { return nil }
        return .adjust(.position) { [self] in scroll(to: position + Double($0) * bounds.height / 3) }
    }
}
