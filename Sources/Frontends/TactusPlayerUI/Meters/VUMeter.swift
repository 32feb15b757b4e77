import Glibc
import TactusCore
import TactusGraphics
import TactusUI
import TactusUIComponents

/// An analogue VU meter. The needle's deflection is proportional to the voltage, and settles in 0.3 s.
final class VUMeter: View {
    static let aspect = 1.75
    /// The linear level that reads 0 VU: -12 dBFS, so that modern recordings just reach the red zone.
    private static let referenceLevel = 0.25
    /// The level at the end of the scale (+3 VU), relative to `referenceLevel`.
    private static let end = pow(10, 3.0 / 20)
    private static let faceColor = Color(hex: 0xF6DFAE)
    private static let red = Color(hex: 0xB3261E)

    /// The needle's position, from 0 to slightly above 1.
    private var deflection = 0.0
    private let needle = Needle()

    override init() {
        super.init()
        addSubview(needle)
    }

    override var accessibilityValue: Double? { min(1, deflection) }

    func update(_ level: Double, for seconds: Double) {
        deflection += (min(1.03, level / Self.referenceLevel / Self.end) - deflection) * (1 - exp(-seconds / 0.065))
        layoutSubviews()
    }

    override func layoutSubviews() {
        let rounded = (deflection * 400).rounded() / 400
        needle.show(
            from: point(rounded, radiusFraction: 0.42), to: point(rounded, radiusFraction: 1.06),
            width: max(1.5, bounds.width / 150))
    }

    /// Returns the point on the face at `deflection`, which is from 0 to 1.
    /// - Parameter radiusFraction: The distance from the pivot below the face, as a fraction of the scale's radius.
    private func point(_ deflection: Double, radiusFraction: Double) -> Point {
        let angle = (deflection - 0.5) * 1.35
        let radius = bounds.height * 1.02 * radiusFraction
        return Point(x: bounds.width / 2 + radius * sin(angle), y: bounds.height * 1.33 - radius * cos(angle))
    }

    override func draw(on canvas: Canvas) {
        let size = bounds.size
        let unit = bounds.width / 100
        func scalePosition(_ decibels: Double) -> Double { pow(10, decibels / 20) / Self.end }
        func arc(from start: Double, to end: Double, radiusFraction: Double) -> Outline {
            .through((0...24).map { point(start + (end - start) * Double($0) / 24, radiusFraction: radiusFraction) })
        }
        let face = Surface(size: metrics.pixels(bounds).size, extent: size, isOpaque: true) { pen in
            pen.fill(.rounded(bounds, radius: 0), with: .color(Theme.background))
            let glow = Point(x: size.width / 2, y: size.height)
            pen.fill(
                .rounded(bounds, radius: 3 * unit),
                with: .radial(
                    [Self.faceColor, Self.faceColor, Color(hex: 0xD9A85C)], center: glow, radius: size.width * 0.8))
            pen.stroke(
                arc(from: 0, to: scalePosition(0), radiusFraction: 0.93), width: 0.6 * unit,
                with: .color(Theme.inverseText))
            pen.stroke(
                arc(from: scalePosition(0), to: 1, radiusFraction: 0.935), width: 1.3 * unit, with: .color(Self.red))
            for mark in [-20.0, -10, -7, -5, -3, -2, -1, 0, 1, 2, 3] {
                let tick = Outline.through([
                    point(scalePosition(mark), radiusFraction: 0.93), point(scalePosition(mark), radiusFraction: 1),
                ])
                pen.stroke(tick, width: 0.6 * unit, with: .color(mark < 0 ? Theme.inverseText : Self.red))
            }
        }
        canvas.draw(face, in: canvas.bounds)
        guard unit > 1.6 else { return }
        func drawLabel(_ text: String, at center: Point, size: Double, color: Color) {
            let area = Rect(center: center, size: Size(square: 16 * unit))
            canvas.draw(
                text, in: area, font: Font(size: size * unit, weight: .semibold), color: color, alignment: .center)
        }
        for mark in [-20, -10, -5, -3, 0, 3] {
            drawLabel(
                String(abs(mark)), at: point(scalePosition(Double(mark)), radiusFraction: 1.09), size: 5.5,
                color: mark < 0 ? Theme.inverseText : Self.red)
        }
        drawLabel("VU", at: point(0.5, radiusFraction: 0.62), size: 7, color: Theme.inverseText.opacity(0.8))
    }
}

/// The needle of a `VUMeter`. Its frame is the line's bounding box, which minimises the area to redraw.
private final class Needle: View {
    private var line = (from: Point.zero, to: Point.zero, width: 0.0)

    func show(from: Point, to: Point, width: Double) {
        guard line != (from, to, width) else { return }
        line = (from, to, width)
        let boundingRect = Rect(x: min(from.x, to.x), y: to.y, width: abs(to.x - from.x), height: from.y - to.y)
        frame = metrics.points(metrics.pixels(boundingRect.outset(by: Insets(all: width + 1))))
        setNeedsDisplay()
    }

    override func draw(on canvas: Canvas) {
        let picture = Surface(size: metrics.pixels(canvas.bounds).size, extent: canvas.bounds.size) { pen in
            pen.stroke(
                .through([line.from - frame.origin, line.to - frame.origin]), width: line.width,
                with: .color(Theme.inverseText)
            )
        }
        canvas.draw(picture, in: canvas.bounds)
    }
}
