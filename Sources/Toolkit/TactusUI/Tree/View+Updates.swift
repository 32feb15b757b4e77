extension View {
    /// Schedules ``draw(on:)`` to run again before the next frame.
    public func setNeedsDisplay() {
        drawing = nil
        window?.setNeedsFrame()
    }

    /// Schedules ``layoutSubviews()`` to run again before the next frame.
    public func setNeedsLayout() {
        needsLayout = true
        window?.setNeedsFrame()
    }

    /// Schedules ``updateProperties()`` and the view's bindings to run again before the next frame.
    public func setNeedsUpdate() {
        guard !needsUpdate, let window else { return }
        needsUpdate = true
        window.pendingUpdates.append(self)
        window.setNeedsFrame()
    }

    /// Schedules layout of this view and its ancestors. Call it when the result of ``sizeThatFits(_:)`` changes.
    public func invalidateIntrinsicContentSize() {
        setNeedsLayout()
        superview?.subviewSizeDidChange()
    }

    /// Runs ``updateProperties()`` and the bindings now.
    func performUpdate() {
        needsUpdate = false
        trackReads(in: .properties) {
            updateProperties()
            for binding in bindings { binding() }
        }
    }

    func layoutIfNeeded() {
        if needsLayout {
            trackReads(in: .layout) { layoutSubviews() }
            needsLayout = false
        }
        for subview in subviews { subview.layoutIfNeeded() }
    }

    /// The view and its ancestors, from the innermost outward.
    var selfAndAncestors: some Sequence<View> { sequence(first: self, next: \.superview) }

    /// Whether this view is `other` or one of its descendants.
    public func isDescendant(of other: View) -> Bool { selfAndAncestors.contains { $0 === other } }

    /// All views in this view's subtree, excluding itself, from back to front.
    public var descendants: [View] { subviews.flatMap { [$0] + $0.descendants } }
}
