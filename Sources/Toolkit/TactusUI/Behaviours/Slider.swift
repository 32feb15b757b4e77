import TactusCore
import TactusGraphics

/// A thumb on a track. It starts tracking only inside the thumb's expanded area, so a stray touch changes nothing.
///
/// The track spans the frame, and the thumb's centre travels from one end of it to the other.
public final class Slider: View {
    /// A summary of one drag, from touch-down to release.
    public struct Stroke {
        /// The touch that performs the drag.
        public let touch: Touch
        /// Whether the thumb jumped to the finger, rather than being grabbed where it was.
        public let hasSnapped: Bool
        /// The furthest that the finger went along the track from where it landed, in millimetres.
        public fileprivate(set) var reach = 0.0
    }

    /// The bar behind the thumb. Set its colours and thickness here.
    public let track = LevelBar()
    /// The view that the finger drags.
    public let thumb: View
    /// The range to which ``value`` is clamped.
    public var range: ClosedRange<Double> { didSet { if range != oldValue { show(shownValue) } } }

    /// The distance that the touch area extends beyond each edge of the thumb, in millimetres. With nil, it reaches the
    /// minimum target.
    public var thumbInsets: Insets? { didSet { window?.setNeedsFrame() } }

    /// Called as the finger moves the value.
    public var onChange: (Double) -> Void = { _ in }
    /// Called once, when the finger lifts. A cancelled touch commits nothing.
    public var onCommit: (Double) -> Void = { _ in }
    /// Called instead of ``onCommit`` when the touch is cancelled. The value stays where the finger left it.
    public var onCancel: () -> Void = {}
    /// Returns whether a release commits the value. Returning false treats an accidental touch as cancelled.
    public var shouldCommit: (Stroke) -> Bool = { _ in true }
    /// Returns the multiplier for the finger's movement, given its vertical distance from the track in millimetres.
    public var rateForDistance: (Double) -> Double = { _ in 1 }

    /// The change for one key press or knob step. With nil, it is a twentieth of the range.
    package var keyStep: Double?

    /// The touch that is dragging the thumb, or nil.
    public var touch: Touch? { stroke?.touch }
    /// The latest result of ``rateForDistance``.
    public private(set) var rate = 1.0

    enum Event { case began, moved, ended, cancelled }
    let events = Signal<Event>()
    /// Whether a touch moves the thumb to itself, rather than grabbing it where it is.
    var snapsTo: ((Touch) -> Bool)?

    private let handle: Handle
    private var shownValue: Double
    private var stroke: Stroke?
    private var drag = SliderDrag()
    /// The remaining distance of the drawn thumb from the value during `glide(to:)`, as a fraction of the track.
    private var lag = 0.0 { didSet { layOutThumb() } }

    /// Creates a slider. `thumb` may be a view of any size, and is laid out at its preferred size.
    public init(value: Double = 0, in range: ClosedRange<Double> = 0...1, thumb: View? = nil) {
        self.range = range
        self.thumb = thumb ?? View().background(Theme.text, shape: .capsule).size(width: 20, height: 20)
        shownValue = range.lowerBound
        handle = Handle()
        super.init()
        handle.slider = self
        scene {
            track
            handle.scene { self.thumb }
        }
        show(value)
    }

    /// The current value. Setting it has no effect while ``isTracking`` is true.
    public var value: Double {
        get { shownValue }
        set { if !isTracking { show(newValue) } }
    }

    /// Sets ``value`` immediately, and animates the thumb to it. It has no effect while ``isTracking`` is true.
    public func glide(to newValue: Double) { if !isTracking { moveThumb(to: newValue) } }

    /// Whether a touch is dragging the thumb.
    public var isTracking: Bool { touch != nil }

    /// The thumb's id in view descriptions. Setting `id` resets it to that id followed by `.thumb`.
    public var thumbID: String? {
        get { handle.id }
        set { handle.id = newValue }
    }

    public override var id: String? { didSet { handle.id = id.map { $0 + ".thumb" } } }

