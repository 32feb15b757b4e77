import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// A field for one line of text, which is typed on an on-screen or a hardware keyboard.
public final class TextField: FlatButton {
    /// The rule for engaging Shift automatically.
    public enum Capitalization: Sendable {
        /// Shift is never engaged automatically.
        case none
        /// Shift is engaged at the start, and after a full stop, a question mark or an exclamation mark and a space.
        case sentences
        /// Shift is engaged at the start, and after a space.
        case words
    }

    /// The time for which the last typed character of a password is visible.
    private static let revealDuration = Duration.seconds(1)
    private static let maskCharacter = "•"

    /// The spoken name.
    public var label: String { didSet { if label != oldValue { setNeedsUpdate() } } }
    /// The text. Setting it moves the caret to the end, and does not call ``onChange``.
    public var text: String {
        get { textBeforeCaret + textAfterCaret }
        set { if newValue != text { setText(before: newValue, after: "") } }
    }
    /// The hint that an empty field shows. With nil it is ``label``.
    public var placeholder: String? { didSet { if placeholder != oldValue { setNeedsUpdate() } } }
    /// The layout of the keyboard that the field opens.
    public let keyboardType: KeyboardType
    /// Whether the text is masked on the screen, in speech and in view descriptions.
    public var isSecure: Bool { didSet { if isSecure != oldValue { setNeedsUpdate() } } }
    /// The greatest number of characters that the user can type.
    public var maxLength = 1000
    /// The rule for engaging Shift automatically.
    public var capitalization = Capitalization.none { didSet { updateShift() } }
    /// The title of the done key on the keyboard that the field opens. With nil it is "Done".
    public var doneTitle: String?
    /// A keyboard that the caller lays out and that types into this field. With nil, the field opens one of its own.
    public var keyboard: OnScreenKeyboard? {
        didSet {
            keyboard?.onKey = { [weak self] in self?.handle($0) }
            keyboard?.onCaretMove = { [weak self] offset in
                guard let self else { return }
                moveCaret(by: line.layoutDirection == .rightToLeft ? -offset : offset)
            }
            updateShift()
            setNeedsUpdate()
        }
    }
    /// Called with the new text after each edit by the user.
    public var onChange: (String) -> Void = { _ in }
    /// Called with the text when the user presses the done key.
    public var onSubmit: (String) -> Void

    private var textBeforeCaret: String
    private var textAfterCaret = ""
    private var isRevealed = false { didSet { setNeedsUpdate() } }
    private let revealTimer = Countdown()
    /// The x coordinate in `line` of the touch that is being released, at which the caret is placed.
    private var tapX: Double?
    private weak var editor: TextEditorPanel?
    private let line = TextLine().flexible().minSize(width: 110)
    private let revealButton = GlyphButton(.eye, color: Theme.dimText).collapsible(priority: 1)
    private let clearButton = GlyphButton(.close, color: Theme.dimText).collapsible(priority: 0)

    /// Creates a field. One of `keyboardType` `.password` is secure.
    public init(
        _ label: String, text: String = "", placeholder: String? = nil, keyboardType: KeyboardType = .text,
        onSubmit: @escaping (String) -> Void = { _ in }
    ) {
        self.label = label
        self.placeholder = placeholder
        self.keyboardType = keyboardType
        self.onSubmit = onSubmit
        textBeforeCaret = text
        isSecure = keyboardType == .password
        super.init()
        action = { [unowned self] in handleTap() }
        revealButton.action = { [unowned self] in isRevealed.toggle() }
        clearButton.action = { [unowned self] in edit(before: "", after: "") }
        addSubview(Stack(.horizontal, alignment: .fill) { [line, revealButton, clearButton] })
    }

    /// Whether a keyboard is visible for this field.
    public var isEditing: Bool { keyboard.map { !$0.isHidden } ?? (editor?.window != nil) }

    /// Unhides ``keyboard``, or if that is nil, opens a keyboard over the window.
    public func beginEditing() {
        guard !isEditing else { return }
        keyboard?.isHidden = false
        setNeedsUpdate()
        guard keyboard == nil else { return }
        let newEditor = TextEditorPanel(editing: self)
        editor = newEditor
        newEditor.show(in: window)
    }

    /// Hides the keyboard without calling ``onSubmit``. The text is kept.
    public func endEditing() {
        keyboard?.isHidden = true
        editor?.dismiss()
        setNeedsUpdate()
    }

    public override var id: String? {
        didSet {
            revealButton.id = makePartID("reveal")
            clearButton.id = makePartID("clear")
        }
    }

    /// The frame without the buttons at its end.
    public override var touchArea: Rect {
        let buttonsWidth = [revealButton, clearButton].reduce(0) { $0 + ($1.isHidden ? 0 : $1.frame.width) }
        return bounds.inset(by: Insets(right: buttonsWidth))
    }

