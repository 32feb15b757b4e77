import TactusCore
import TactusGraphics

/// The base class of the view tree: a rectangle that draws, has subviews and receives touches. Lengths are in points.
@MainActor @preconcurrency
open class View: TimeoutInteractionProviding {
    /// The view's identifier in ``Window/describeViews()``, for scripts and tests.
    open var id: String?

    /// The view's rectangle in its superview, which sets it during layout.
    public var frame = Rect.zero {
        didSet {
            guard frame != oldValue else { return }
            if frame.size != oldValue.size { needsLayout = true }
            window?.setNeedsFrame()
        }
    }
    /// A translation from ``frame`` that causes no layout or redraw, for sliding and scrolling.
    public var offset = Point.zero { didSet { if offset != oldValue { window?.setNeedsFrame() } } }
    /// The opacity, from 0 to 1. The view and its subviews fade as a whole, so that no part shows through another.
    public var alpha = 1.0 {
        didSet {
            if alpha <= 0 || alpha >= 1 { fader = Fader() }
            if alpha != oldValue { window?.setNeedsFrame() }
        }
    }
    /// Whether the view and its subviews are neither drawn nor hit-tested. A hidden view takes no room in a stack.
    public final var isHidden: Bool {
        get { isExplicitlyHidden || isCollapsed }
        set { isExplicitlyHidden = newValue }
    }
    /// Whether the view and its subviews receive touches.
    public var isInteractive = true { didSet { if isInteractive != oldValue { availabilityChanged() } } }
    /// Whether drawing and touch areas, including those of subviews, are clipped to the view's bounds.
    public var clipsToBounds = false { didSet { window?.setNeedsFrame() } }
    /// The fill behind the view's own drawing.
    public var background: Fill? { didSet { if background != oldValue { setNeedsDisplay() } } }
    /// The empty space between the view's edges and its subviews, in points.
    public var padding = Insets.zero { didSet { if padding != oldValue { invalidateIntrinsicContentSize() } } }
    /// The view's constraints in its superview's layout.
    public var sizing = Sizing() { didSet { if sizing != oldValue { invalidateIntrinsicContentSize() } } }

    /// The parent view, if any.
    public private(set) weak var superview: View?
    /// The child views, from back to front.
    public private(set) var subviews: [View] = []
    /// The window that the view is in, if any.
    public private(set) weak var window: Window?
    /// The recognisers that were added to this view.
    public private(set) var gestureRecognizers: [GestureRecognizer] = []
    /// The count of the fingers that are down on this view and its subviews.
    public private(set) lazy var interactions = Interactions()
    /// The view's auto-hide behaviour, which is set by ``autoHides(after:toggledBy:heldBy:)``.
    public internal(set) var timeoutHost: TimeoutControllerHost?

    /// Whether the view shows a placeholder for content that is loading. Benchmarks count such frames.
    package final var isPlaceholder = false

    /// Whether the view is a prefetched, off-screen list cell, which `describeViews()` omits.
    var isPrefetched = false
    var needsLayout = true { didSet { if needsLayout { window?.hasViewsToLayOut = true } } }
    var needsUpdate = false
    /// The closures that `bind(_:)` has added.
    var bindings: [() -> Void] = []
    var environment = Environment.detached
    var environmentOverrides: Environment.Overrides?
    /// The value that was assigned to `isHidden`.
    private(set) var isExplicitlyHidden = false {
        didSet {
            guard isExplicitlyHidden != oldValue else { return }
            availabilityChanged()
            if superview?.dependsOnSubviewVisibility == true, !sizing.keepsSpaceWhenHidden {
                superview?.invalidateIntrinsicContentSize()
            }
        }
    }
    /// Whether the view's stack has hidden it for lack of room.
    var isCollapsed = false { didSet { if isCollapsed != oldValue { availabilityChanged() } } }
    /// Whether the view's layout has read `arrangedSubviews`.
    var dependsOnSubviewVisibility = false
    /// The factor by which a disabled control dims its subviews, whose own `alpha` stays unchanged.
    var subviewOpacity = 1.0 {
        didSet {
            for subview in subviews { subview.inheritedOpacity = subviewOpacity }
            window?.setNeedsFrame()
        }
    }
    private var inheritedOpacity = 1.0
    final var effectiveAlpha: Double { alpha * inheritedOpacity }
    var drawing: Drawing?
    var backgroundText: BackgroundText?
    var transition: Transition?
    private var fader = Fader()

    /// Makes an empty view, which lets each of its subviews fill it.
    public init() {}

    // MARK: For subclasses

    /// Returns the view's preferred size within `available`, whose sides may be infinite.
    open func sizeThatFits(_ available: Size) -> Size { measureContent(within: available) }

    /// Returns the size that the largest subview and `padding` need within `available`.
    package final func measureContent(within available: Size) -> Size {
        let content = available.inset(by: padding)
        return arrangedSubviews.map { $0.outerSize(within: content) }.reduce(Size.zero) {
            Size(width: max($0.width, $1.width), height: max($0.height, $1.height))
        }.outset(by: padding)
    }

    /// Sets properties that depend on observed state, the theme, the size class or the language.
    ///
    /// It is called when the view joins a window, and before the next layout when any of those has changed.
    open func updateProperties() {}

    /// Sets the frames of the subviews. By default each fills the area inside ``padding``, unless it is aligned.
    open func layoutSubviews() {
        guard !subviews.isEmpty else { return }
        let content = bounds.inset(by: padding)
        for subview in subviews { subview.place(in: content) }
    }