    /// The value as a fraction of the range.
    public var fraction: Double { ((value - range.lowerBound) / span).clampedToUnit }

    /// Stops tracking the finger, as if its touch had been cancelled.
    public func cancelTracking() { if let touch { touchCancelled(touch) } }

    public override var accessibilityValue: Double? { fraction }

    public override func sizeThatFits(_ available: Size) -> Size {
        Size(width: 160, height: max(thumb.preferredSize().height, track.thickness))
    }

    public override func layoutSubviews() {
        track.frame = bounds
        let size = metrics.roundedUp(thumb.preferredSize())
        handle.frame = Rect(center: Point(x: 0, y: bounds.height / 2), size: size)
        layOutThumb()
    }

    // MARK: Tracking

    /// Whether a finger lies in the thumb's expanded area.
    func thumbAreaContains(_ touch: Touch) -> Bool { handle.touchArea.contains(touch.location(in: handle)) }

    public override func touchBegan(_ touch: Touch) {
        guard !isTracking else { return }
        touch.claim(for: self)
        rate = 1
        let frame = frameInWindow
        let snaps = snapsTo?(touch) ?? false
        stroke = Stroke(touch: touch, hasSnapped: snaps)
        if snaps { moveThumb(to: range.lowerBound + touch.location(in: self).x / frame.width * span) }
        drag = SliderDrag(
            from: fraction, fingerAt: distanceFromLeadingScreenEdge(of: touch), trackWidth: frame.width,
            metrics: metrics)
        events.emit(.began)
        if snaps { onChange(value) }
    }

    public override func touchMoved(_ touch: Touch) {
        guard touch === self.touch else { return }
        let millimetre = metrics.points(millimetres: 1)
        let reach = max(stroke?.reach ?? 0, abs(touch.translation.x) / millimetre)
        stroke?.reach = reach
        let distance = abs(touch.position.y - frameInWindow.center.y) / millimetre
        rate = rateForDistance(distance)
        let before = value
        show(range.lowerBound + drag.move(to: distanceFromLeadingScreenEdge(of: touch), rate: rate) * span)
        events.emit(.moved)
        if value != before { onChange(value) }
    }

    public override func touchEnded(_ touch: Touch) {
        guard let stroke, touch === stroke.touch else { return }
        guard shouldCommit(stroke) else { return touchCancelled(touch) }
        self.stroke = nil
        events.emit(.ended)
        onCommit(value)
    }

    public override func touchCancelled(_ touch: Touch) {
        guard touch === self.touch else { return }
        stroke = nil
        events.emit(.cancelled)
        onCancel()
    }

    private func distanceFromLeadingScreenEdge(of touch: Touch) -> Double {
        isRightToLeft ? metrics.size.width - touch.position.x : touch.position.x
    }

    private var span: Double { range.upperBound - range.lowerBound }

    private func show(_ value: Double) {
        shownValue = value.isNaN ? range.lowerBound : value.clamped(to: range)
        layOutThumb()
    }

    private func moveThumb(to value: Double) {
        stopAnimating(\.lag)
        let drawn = fraction + lag
        show(value)
        lag = drawn - fraction
        animate(\.lag, to: 0, over: .milliseconds(120), curve: .easeOut)
    }

    private func layOutThumb() {
        track.level = (fraction + lag).clampedToUnit
        handle.offset.x = track.level * bounds.width
    }

    /// The thumb's container, which is the only part of the slider that has a touch area.
    private final class Handle: View {
        weak var slider: Slider?

        override var isControl: Bool { true }
        override var touchReceiver: View { slider ?? self }
        override var accessibilityValue: Double? { slider?.fraction }

        override var touchArea: Rect {
            guard let insets = slider?.thumbInsets else { return super.touchArea }
            let unit = metrics.points(millimetres: 1)
            return bounds.outset(
                by: Insets(
                    top: insets.top * unit, left: insets.left * unit, bottom: insets.bottom * unit,
                    right: insets.right * unit))
        }
    }
}
