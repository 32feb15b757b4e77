import TactusCore
import TactusUI

/// A rectangular button whose touch area equals its frame, so that such buttons can be placed edge to edge.
open class FlatButton: Button {
    /// Creates a button with no content and no action.
    public init() { super.init {} }

    open override var touchArea: Rect { bounds }

    open override func updateProperties() {
        highlight = Fill(Theme.highlight.opacity(0.6), shape: .squircle(radius: theme.cornerRadius))
    }

    open override func sizeThatFits(_ available: Size) -> Size {
        let content = measureContent(within: available)
        return Size(width: max(content.width, metrics.controlSide), height: max(content.height, metrics.controlSide))
    }
}
