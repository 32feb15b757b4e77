import TactusCore
import TactusGraphics
import TactusUI

/// The display test's picture: a one-pixel border, labelled corners, colour bars, a grey ramp and a ruler.
final class TestPattern: View {
    private static let bars: [(name: String, colour: UInt32)] = [
        ("Red", 0xFF0000), ("Green", 0x00FF00), ("Blue", 0x0000FF), ("Cyan", 0x00FFFF), ("Magenta", 0xFF00FF),
        ("Yellow", 0xFFFF00),
    ]
    private let font = Font(size: 14)
    private let caption: String
    private let ruler = Ruler().id("test.ruler")

    init(caption: String) {
        self.caption = caption
        super.init()
        id = "test.pattern"
        addSubview(ruler)
    }

    override func layoutSubviews() {
        let size = Size(width: metrics.points(millimetres: Double(Ruler.millimetres)), height: 40)
        ruler.frame = band(0.62, to: 0.8).placing(size)
    }

    override func draw(on canvas: Canvas) {
        let pixel = Size(width: 1 / metrics.pixelsPerPoint.width, height: 1 / metrics.pixelsPerPoint.height)
        canvas.fill(bounds, with: .white)
        canvas.fill(bounds.inset(by: Insets(horizontal: pixel.width, vertical: pixel.height)), with: .black)
        for (row, alignment) in [("Top", Alignment.start), ("Bottom", .end)] {
            let inside = bounds.inset(by: Insets(all: 6))
            let line = inside.placing(Size(width: inside.width, height: font.lineHeight), vertically: alignment)
            canvas.draw("\(row) left", in: line, font: font, color: .white)
            canvas.draw("\(row) right", in: line, font: font, color: .white, alignment: .end)
        }
        for (bar, cell) in zip(Self.bars, columns(Self.bars.count, of: band(0.12, to: 0.44))) {
            let colour = Color(hex: bar.colour)
            canvas.fill(cell, with: colour)
            canvas.draw(
                bar.name, in: cell, font: font, color: colour.luminance > 0.25 ? .black : .white, alignment: .center)
        }
        for (step, cell) in columns(256, of: band(0.46, to: 0.58)).enumerated() {
            canvas.fill(cell, with: Color.black.mixed(with: .white, by: Double(step) / 255))
        }
        canvas.draw(caption, in: band(0.81, to: 0.89), font: font, color: .white, alignment: .center)
    }

    /// Returns the full-width strip from `top` to `bottom`, which are fractions of the view's height.
    private func band(_ top: Double, to bottom: Double) -> Rect {
        Rect(x: 6, y: bounds.height * top, width: bounds.width - 12, height: bounds.height * (bottom - top))
    }

    private func columns(_ count: Int, of area: Rect) -> [Rect] {
        let width = area.width / Double(count)
        return (0..<count).map { Rect(x: area.x + Double($0) * width, y: area.y, width: width, height: area.height) }
    }
}

/// A ruler that is 50 mm long on the screen if the panel's physical size is configured correctly.
private final class Ruler: View {
    static let millimetres = 50

    override func draw(on canvas: Canvas) {
        let line = 1 / metrics.pixelsPerPoint.width
        canvas.fill(Rect(x: 0, y: 0, width: bounds.width, height: 2), with: .white)
        for mark in 0...Self.millimetres {
            let x = bounds.width * Double(mark) / Double(Self.millimetres)
            canvas.fill(
                Rect(x: x, y: 0, width: line, height: mark % 10 == 0 ? 20 : mark % 5 == 0 ? 14 : 8), with: .white)
            guard mark % 10 == 0 else { continue }
            let label = Rect(x: x - 30, y: 22, width: 60, height: 18)
            canvas.draw(
                mark == Self.millimetres ? "\(mark) mm" : "\(mark)", in: label, font: Font(size: 12), color: .white,
                alignment: .center)
        }
    }
}
