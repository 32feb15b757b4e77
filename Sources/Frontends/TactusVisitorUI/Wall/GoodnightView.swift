import TactusCore
import TactusGraphics
import TactusUI

/// A picture of a sleeping moon over hills, which tells a child that listening is over, above a message for adults.
final class GoodnightView: View {
    private static let skyColor = Color(hex: 0x1B1747)
    private static let hillColors = [Color(hex: 0x2C2668), Color(hex: 0x100D2E)]
    private static let starColors = [0xFFF3C4, 0x9CD2FF, 0xFFB8D6].map { Color(hex: $0) }
    private static let starCount = 26
    private static let star = Icon(
        .fill(
            .lines((12, 2), (14.4, 9.6), (22, 12), (14.4, 14.4), (12, 22), (9.6, 14.4), (2, 12), (9.6, 9.6)).closed(),
            rounding: 0.6))

    /// The heading.
    let title = Label(font: .dynamic(size: 28, weight: .bold), lineLimit: 2, alignment: .center).id("goodnight.title")
    /// The explanation below the heading.
    let message = Label(font: .body, color: Theme.secondaryText, lineLimit: 4, alignment: .center).id("goodnight.text")

    private let texts = Stack(.vertical, spacing: 4, alignment: .fill)
    private let content = Stack(.vertical, spacing: 12)

    override init() {
        super.init()
        let moon = SleepingMoon().flexible().aspectRatio(1).maxSize(width: 300, height: 300)
        texts.scene { [title, message] }
        title.accessibilityRole(.heading)
        message.accessibilityRole(.alert)
        content.scene { [moon.minSize(width: 70, height: 70), texts] }.bind { content in
            let isLow = content.sizeClass.vertical == .compact && !content.sizeClass.isPortrait
            content.axis = isLow ? .horizontal : .vertical
            // The bottom margin keeps the text above the hills.
            content.padding = Insets(top: 12, left: 12, bottom: 0.1 * content.metrics.size.height, right: 12)
        }
        clipsToBounds = true
        // It is night in every theme.
        keepingDarkColors().background(Self.skyColor).addSubview(content)
    }

    /// Redraws the stars, which avoid the text.
    override func layoutSubviews() {
        super.layoutSubviews()
        setNeedsDisplay()
    }

    override func draw(on canvas: Canvas) {
        let size = canvas.bounds.size
        let textArea = texts.frame.outset(by: Insets(all: 4))
        for index in 1...Self.starCount {
            let position = Point.makeScattered(index: index)
            let center = Point(x: position.x * size.width, y: position.y * size.height * 0.8)
            let frame = Rect(center: center, size: Size(square: Double(10 + index % 3 * 6)))
            guard frame.intersection(textArea).isEmpty else { continue }
            canvas.draw(Self.star, in: frame, color: Self.starColors[index / 2 % Self.starColors.count])
        }
        for (index, color) in Self.hillColors.enumerated() {
            let origin = Point(x: size.width * (index == 0 ? -0.2 : 0.35), y: size.height * (index == 0 ? 0.9 : 0.93))
            canvas.fill(
                Rect(origin: origin, size: Size(width: size.width * 0.85, height: size.height * 0.4)), with: color,
                shape: .capsule)
        }
    }
}

/// A full moon with closed eyes and a smile.
private final class SleepingMoon: View {
    private static let face = Icon(
        .stroke(.arc(x: 8.4, y: 10.6, radius: 1.7, from: 20, to: 160), width: 0.7),
        .stroke(.arc(x: 15.6, y: 10.6, radius: 1.7, from: 20, to: 160), width: 0.7),
        .stroke(.arc(x: 12, y: 14.2, radius: 2.2, from: 35, to: 145), width: 0.7))
    private static let cheeks = Icon(
        .fill(.circle(x: 6.4, y: 14.4, radius: 1.3)), .fill(.circle(x: 17.6, y: 14.4, radius: 1.3)))

    override func draw(on canvas: Canvas) {
        let moonColor = Color(hex: 0xFFE28A)
        canvas.fill(canvas.bounds, with: moonColor.opacity(0.14), shape: .capsule)
        canvas.fill(canvas.bounds.inset(by: Insets(all: canvas.bounds.width * 0.1)), with: moonColor, shape: .capsule)
        canvas.draw(Self.cheeks, in: canvas.bounds, color: Color(hex: 0xFFB199))
        canvas.draw(Self.face, in: canvas.bounds, color: Color(hex: 0x5A3E12))
    }
}
