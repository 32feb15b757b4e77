import TactusCore

/// A description of one view, for scripts and tests. Rectangles are in pixels, after rotation.
public struct ViewDescription: Equatable, Sendable {
    /// The view's id, or the name of its type for a control that has none.
    public let id: String
    /// The view's rectangle on the screen.
    public let frame: PixelRect
    /// The touch area, or nil if the view currently receives no touches.
    public let hit: PixelRect?
    /// Whether the view and its ancestors are not hidden, and it is on the screen.
    public let isVisible: Bool
    /// The opacity multiplied by that of all ancestors, or zero if the view is hidden.
    public let alpha: Double
    /// The view's `accessibilityValue`.
    public let value: Double?
    /// The view's `accessibilityLabel`.
    public let text: String?
    /// The view's role for a screen reader.
    public let role: Accessibility.Role
    /// The view's name for a screen reader.
    public let label: String?
    /// Whether the view receives touches itself, and not only through a recogniser.
    package let isControl: Bool
    /// Whether an ancestor has `clipsToBounds` set, so that the view may be only partly visible.
    package let isClipped: Bool
}

extension Window {
    /// Returns every control and every view with an id, from back to front, including hidden ones. A control with no id
    /// is named after its type.
    public func describeViews() -> [ViewDescription] {
        repeat { settle() } while renderQueue.finish()
        var descriptions: [ViewDescription] = []
        func visit(_ view: View, at placement: Placement) {
            if view.id != nil || view.isControl {
                let accessibility = view.resolvedAccessibility
                descriptions.append(
                    ViewDescription(
                        id: view.id ?? String(describing: type(of: view)), frame: view.presentedFrame(placement.frame),
                        hit: placement.touchArea(of: view, metrics: metrics),
                        isVisible: !placement.isHidden && !placement.frame.intersection(placement.clip).isEmpty,
                        alpha: placement.isHidden ? 0 : placement.alpha, value: view.accessibilityValue,
                        text: view.accessibilityLabel, role: accessibility.role, label: accessibility.label,
                        isControl: view.isControl,
                        isClipped: view.selfAndAncestors.dropFirst().contains(where: \.clipsToBounds)))
            }
            for subview in view.subviews where !subview.isPrefetched {
                visit(subview, at: placement.placing(subview, metrics: metrics))
            }
        }
        visit(stage, at: Placement(screen: metrics))
        return descriptions
    }
}
