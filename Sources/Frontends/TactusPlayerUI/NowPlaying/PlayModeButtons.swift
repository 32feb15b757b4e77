import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusWidgets

/// An icon button for a mode, which has the accent colour and a dot beneath it while the mode is on.
final class ModeButton: Button {
    var icon: Icon { didSet { if icon != oldValue { setNeedsDisplay() } } }
    var iconSide = 0.0 { didSet { if iconSide != oldValue { setNeedsDisplay() } } }
    var isOn = false { didSet { if isOn != oldValue { setNeedsDisplay() } } }
    /// The name of the mode, which is spoken and not drawn.
    var title: Message

    init(_ icon: Icon, title: Message) {
        self.icon = icon
        self.title = title
        super.init {}
        accessibilityToggle { [unowned self] in isOn }
    }

    override var accessibilityLabel: String? { title.localized }
    override var accessibilityValue: Double? { isOn ? 1 : 0 }

    override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let area = canvas.bounds.placing(Size(square: iconSide))
        canvas.draw(icon, in: area, color: isOn ? Theme.accent : Theme.secondaryText)
        guard isOn else { return }
        let dot = Rect(center: Point(x: area.center.x, y: area.maxY + 4), size: Size(square: 5))
        canvas.fill(dot, with: Theme.accent, shape: .capsule)
    }
}

/// A button that shows an audiobook's speed. A tap selects the next of the usual speeds, and a long press lists all.
final class SpeedButton: Button, Focusable {
    private static let tapSpeeds: [Double] = [0.75, 1, 1.25, 1.5, 1.75, 2]

    var speed = 1.0 { didSet { if speed != oldValue { setNeedsDisplay() } } }
    private let context: ScreenContext

    init(context: ScreenContext) {
        self.context = context
        super.init {}
        action = { [unowned self] in context.send(.setSpeed(Self.tapSpeeds.first { $0 > speed } ?? Self.tapSpeeds[0])) }
        gesture(LongPressGestureRecognizer { [unowned self] _ in showSpeeds() })
    }

    var focusAction: FocusAction? { .press(action, hold: { [unowned self] in showSpeeds() }) }
    override var accessibilityLabel: String? { speed.speedText }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.label = tr("Speed")
        accessibility.value = speed.speedText
    }

    override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let font = Font(size: min(20, frame.width * 0.31), weight: .semibold)
        let color = speed == 1 ? Theme.secondaryText : Theme.accent
        canvas.draw(speed.speedText, in: canvas.bounds, font: font, color: color, alignment: .center)
    }

    private func showSpeeds() {
        Sheet.makeSpeedPicker(selectedSpeed: speed) { [context] in context.send(.setSpeed($0)) }.show(in: window)
    }
}

extension Sheet {
    /// Creates a sheet that lists `Command.speedChoices`.
    static func makeSpeedPicker(selectedSpeed: Double, onSelect: @escaping (Double) -> Void) -> Sheet {
        let speeds = Command.speedChoices
        return Sheet(
            title: tr("Speed"), choices: speeds.map { Choice(JSON.number($0).description, $0.speedText) },
            selectedIndex: speeds.firstIndex(of: selectedSpeed)
        ) { onSelect(speeds[$0]) }
    }
}
