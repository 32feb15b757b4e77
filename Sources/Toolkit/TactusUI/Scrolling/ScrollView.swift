import TactusCore
import TactusGraphics

/// A view that scrolls along one axis, with momentum and elastic overscroll.
///
/// A touch that scrolls or that stops momentum scrolling is claimed from its subview, so it never fires a tap.
open class ScrollView: View {
    /// The container of the scrolling views. The caller sets the frames of its subviews.
    public let content: View = Group()
    /// The axis along which the content scrolls.
    public let axis: Stack.Axis
    /// The length of the content along ``axis``, in points.
    public var contentLength = 0.0 { didSet { if contentLength != oldValue { setNeedsLayout() } } }
    /// The ``contentLength`` of a vertical scroll view.
    public var contentHeight: Double {
        get { contentLength }
        set { contentLength = newValue }
    }
    /// Whether a thin bar shows the position while the content moves.
    public var showsIndicator = true
    /// Whether a fainter scroll indicator stays visible at rest, if the content overflows.
    public var keepsIndicator = false { didSet { if keepsIndicator != oldValue { setNeedsLayout() } } }
    /// Whether content that fits can still be dragged. If false, the drag is left to the enclosing views.
    public var alwaysBounces = true
    /// Called when a drag begins.
    public var onDrag: () -> Void = {}

    /// The scroll offset in points. It leaves its range during overscroll.
    public private(set) var position = 0.0 { didSet { if position != oldValue { setNeedsLayout() } } }

    private enum Motion: Equatable {
        case resting
        /// A drag that began at the given offset, before overscroll damping.
        case dragged(from: Double)
        case gliding
    }

    private var held: View?
    /// The animated position during momentum scrolling, before `glideShift` is added.
    private var glidePosition = 0.0 { didSet { position = glidePosition + glideShift } }
    /// The sum of the calls of `shiftPosition(by:)` since the animation began.
    private var glideShift = 0.0
    private var motion = Motion.resting { didSet { if motion != oldValue { showIndicator() } } }
    private let indicator = View().background(Theme.text.opacity(0.4), shape: .capsule).hidden()
    private let restingIndicator = View().background(Theme.text.opacity(0.28), shape: .capsule).hidden()

    /// Creates an empty vertical scroll view. Add subviews to ``content``, set their frames, and set ``contentHeight``.
    public override init() {
        axis = .vertical
        super.init()
        setUpScrolling()
    }

    /// Creates an empty scroll view. A horizontal one has no indicator, and does not bounce while its content fits.
    public init(axis: Stack.Axis) {
        self.axis = axis
        showsIndicator = axis == .vertical
        alwaysBounces = axis == .vertical
        super.init()
        setUpScrolling()
    }

    private func setUpScrolling() {
        clipsToBounds = true
        // A vertical view takes a drag in any direction that a horizontal one inside it has not claimed.
        let pan = PanGestureRecognizer(axis: axis == .vertical ? nil : axis) { [weak self] in
            self?.handlePan($1, in: $0)
        }
        pan.beginsImmediately = { [weak self] in self?.motion == .gliding }
        pan.accepts = { [weak self] _ in self.map { $0.alwaysBounces || $0.range.upperBound > 0 } ?? false }
        gesture(pan).scene { [content, restingIndicator, indicator] }
    }

    /// Scrolls one view, such as a stack of paragraphs, which gets its preferred length and the full breadth. A
    /// flexible view is at least as long as the scroll view.
    public convenience init(holding view: View, axis: Stack.Axis = .vertical) {
        self.init(axis: axis)
        held = view
        content.addSubview(view)
    }

    /// Sets the distance that a finger may move and still tap, for users with unsteady hands.
    package func setTouchSlop(millimetres: Double) {
        for case let pan as PanGestureRecognizer in gestureRecognizers { pan.slop = millimetres }
    }

    /// Whether the content is being dragged, decelerating or springing back.
    public var isMoving: Bool { motion != .resting }

    /// Sets ``position`` to `target`, clamped to the content, and stops any momentum scrolling.
    public func scroll(to target: Double) {
        stopAnimating(\ScrollView.glidePosition)
        position = target.isNaN ? 0 : target.clamped(to: range)
        if case .dragged(let start) = motion {
            motion = .dragged(from: start.clamped(to: range))
        } else {
            motion = .resting
        }
    }

    open override var accessibilityValue: Double? { (position / range.upperBound).clampedToUnit }

    open override func sizeThatFits(_ available: Size) -> Size {
        let limit = orient(available)
        let unlimitedSize = orient(Size(width: limit.width, height: .infinity))
        let size = held.map { orient($0.outerSize(within: unlimitedSize)) } ?? Size(width: 0, height: contentLength)
        return orient(Size(width: size.width, height: min(size.height, limit.height)))
    }

