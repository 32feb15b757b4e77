/// The direction in which a view's x coordinate increases.
public enum LayoutDirection: Sendable {
    /// The x coordinate runs from the left edge.
    case leftToRight
    /// The x coordinate runs from the right edge, which mirrors frames, drawing and gestures.
    case rightToLeft
}

/// The values that a view inherits. Views with no overrides share their superview's instance.
final class Environment: Sendable {
    /// A view's changes to the environment of its subtree.
    struct Overrides {
        var editTheme: ((inout Theme) -> Void)?
        var layoutDirection: LayoutDirection?
    }

    /// The environment of a view outside a window.
    static let detached = Environment(theme: .dark, layoutDirection: .leftToRight)

    let theme: Theme
    let layoutDirection: LayoutDirection

    init(theme: Theme, layoutDirection: LayoutDirection) {
        self.theme = theme
        self.layoutDirection = layoutDirection
    }

    func applying(_ overrides: Overrides?) -> Environment {
        guard let overrides else { return self }
        var theme = theme
        overrides.editTheme?(&theme)
        return Environment(theme: theme, layoutDirection: overrides.layoutDirection ?? layoutDirection)
    }
}

extension View {
    /// The theme that the view inherits from its window and ancestors, with its own overrides.
    public var theme: Theme { environment.theme }

    /// The direction in which the view lays out its subviews, draws and reads gestures.
    public var layoutDirection: LayoutDirection { environment.layoutDirection }

    /// The theme's `textScale`, without a copy of the theme.
    package var textScale: Double { environment.theme.textScale }

    /// Gives `theme` to this view and its subviews. They keep the inherited `textScale`, which is the user's choice.
    @discardableResult
    public func theme(_ theme: Theme) -> Self {
        overrideTheme { inherited in
            let textScale = inherited.textScale
            inherited = theme
            inherited.textScale = textScale
        }
    }

    /// Applies `edit` to the inherited theme, for this view and its subviews. It replaces any earlier override.
    @discardableResult
    public func overrideTheme(_ edit: @escaping (inout Theme) -> Void) -> Self {
        editOverrides { $0.editTheme = edit }
    }

    /// Replaces a light theme's colours with the dark ones, for a view that is always on a dark fill.
    @discardableResult
    package func keepingDarkColors() -> Self { overrideTheme { if !$0.isDark { $0.colors = .dark } } }

    /// Fixes the direction of this view and its subviews, as for a time line. With nil, it is inherited again.
    @discardableResult
    public func layoutDirection(_ direction: LayoutDirection?) -> Self {
        editOverrides { $0.layoutDirection = direction }
    }

    /// Sets `environment` from the superview's, or for the top-level view from the window's.
    func inheritEnvironment() {
        let inherited = window.map { superview?.environment ?? $0.environment } ?? .detached
        environment = inherited.applying(environmentOverrides)
    }

    /// Updates, lays out and draws the whole subtree again, after a change of the environment or the metrics.
    func environmentDidChange() {
        inheritEnvironment()
        setNeedsUpdate()
        setNeedsLayout()
        setNeedsDisplay()
        backgroundText?.invalidate()
        for subview in subviews { subview.environmentDidChange() }
    }

    private func editOverrides(_ edit: (inout Environment.Overrides) -> Void) -> Self {
        let previous = environment
        var overrides = environmentOverrides ?? Environment.Overrides()
        edit(&overrides)
        environmentOverrides = overrides
        inheritEnvironment()
        guard environment.theme != previous.theme || layoutDirection != previous.layoutDirection else { return self }
        environmentDidChange()
        invalidateIntrinsicContentSize()
        return self
    }
}
