import TactusCore
import TactusGraphics

/// The root of a view tree for one display, which receives touch events and produces pixels. It is independent of any
/// device and of rotation.
@MainActor @preconcurrency
public final class Window {
    /// The clock that all of the window's timers and animations follow.
    public let scheduler: any Scheduler
    /// Converts between points, pixels and millimetres.
    public private(set) var metrics: Metrics

    /// The view that fills the screen.
    public var root: View? {
        didSet {
            guard root !== oldValue else { return }
            oldValue?.removeFromSuperview()
            if let root { stage.addSubview(root, at: 0) }
        }
    }

    /// The theme that every view inherits. Changing it updates, lays out and draws every view again.
    public var theme = Theme.dark { didSet { if theme != oldValue { propagateEnvironment() } } }

    /// Whether transitions are animated and swipes move pages. If false, each change is immediate.
    public var allowsMotion = true

    /// Whether the rendered frames outline each touch area, for debugging.
    public var showsHitAreas = false { didSet { setNeedsFrame() } }
    /// The colour of the outlines that ``showsHitAreas`` draws.
    public var hitAreaColor = Color(hex: 0x7CFF6B) { didSet { setNeedsFrame() } }

    /// Whether ``render()`` may have something new to paint.
    public private(set) var needsFrame = true
    /// Called when ``needsFrame`` turns true. It should schedule a frame, not render one.
    public var onNeedsFrame: (() -> Void)?
    weak var accessibilityObserver: (any AccessibilityObserver)?

    /// The top-level view, which contains `root` and, in front of it, the overlays.
    package let stage = View().background(Theme.windowBackground)
    /// The environment that `stage` inherits.
    private(set) var environment = Environment.detached
    /// The views that wait for `updateProperties()`, in the order of their requests.
    var pendingUpdates: [View] = []
    var hasViewsToLayOut = true
    let touches = TouchRouter()
    let animator: Animator
    package let renderQueue: RenderQueue
    var rasterizer: Rasterizer { renderQueue.rasterizer }
    /// The cache of background-shaped text. It is separate from the rasterizer's, so scrolling evicts no other text.
    var backgroundTexts = Window.noTexts

    private var painter: BandPainter
    private var overlay = HitAreaOverlay()
    private var doubleTap = DoubleTapGuard()
    private let nextStep = Countdown()

    /// Creates an empty window. `panel` is the screen's geometry after rotation.
    public init(panel: Panel, scheduler: any Scheduler) {
        self.scheduler = scheduler
        metrics = Metrics(panel: panel)
        renderQueue = RenderQueue(rasterizer: Rasterizer(pixelsPerPoint: metrics.pixelsPerPoint))
        painter = BandPainter(size: panel.pixels)
        animator = Animator(scheduler: scheduler)
        stage.frame = Rect(origin: .zero, size: metrics.size)
        stage.move(to: self)
    }

    /// The screen's geometry after rotation. Changing it cancels all touches and lays out every view again.
    public var panel: Panel {
        get { metrics.panel }
        set { adopt(makeMetrics(panel: newValue, minimumTarget: targetRule?(newValue) ?? minimumTarget)) }
    }

    /// The least width and height of a touch area, in millimetres.
    public var minimumTarget: Double {
        get { metrics.minimumTarget }
        set { adopt(makeMetrics(panel: panel, minimumTarget: newValue)) }
    }

    /// A function that computes ``minimumTarget``. It is applied when it is set, and whenever ``panel`` changes.
    package var targetRule: ((Panel) -> Double)? { didSet { minimumTarget = targetRule?(panel) ?? minimumTarget } }

    /// A language code such as `ja`, which selects the glyph variants of all text, or nil for the default ones.
    /// Changing it updates every view, so text that a binding translates follows it.
    public var language: String? {
        get { metrics.language }
        set { editMetrics { $0.language = newValue } }
    }

    /// The layout direction that every view inherits. Set it to `rightToLeft` for Arabic or Hebrew.
    public var layoutDirection: LayoutDirection {
        get { metrics.layoutDirection }
        set { editMetrics { $0.layoutDirection = newValue } }
    }

    /// Shows a view, as large as the screen, in front of the root, until it is removed from its superview.
    public func addOverlay(_ view: View) {
        stage.addSubview(view, at: stage.subviews.firstIndex(where: \.staysInFront))
    }

    // MARK: Touches

    /// Routes `event` to the view on which its touch began, and to that view's and its ancestors' recognisers.
    public func handle(_ event: TouchEvent) {
        if let accessibilityObserver { return accessibilityObserver.handle(event) }
        route(event)
    }