    open override func layoutSubviews() {
        let breadth = orient(bounds.size).width
        if let held {
            let preferred = orient(held.outerSize(within: orient(Size(width: breadth, height: .infinity))))
            contentLength = max(preferred.height, held.sizing.flexibility > 0 ? viewportLength : 0)
        }
        if motion == .resting { position = position.clamped(to: range) }
        content.frame = Rect(origin: .zero, size: orient(Size(width: breadth, height: contentLength)))
        content.offset = makePoint(along: -position)
        held?.place(in: content.bounds)

        let length = min(viewportLength, max(36, viewportLength * viewportLength / max(1, contentLength)))
        indicator.frame = Rect(origin: makePoint(across: breadth - 7), size: orient(Size(width: 4, height: length)))
        indicator.offset = makePoint(along: (viewportLength - length) * (position / range.upperBound).clampedToUnit)
        restingIndicator.isHidden = !keepsIndicator || range.upperBound < 1
        restingIndicator.frame = indicator.frame
        restingIndicator.offset = indicator.offset
    }

    /// Scrolls by the least distance that makes `view`, which is inside ``content``, wholly visible. A view that is
    /// longer than the scroll view is aligned with its start.
    public func scrollToVisible(_ view: View) {
        let frame = content.convertFromWindow(view.frameInWindow)
        let start = axis == .vertical ? frame.y : frame.x
        let end = start + orient(frame.size).height
        scroll(to: min(start, max(position, end - viewportLength)))
    }

    /// Adds `distance` to ``position`` without interrupting a drag or momentum, when earlier content changes length.
    func shiftPosition(by distance: Double) {
        position += distance
        glideShift += distance
        if case .dragged(let start) = motion { motion = .dragged(from: start + distance) }
    }

    /// The view's own length along ``axis``.
    final var viewportLength: Double { orient(frame.size).height }

    /// Converts between (breadth, length) and (width, height).
    private func orient(_ size: Size) -> Size { axis == .vertical ? size : size.transposed }

    private func makePoint(along: Double = 0, across: Double = 0) -> Point {
        axis == .vertical ? Point(x: across, y: along) : Point(x: along, y: across)
    }

    private func component(of vector: Point) -> Double { axis == .vertical ? vector.y : vector.x }

    /// Creates the rows just outside the visible area, so that the focus can move to them.
    func makeRowsBeyondEdges() {}

    private var range: ClosedRange<Double> { 0...max(0, contentLength - viewportLength) }

    /// The limit of the overscroll distance, in points.
    private var maxOverscroll: Double { max(1, viewportLength / 2) }

    private func handlePan(_ pan: PanGestureRecognizer, in phase: PanGestureRecognizer.Phase) {
        switch phase {
        case .began:
            stopAnimating(\ScrollView.glidePosition)
            let stretch = (position - position.clamped(to: range)).clamped(
                to: -0.9 * maxOverscroll...0.9 * maxOverscroll)
            motion = .dragged(
                from: position.clamped(to: range) + stretch * maxOverscroll / (maxOverscroll - abs(stretch)))
            onDrag()
        case .moved:
            guard case .dragged(let start) = motion else { return }
            let requested = start - component(of: pan.translation)
            let excess = requested - requested.clamped(to: range)
            position = requested - excess + excess * maxOverscroll / (maxOverscroll + abs(excess))
        case .ended: fling(at: -component(of: pan.velocity))
        case .cancelled: springBack()
        }
    }

    private func fling(at velocity: Double) {
        let remainingDistance = velocity < 0 ? position : range.upperBound - position
        guard range.contains(position), let glide = Deceleration(velocity: velocity, maxDistance: remainingDistance)
        else {
            return springBack()
        }
        move(to: position + glide.distance, over: glide.duration, curve: glide.curve) { view in
            let overshoot = (glide.finalVelocity * 0.04).clamped(to: -view.maxOverscroll / 3...view.maxOverscroll / 3)
            guard overshoot != 0 else { return view.springBack() }
            view.move(to: view.position + overshoot, over: .milliseconds(90), curve: .easeOut) { $0.springBack() }
        }
    }

    private func springBack() {
        guard !range.contains(position) else {
            motion = .resting
            return
        }
        move(to: position.clamped(to: range), over: .milliseconds(280), curve: .easeOut) { $0.springBack() }
    }

    private func move(to target: Double, over duration: Duration, curve: Curve, then: @escaping (ScrollView) -> Void) {
        motion = .gliding
        glideShift = 0
        glidePosition = position
        animate(\ScrollView.glidePosition, to: target, over: duration, curve: curve) { [self] in then(self) }
    }

    private func showIndicator() {
        guard isMoving else { return indicator.fadeOut(over: .milliseconds(400)) }
        if showsIndicator, range.upperBound > 0 { indicator.fadeIn() }
    }
}

extension View {
    /// Scrolls each enclosing scroll view, innermost first, so that this view is wholly visible.
    public func scrollIntoView() {
        for case let scrollView as ScrollView in selfAndAncestors.dropFirst() { scrollView.scrollToVisible(self) }
    }
}