    /// Draws above the background and below the subviews. The result is kept until ``setNeedsDisplay()``.
    open func draw(on canvas: Canvas) {}

    /// Called after the view has joined or left a window.
    open func windowDidChange() {}

    /// Whether the view is a touch target, which has a ``touchArea`` and receives ``touchBegan(_:)``.
    open var isControl: Bool { false }

    /// The area in which a control takes touches, in its own coordinates. It may overhang the view and its superview.
    open var touchArea: Rect { reachingMinimumTarget(bounds) }

    /// The view that is given the touches that land in this one's area.
    open var touchReceiver: View { self }

    /// Called when a touch begins. The same view later receives its end or cancellation, wherever the finger has moved.
    open func touchBegan(_ touch: Touch) {}
    /// Called when `touch` moves.
    open func touchMoved(_ touch: Touch) {}
    /// Called when `touch` is released.
    open func touchEnded(_ touch: Touch) {}
    /// Called when `touch` is cancelled or another responder claims it. It must trigger no action.
    open func touchCancelled(_ touch: Touch) {}

    /// The text that ``Window/describeViews()`` reports for the view.
    open var accessibilityLabel: String? { nil }
    /// The value, from 0 to 1, that ``Window/describeViews()`` reports for the view.
    open var accessibilityValue: Double? { nil }

    /// Describes the view for a screen reader. An override calls `super`, and then sets the role, label and state.
    open func configureAccessibility(_ accessibility: inout Accessibility) {
        applyDefaultAccessibility(to: &accessibility)
    }

    var accessibilityModifiers: [(inout Accessibility) -> Void] = []

    /// Appends the view's own layers, without those of its subviews, to `layers`.
    func addLayers(to layers: inout [Layer], at placement: Placement, in window: Window) {
        if drawing?.size != placement.frame.size { drawing = makeDrawing(size: placement.frame.size, in: window) }
        for layer in drawing?.layers ?? [] { placement.appendLayer(layer, in: &layers) }
    }

    func addTree(to layers: inout [Layer], at placement: Placement, in window: Window) {
        addLayers(to: &layers, at: placement, in: window)
        for subview in subviews where !subview.isHidden && subview.alpha > 0 {
            subview.addAsShown(to: &layers, at: placement.placing(subview, metrics: window.metrics), in: window)
        }
    }

    /// Appends the layers of the view and its subviews, with `alpha` and any transition applied.
    final func addAsShown(to layers: inout [Layer], at placement: Placement, in window: Window) {
        let first = layers.count
        addTree(to: &layers, at: placement, in: window)
        let alpha = effectiveAlpha
        if alpha < 1 { layers.replaceSubrange(first..., with: fader.fade(layers[first...], to: alpha)) }
        if let transition {
            layers.replaceSubrange(first..., with: transition.apply(to: layers[first...], at: placement))
        }
    }

    /// Called when the preferred size of a subview has changed.
    func subviewSizeDidChange() { invalidateIntrinsicContentSize() }

    /// Whether this overlay stays in front of overlays that are added later.
    var staysInFront: Bool { false }

    /// Returns the rectangle in which the view appears, given its laid-out `frame`.
    func presentedFrame(_ frame: PixelRect) -> PixelRect { frame }

    // MARK: The tree

    /// Puts `view` in front of the other subviews, or at `index` among them.
    public func addSubview(_ view: View, at index: Int? = nil) {
        view.removeFromSuperview()
        subviews.insert(view, at: (index ?? subviews.count).clamped(to: 0...subviews.count))
        view.superview = self
        view.inheritedOpacity = subviewOpacity
        view.move(to: window)
        subviewsDidChange()
    }

    /// Removes the view from the tree, which cancels its touches and ends its animations.
    public func removeFromSuperview() {
        guard let superview else { return }
        window?.touches.cancel(in: self)
        superview.subviews.removeAll { $0 === self }
        superview.subviewsDidChange()
        isCollapsed = false
        self.superview = nil
        move(to: nil)
    }

    /// Adds and retains `recognizer`, which observes the touches on this view and its subviews.
    public func addGestureRecognizer(_ recognizer: GestureRecognizer) {
        recognizer.view = self
        gestureRecognizers.append(recognizer)
    }

    func move(to window: Window?) {
        guard window !== self.window else { return }
        let previous = self.window
        self.window = window
        previous?.animator.finishAnimations(of: self)
        transition?.end()
        needsLayout = true
        drawing = nil
        backgroundText?.invalidate()
        needsUpdate = false
        inheritEnvironment()
        for subview in subviews { subview.move(to: window) }
        if window != nil { performUpdate() }
        timeoutHost?.windowDidChange()
        windowDidChange()
    }

    private func subviewsDidChange() {
        if dependsOnSubviewVisibility { invalidateIntrinsicContentSize() } else { setNeedsLayout() }
    }

    private func availabilityChanged() {
        if isHidden || !isInteractive { window?.touches.cancel(in: self) }
        window?.setNeedsFrame()
    }
}

/// A shape filled with one colour, for a view's background or a button's highlight.
public struct Fill: Equatable, Sendable {
    /// The colour that the shape is filled with.
    public var color: Color
    /// The shape, which stretches to the view.
    public var shape: Shape

    /// Makes a fill of `color`, which by default covers the whole view.
    public init(_ color: Color, shape: Shape = .rectangle) {
        self.color = color
        self.shape = shape
    }
}
