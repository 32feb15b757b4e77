import TactusGraphics

/// A result builder for a list of views, with `if` and `for`.
@resultBuilder
public enum ViewBuilder {
    /// Takes one view.
    public static func buildExpression(_ view: View) -> [View] { [view] }
    /// Takes an array of views.
    public static func buildExpression(_ views: [View]) -> [View] { views }
    /// Joins the statements of a block.
    public static func buildBlock(_ parts: [View]...) -> [View] { parts.flatMap { $0 } }
    /// Allows `if` without `else`.
    public static func buildOptional(_ part: [View]?) -> [View] { part ?? [] }
    /// Allows the first branch of `if` or `switch`.
    public static func buildEither(first part: [View]) -> [View] { part }
    /// Allows the other branch of `if` or `switch`.
    public static func buildEither(second part: [View]) -> [View] { part }
    /// Allows `for`.
    public static func buildArray(_ parts: [[View]]) -> [View] { parts.flatMap { $0 } }
}

extension View {
    /// Replaces the subviews with `content`, back to front. A view that keeps its order also keeps its touches.
    @discardableResult
    public func scene(@ViewBuilder _ content: () -> [View]) -> Self {
        let views = content()
        guard !views.elementsEqual(subviews, by: ===) else { return self }
        for gone in subviews where !views.contains(where: { $0 === gone }) { gone.removeFromSuperview() }
        for (index, view) in views.enumerated() where index >= subviews.count || subviews[index] !== view {
            addSubview(view, at: index)
        }
        invalidateIntrinsicContentSize()
        return self
    }

    /// Names the view for scripts and tests.
    @discardableResult
    public func id(_ id: String) -> Self {
        self.id = id
        return self
    }

    /// Fills the view with a shape, behind its own drawing.
    @discardableResult
    public func background(_ color: Color, shape: Shape = .rectangle) -> Self {
        background = Fill(color, shape: shape)
        return self
    }

    /// Hides the view, or shows it.
    @discardableResult
    public func hidden(_ isHidden: Bool = true) -> Self {
        self.isHidden = isHidden
        return self
    }

    /// Adds a recogniser, which watches the view and its subviews.
    @discardableResult
    public func gesture(_ recognizer: GestureRecognizer) -> Self {
        addGestureRecognizer(recognizer)
        return self
    }
}
