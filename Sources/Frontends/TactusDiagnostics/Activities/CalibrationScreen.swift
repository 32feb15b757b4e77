import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// The calibration's view: a cross to touch, and a line of instruction.
final class CalibrationScreen: View {
    var isPressed = false { didSet { cross.colour = isPressed ? Color(hex: 0x7CFF6B) : .white } }

    private let cross = Cross().id("calibration.target")
    private let instruction = Label(font: Font(size: 18), lineLimit: 3, alignment: .center).id("calibration.step")
    private var target = Point.zero

    override init() {
        super.init()
        scene { [instruction, cross] }
    }

    /// Moves the cross to `target`, which is in fractions of the screen, and updates the instruction.
    func show(_ target: Point, step: Int, of count: Int) {
        self.target = target
        instruction.text = tr("Touch the centre of the cross, %1$s of %2$s", String(step), String(count))
        setNeedsLayout()
    }

    override func layoutSubviews() {
        let centre = Point(x: bounds.width * target.x, y: bounds.height * target.y)
        cross.frame = Rect(center: centre, size: Size(square: metrics.points(millimetres: 10)))
        let area = Rect(x: 12, y: bounds.height * 0.22, width: bounds.width - 24, height: bounds.height * 0.18)
        instruction.frame = area.placing(instruction.preferredSize(within: Size(width: area.width, height: .infinity)))
    }
}

/// The crosshair that marks a calibration target.
private final class Cross: View {
    var colour = Color.white { didSet { setNeedsDisplay() } }

    override func draw(on canvas: Canvas) {
        canvas.fill(bounds, with: colour.opacity(0.18), shape: .capsule)
        canvas.fill(Rect(center: bounds.center, size: Size(width: bounds.width, height: 2)), with: colour)
        canvas.fill(Rect(center: bounds.center, size: Size(width: 2, height: bounds.height)), with: colour)
    }
}