    /// Routes `event` without passing it to the screen reader.
    func route(_ event: TouchEvent) {
        guard event.position.x.isFinite, event.position.y.isFinite, event.phase != .cancel else {
            return touches.cancel(finger: event.finger)
        }
        let position = metrics.points(event.position)
        let now = scheduler.now
        switch event.phase {
        case .down:
            touches.cancel(finger: event.finger)  // Cancels an earlier touch whose `.up` event was lost.
            guard !doubleTap.shouldIgnore(position, at: now, metrics: metrics) else { return }
            endTransitions()
            // The touch is ignored while another one holds a transition, since views are not drawn at their frames.
            guard transitions.isEmpty, let view = hitTest(event.position) else { return }
            touches.begin(Touch(on: view, at: position, time: now), finger: event.finger)
        case .move:
            touches.move(finger: event.finger, to: position, time: now)
        case .up, .cancel:
            doubleTap.liftPosition = position
            touches.end(finger: event.finger, at: position, time: now)
            doubleTap.liftPosition = nil
        }
    }

    /// Ignores a second tap on the same spot within 0.4 s. Call it from a tap's action that puts another control under
    /// the finger; elsewhere it does nothing.
    public func guardAgainstDoubleTap() { doubleTap.arm(at: scheduler.now) }

    /// Disarms the double-tap guard, for a script that taps a view by its id.
    package func expectDeliberateTap() { doubleTap.disarm() }

    /// Cancels every touch without activating anything, as when the touch panel is unplugged or the display sleeps.
    public func cancelAllTouches() {
        touches.cancelAll()
        accessibilityObserver?.cancelTouches()
    }

    // MARK: Frames

    /// Brings the frame up to the scheduler's time, and returns the rectangles that changed.
    @discardableResult
    public func render() -> [PixelRect] {
        needsFrame = true  // Changes made during this frame must not call `onNeedsFrame`.
        let layers = layers(withHitAreas: showsHitAreas)
        let damage = Damage(from: painter.layers, to: layers).rectangles
        painter.layers = layers
        needsFrame = false
        if !damage.isEmpty { accessibilityObserver?.windowDidRender() }

        // A timer requests the next animation frame, so none is rendered while a manual clock is stopped.
        nextStep.cancel()
        if isAnimating || !pendingUpdates.isEmpty {
            nextStep.start(.milliseconds(1), on: scheduler) { [weak self] in self?.setNeedsFrame() }
        }
        return damage
    }

    package var isAnimating: Bool { animator.isAnimating }

    /// Makes the next frame paint every pixel.
    package func invalidate() {
        painter.layers = []
        setNeedsFrame()
    }

    /// The frame as of the last ``render()``.
    package var pixels: any PixelSource { painter }

    /// Returns a screenshot of the current view tree. It does not affect the damage tracking of ``render()``.
    public func snapshot(hitAreas: Bool = false) -> Snapshot {
        var whole: [Layer]
        repeat { whole = layers(withHitAreas: hitAreas || showsHitAreas) } while renderQueue.finish()
        return Snapshot(of: Surface(painting: whole, size: panel.pixels))
    }

    func setNeedsFrame() {
        guard !needsFrame else { return }
        needsFrame = true
        onNeedsFrame?()
    }

    /// Brings animations and layout up to the scheduler's time.
    package func settle() {
        animator.advance()
        performPendingUpdates()
        guard hasViewsToLayOut else { return }
        hasViewsToLayOut = false
        stage.layoutIfNeeded()
    }

    private func layers(withHitAreas: Bool) -> [Layer] {
        settle()
        var layers: [Layer] = []
        layers.reserveCapacity(painter.layers.count + 8)
        stage.addTree(to: &layers, at: Placement(screen: metrics), in: self)
        if withHitAreas { layers += overlay.layers(around: describeViews().compactMap(\.hit), color: hitAreaColor) }
        return layers
    }

    private static var noTexts: RecentCache<TextRequest, TextBlock> { RecentCache(budget: 1 << 20) { $0.byteCount } }

    /// Updates the waiting views, and those that their updates invalidate. The limit ends a cycle of bindings.
    private func performPendingUpdates() {
        let maxPassCount = 8
        for _ in 0..<maxPassCount where !pendingUpdates.isEmpty {
            let views = pendingUpdates
            pendingUpdates = []
            for view in views where view.needsUpdate && view.window === self { view.performUpdate() }
        }
    }

    private func propagateEnvironment() {
        environment = Environment(theme: theme, layoutDirection: layoutDirection)
        stage.environmentDidChange()
    }

    private func makeMetrics(panel: Panel, minimumTarget: Double) -> Metrics {
        var new = Metrics(panel: panel, minimumTarget: minimumTarget)
        new.language = language
        new.layoutDirection = layoutDirection
        return new
    }

    private func editMetrics(_ edit: (inout Metrics) -> Void) {
        var new = metrics
        edit(&new)
        adopt(new)
    }

    private func adopt(_ new: Metrics) {
        guard new != metrics else { return }
        cancelAllTouches()
        endTransitions()
        metrics = new
        renderQueue.rasterizer = Rasterizer(pixelsPerPoint: new.pixelsPerPoint, language: language)
        backgroundTexts = Self.noTexts
        painter = BandPainter(size: new.panel.pixels)
        stage.frame = Rect(origin: .zero, size: new.size)
        propagateEnvironment()
        invalidate()
    }
}
