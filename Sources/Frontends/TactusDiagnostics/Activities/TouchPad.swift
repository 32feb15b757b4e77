import TactusCore
import TactusGraphics
import TactusUI

/// The touch test's view, which draws a crosshair through each finger and a trail behind it.
final class TouchPad: View {
    private static let colours = [0x4DD0FF, 0xFF8A4D, 0x7CFF6B, 0xFF6BD5, 0xFFE14D].map { Color(hex: $0) }
    private static let maxTrailLength = 400

    private(set) var contactCount = 0
    private(set) var maxSimultaneousCount = 0
    private var fingers: [(touch: Touch, colour: Color)] = []
    private var trail: [(position: Point, colour: Color)] = []

    override var isControl: Bool { true }
    override var accessibilityLabel: String? { "\(fingers.count) down, \(contactCount) in all" }

    override func touchBegan(_ touch: Touch) {
        fingers.append((touch, Self.colours[contactCount % Self.colours.count]))
        contactCount += 1
        maxSimultaneousCount = max(maxSimultaneousCount, fingers.count)
        touchMoved(touch)
    }

    override func touchMoved(_ touch: Touch) {
        trail += fingers.filter { $0.touch === touch }.map { (touch.position, $0.colour) }
        trail.removeFirst(max(0, trail.count - Self.maxTrailLength))
        setNeedsDisplay()
    }

    override func touchEnded(_ touch: Touch) {
        fingers.removeAll { $0.touch === touch }
        setNeedsDisplay()
    }

    override func touchCancelled(_ touch: Touch) { touchEnded(touch) }

    override func draw(on canvas: Canvas) {
        let caption = contactCount == 0 ? "Draw with one finger or several" : accessibilityLabel ?? ""
        canvas.draw(caption, in: bounds, font: Font(size: 18), color: .white.opacity(0.6), alignment: .center)
        for (position, colour) in trail {
            canvas.fill(Rect(center: position, size: Size(square: 5)), with: colour, shape: .capsule)
        }
        for (touch, colour) in fingers {
            canvas.fill(
                Rect(center: touch.position, size: Size(square: metrics.points(millimetres: 16))),
                with: colour.opacity(0.4), shape: .capsule)
            canvas.fill(Rect(x: 0, y: touch.position.y - 0.75, width: bounds.width, height: 1.5), with: colour)
            canvas.fill(Rect(x: touch.position.x - 0.75, y: 0, width: 1.5, height: bounds.height), with: colour)
        }
    }
}
