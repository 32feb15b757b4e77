import TactusAccess
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The keypad that asks for the visitor mode's PIN before the settings open.
@MainActor final class PINPage: Page {
    private let pin: String
    private let lockout: PINLockout
    private let unlock: () -> Void
    private let header = Stack(.horizontal)
    private let titleLabel = Label(font: .title, lineLimit: 3, alignment: .center).id("page.title").flexible()
    private let keypad = GridStack(columns: .fixed(3), fillsHeight: true).layoutDirection(.leftToRight)
    private let content = Stack(.vertical, alignment: .fill)
    private var enteredDigits = "" { didSet { setNeedsUpdate() } }

    init(pin: String, lockout: PINLockout, in navigator: Navigator, unlock: @escaping () -> Void) {
        self.pin = pin
        self.lockout = lockout
        self.unlock = unlock
        super.init(in: navigator)
        let digits = "1234567890".map { DigitKey($0).id("pin.\($0)") }
        for key in digits { key.action = { [weak self, digit = key.digit] in self?.append(digit) } }
        let delete = GlyphButton(.backspace).id("pin.delete").accessibilityLabel(tr("Delete"))
        delete.action = { [weak self] in self?.receive(.delete) }
        keypad.scene { [View](digits.dropLast()) + [View(), digits[9], delete] }
        let back = GlyphButton(.arrowLeft).id("back").accessibilityLabel(tr("Back"))
        back.action = { [unowned navigator] in navigator.goBack() }
        let volume = VolumeButton(context: context).id("page.volume")
        volume.isHidden = !context.player.allowsVolumeControl
        for button in [back, volume] as [View] { button.bind { $0.size(width: $0.style.bar, height: $0.style.bar) } }
        titleLabel.accessibility { accessibility in
            accessibility.role = .textField
            accessibility.label = tr("PIN")
            accessibility.isSecure = true
        }
        header.scene { [back, titleLabel, volume] }
        scene { content.scene { [header, View().flexible().scene { keypad }] } }
    }

    override var showsMiniPlayer: Bool { false }

    /// Puts the header above the keypad, or beside it if the four rows of keys need the whole height.
    override func updateProperties() {
        let isBeside = metrics.size.height - style.bar < 4 * (style.target + style.pixel)
        content.axis = isBeside ? .horizontal : .vertical
        header.axis = isBeside ? .vertical : .horizontal
        titleLabel.aligned(.fill, .center)
        header.alignment = isBeside ? .start : .center
        header.margin(Insets(horizontal: style.edge, vertical: 0))
        let freeWidth = metrics.size.width - 3 * (style.target + style.pixel) - 2 * style.edge
        header.sizing.width = isBeside ? min(240, metrics.size.width / 3, freeWidth) : nil
        keypad.maxSize(width: 4.5 * style.bar, height: 6 * style.bar)
        titleLabel.font = sizeClass.horizontal == .compact ? .headline : .title
        titleLabel.text =
            enteredDigits.isEmpty ? tr("Enter the PIN") : String(repeating: "● ", count: enteredDigits.count)
    }

    private func append(_ digit: Character) {
        guard !lockout.isLocked else {
            return context.hud.show(tr("Too many tries"), detail: tr("Wait a minute, and try again."), icon: .warning)
        }
        enteredDigits.append(digit)
        guard enteredDigits.count == pin.count else { return }
        let isCorrect = enteredDigits == pin
        enteredDigits = ""
        lockout.recordAttempt(isCorrect: isCorrect)
        if isCorrect { unlock() } else { context.hud.show(tr("Wrong PIN"), icon: .warning) }
    }
}

extension PINPage: TextInputReceiver {
    func receive(_ key: KeyboardKey) {
        switch key {
        case .character(let character): if character.isASCII, character.isNumber { append(character) }
        case .delete: _ = enteredDigits.popLast()
        case .done: break
        }
    }
}

/// One digit of the keypad.
private final class DigitKey: FlatButton {
    let digit: Character

    init(_ digit: Character) { self.digit = digit }

    override var accessibilityLabel: String? { String(digit) }

    /// The screen reader does not name a key while a secure field is on the screen.
    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .key
    }

    override func draw(on canvas: Canvas) {
        let face = canvas.bounds.inset(by: Insets(all: 4))
        canvas.fill(face, with: Theme.fieldBackground, shape: .squircle(radius: style.inset))
        super.draw(on: canvas)
        let font = Font(size: face.height * 0.42, weight: .medium)
        canvas.draw(String(digit), in: face, font: font, color: Theme.text, alignment: .center)
    }
}