    public override var accessibilityLabel: String? { isSecure ? mask(text) : text }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .textField
        accessibility.label = label
        accessibility.value = isSecure || text.isEmpty ? nil : text
        accessibility.isSecure = isSecure
        accessibility.actions = text.isEmpty ? [] : [AccessibilityAction(tr("Clear text"), handler: clearButton.action)]
    }

    public override func updateProperties() {
        super.updateProperties()
        let isMasked = isSecure && !isRevealed
        let visibleCount = revealTimer.isRunning ? 1 : 0
        let maskedPrefix = mask(String(textBeforeCaret.dropLast(visibleCount))) + textBeforeCaret.suffix(visibleCount)
        line.content = TextLine.Content(
            textBeforeCaret: isMasked ? maskedPrefix : textBeforeCaret,
            textAfterCaret: isMasked ? mask(textAfterCaret) : textAfterCaret, placeholder: placeholder ?? label,
            showsCaret: keyboard != nil && isEditing)
        line.margin(Insets(horizontal: theme.spacing.medium, vertical: theme.spacing.medium))
        line.layoutDirection(isSecure ? .leftToRight : textDirection)
        revealButton.isHidden = !isSecure || keyboard == nil
        revealButton.isOn = isRevealed
        revealButton.caption = tr("Show password")
        clearButton.isHidden = keyboard == nil
        clearButton.isEnabled = !text.isEmpty
        clearButton.caption = tr("Clear text")
    }

    public override func windowDidChange() {
        guard window == nil else { return }
        editor?.removeFromSuperview()
        revealTimer.cancel()
        isRevealed = false
    }

    public override func draw(on canvas: Canvas) {
        let shape = Shape.squircle(radius: theme.cornerRadius)
        canvas.fill(
            makeFaceRect(in: canvas.bounds), with: isPressed ? Theme.highlight : Theme.fieldBackground, shape: shape)
    }

    public override func touchEnded(_ touch: Touch) {
        tapX = touch.location(in: line).x
        super.touchEnded(touch)
        tapX = nil
    }

    /// The direction of the first letter, or nil for an empty field, which follows the window.
    private var textDirection: LayoutDirection? {
        guard !text.isEmpty else { return nil }
        let hebrewAndArabic: ClosedRange<Unicode.Scalar> = "\u{590}"..."\u{8FF}"
        let firstLetter = text.unicodeScalars.first(where: \.properties.isAlphabetic)
        return firstLetter.map(hebrewAndArabic.contains) == true ? .rightToLeft : .leftToRight
    }

    private func mask(_ text: String) -> String { String(repeating: Self.maskCharacter, count: text.count) }

    private func handleTap() {
        guard isEditing, let tapX else { return beginEditing() }
        moveCaret(by: line.countCharacters(to: tapX))
    }

    private func moveCaret(by characterCount: Int) {
        let caretIndex = max(0, textBeforeCaret.count + characterCount)
        setText(before: String(text.prefix(caretIndex)), after: String(text.dropFirst(caretIndex)))
    }

    private func handle(_ key: KeyboardKey) {
        switch key {
        case .character(let character):
            guard (text + [character]).count <= maxLength else { return }
            edit(before: textBeforeCaret + [character], after: textAfterCaret)
            // The digits of a PIN are never shown, since a keypad's keys are too large to miss.
            guard isSecure, !keyboardType.isKeypad, !text.isEmpty else { return }
            revealTimer.start(Self.revealDuration, on: window?.scheduler) { [weak self] in self?.setNeedsUpdate() }
        case .delete:
            if !textBeforeCaret.isEmpty { edit(before: String(textBeforeCaret.dropLast()), after: textAfterCaret) }
        case .done: onSubmit(text)
        }
    }

    private func edit(before: String, after: String) {
        setText(before: before, after: after)
        if keyboard != nil { beginEditing() }
        onChange(text)
    }

    private func setText(before: String, after: String) {
        textBeforeCaret = before
        textAfterCaret = after
        revealTimer.cancel()
        updateShift()
        setNeedsUpdate()
    }

    private func updateShift() {
        let startsWord = textBeforeCaret.last ?? " " == " "
        switch capitalization {
        case .none: break
        case .words: keyboard?.setAutomaticShift(startsWord)
        case .sentences:
            keyboard?.setAutomaticShift(startsWord && ".?!".contains(textBeforeCaret.last { $0 != " " } ?? "."))
        }
    }
}

extension TextField: Focusable {
    /// Shows the keyboard. While that is visible it is nil, so that the field's buttons take the focus.
    public var focusAction: FocusAction? { isEnabled && !isEditing ? .press(action) : nil }
}
