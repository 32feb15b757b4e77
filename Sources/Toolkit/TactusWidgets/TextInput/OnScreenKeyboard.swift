import TactusCore
import TactusLocalization
import TactusUI

/// A keyboard or keypad with the letters of the window's language.
///
/// A key fires on release, so the user can slide to another key first. A pressed character that is smaller than a touch
/// target shows an enlarged preview.
public final class OnScreenKeyboard: View {
    private typealias Key = KeyboardLayout.Key
    private enum ShiftState { case off, once, locked }

    private static let margin = Insets(horizontal: 0, vertical: 3)
    private static let maxWidth = (letters: 900.0, keypad: 480.0)
    /// The width in millimetres that a key needs with `keepsStandardRows`, which 12 keys have on the smallest panel.
    private static let narrowKeyWidth = 4.0
    /// The longest interval between two presses of Shift that locks it.
    private static let capsLockInterval = Duration.milliseconds(500)

    /// The layout.
    public let type: KeyboardType
    /// The title of the done key. With nil it is "Done".
    public var doneTitle: String? { didSet { updateKeyFaces() } }
    /// Called for each key that the user presses, except Shift and the keys that change the alphabet.
    public var onKey: (KeyboardKey) -> Void = { _ in }

    /// Whether the letters keep their standard rows even where that makes keys narrower than a touch target.
    package var keepsStandardRows = false {
        didSet { if keepsStandardRows != oldValue { invalidateIntrinsicContentSize() } }
    }
    /// Called with -1 or 1 for the left or right arrow of a hardware keyboard.
    var onCaretMove: (Int) -> Void = { _ in }

    private var alphabets: [Alphabet] = [] { didSet { if alphabets != oldValue { alphabetIndex = 0 } } }
    private var alphabetIndex = 0 { didSet { invalidateIntrinsicContentSize() } }
    private var shiftState = ShiftState.off { didSet { if shiftState != oldValue { updateKeyFaces() } } }
    private var lastShiftTime: Duration?
    private var layout: KeyboardLayout?
    private var keyCaps: [KeyCap] = []
    private var touches: [Touch] = [] { didSet { updatePressedKeys() } }
    private let deleteRepeater = AutoRepeater()
    private let preview = KeyCap(.space).id("keyboard.preview").hidden()

    /// Creates a keyboard. Assign it to a text field's `keyboard`, or set ``onKey``.
    public init(_ type: KeyboardType, doneTitle: String? = nil) {
        self.type = type
        self.doneTitle = doneTitle
        super.init()
        // Physical keyboards are not mirrored in right-to-left languages.
        background(Theme.raisedBackground).layoutDirection(.leftToRight)
        preview.face.style = .preview
        updateProperties()
    }

    /// Sets whether the next letter is upper case, unless Shift is locked.
    func setAutomaticShift(_ isShifted: Bool) { if shiftState != .locked { shiftState = isShifted ? .once : .off } }

    public override var isControl: Bool { true }
    public override var touchArea: Rect { bounds }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .group
        accessibility.label = tr("Keyboard")
    }

    public override func updateProperties() {
        alphabets = Alphabet.makeAll(for: type, languageCode: window?.language ?? Language.current.code)
    }

    public override func sizeThatFits(_ available: Size) -> Size {
        let width = available.width.isFinite ? available.width : maxKeyAreaWidth
        let rowCount = makeLayout(in: Size(width: width, height: available.height)).rowCount
        let keyHeight = max(metrics.controlSide, 50) + metrics.pixelSide
        let height = Double(rowCount) * keyHeight + Self.margin.top + Self.margin.bottom
        return Size(width: width, height: min(available.height, height))
    }

    public override func layoutSubviews() {
        let newLayout = makeLayout(in: bounds.size)
        if newLayout != layout { makeKeyCaps(for: newLayout) }
        var remaining = getKeyArea(in: bounds.size)
        let totalHeight = remaining.height
        var unplacedCaps = keyCaps[...]
        for row in newLayout.rows {
            let rowHeight = totalHeight * row.heightFraction
            let widths = row.getKeyWidths(across: remaining.width)
            var line = remaining.cut(rowHeight, from: .top).placing(Size(width: widths.reduce(0, +), height: rowHeight))
            for width in widths { unplacedCaps.popFirst()?.frame = line.cut(width, from: .left) }
        }
        updateKeyFaces()
    }

    public override func touchBegan(_ touch: Touch) {
        // An enclosing view must not treat a slide between keys as a swipe.
        touch.claim(for: self)
        touches.append(touch)
        guard findKeyCap(under: touch)?.key == .delete else { return }
        deleteRepeater.start(in: window) { [weak self] in
            guard let self, touches.contains(where: { self.findKeyCap(under: $0)?.key == .delete }) else {
                return false
            }
            onKey(.delete)
            return true
        }
    }

    public override func touchMoved(_ touch: Touch) { updatePressedKeys() }
    public override func touchCancelled(_ touch: Touch) { touches.removeAll { $0 === touch } }

    public override func touchEnded(_ touch: Touch) {
        touchCancelled(touch)
        let hasRepeated = deleteRepeater.stop()
        if let cap = findKeyCap(under: touch), !(hasRepeated && cap.key == .delete) { cap.action() }
    }

    // MARK: Layout

    private var maxKeyAreaWidth: Double { type.isKeypad ? Self.maxWidth.keypad : Self.maxWidth.letters }

    private func getKeyArea(in size: Size) -> Rect {
        var area = Rect(origin: .zero, size: size).inset(by: Self.margin)
        area.x += max(0, area.width - maxKeyAreaWidth) / 2
        area.width = min(area.width, maxKeyAreaWidth)
        return area
    }

    private func makeLayout(in size: Size) -> KeyboardLayout {
        let area = getKeyArea(in: size).size
        var target = metrics.roundedUp(Size(square: metrics.points(millimetres: 10)))
        guard !type.isKeypad else { return KeyboardLayout(keypad: type, sizing: KeySizing(area: area, target: target)) }
        if keepsStandardRows { target.width = metrics.points(millimetres: Self.narrowKeyWidth) }
        let template = KeyboardTemplate.choose(
            for: alphabets, type: type, sizing: KeySizing(area: area, target: target))
        return template.makeLayout(for: alphabets[alphabetIndex])
    }

    /// The alphabet that the letters key selects: the first one, or from there the Latin one.
    private var lettersIndex: Int { alphabetIndex > 0 ? 0 : alphabets.firstIndex(where: \.hasCase) ?? 0 }

    /// Creates the views of `newLayout`. Those of keys that remain are reused, so that one of them keeps the focus.
    private func makeKeyCaps(for newLayout: KeyboardLayout) {
        layout = newLayout
        keyCaps = newLayout.rows.flatMap(\.keys).map { key in keyCaps.first { $0.key == key } ?? makeKeyCap(for: key) }
        scene { keyCaps + [preview] }
    }

    private func makeKeyCap(for key: Key) -> KeyCap {
        let name =
            switch key {
            case .space: "space"
            case .character(let character): String(character)
            case .delete: "delete"
            case .done: "done"
            case .shift: "shift"
            case .nextAlphabet: "layout"
            case .letters: "letters"
            }
        let cap = KeyCap(key).id("key." + name)
        cap.shapeTextInBackground()
        cap.action = { [weak self] in self?.press(key) }
        return cap
    }

    private func updateKeyFaces() {
        for cap in keyCaps {
            cap.face = makeFace(for: cap.key)
            cap.isSelected = cap.key == .shift && shiftState != .off
        }
    }

    private func makeFace(for key: Key) -> KeyCap.Face {
        switch key {
        case .space: KeyCap.Face(title: tr("space"))
        case .character(let character): KeyCap.Face(title: String(applyShift(to: character)))
        case .delete: KeyCap.Face(title: tr("Backspace"), icon: .backspace, style: .function)
        case .done: KeyCap.Face(title: doneTitle ?? tr("Done"), style: .prominent)
        case .shift:
            KeyCap.Face(
                title: tr("Shift"), icon: shiftState == .off ? .shift : shiftState == .once ? .shiftOn : .capsLock,
                style: .function)
        case .nextAlphabet: KeyCap.Face(title: alphabets[(alphabetIndex + 1) % alphabets.count].name, style: .function)
        case .letters: KeyCap.Face(title: alphabets[lettersIndex].name, style: .function)
        }
    }

    // MARK: Input

    private func applyShift(to character: Character) -> Character {
        shiftState == .off ? character : character.uppercaseCharacter
    }

    private func press(_ key: Key) {
        let previousShiftTime = lastShiftTime.take()
        switch key {
        case .character(let character):
            let typedCharacter = applyShift(to: character).insertedCharacter
            setAutomaticShift(false)
            onKey(.character(typedCharacter))
        case .delete: onKey(.delete)
        case .done: onKey(.done)
        case .nextAlphabet: alphabetIndex = (alphabetIndex + 1) % alphabets.count
        case .letters: alphabetIndex = lettersIndex
        case .shift:
            let now = window?.scheduler.now ?? .zero
            let isDoublePress = previousShiftTime.map { now - $0 <= Self.capsLockInterval } ?? false
            lastShiftTime = isDoublePress || shiftState == .locked ? nil : now
            shiftState = isDoublePress ? .locked : shiftState == .off ? .once : .off
        }
    }

    /// Returns the key nearest to `touch`, or nil if the touch is more than half a target outside the keys.
    private func findKeyCap(under touch: Touch) -> KeyCap? {
        let point = touch.location(in: self)
        guard getKeyArea(in: bounds.size).outset(by: Insets(all: metrics.controlSide / 2)).contains(point) else {
            return nil
        }
        /// Returns the distance to `cap`, weighted so that a key in the touched row is always nearest.
        func getDistance(to cap: KeyCap) -> Double {
            let frame = cap.frame
            return max(0, frame.x - point.x, point.x - frame.maxX) + 100
                * max(0, frame.y - point.y, point.y - frame.maxY)
        }
        return keyCaps.min { getDistance(to: $0) < getDistance(to: $1) }
    }

    private func updatePressedKeys() {
        let pressedCaps = touches.compactMap { findKeyCap(under: $0) }
        for cap in keyCaps { cap.isPressed = pressedCaps.contains { $0 === cap } }
        guard let cap = pressedCaps.last, min(cap.frame.width, cap.frame.height) < metrics.controlSide else {
            preview.isHidden = true
            return
        }
        let side = max(metrics.controlSide, 76)
        let x = (cap.frame.center.x - side / 2).clamped(to: 0...max(0, bounds.width - side))
        preview.frame = Rect(x: x, y: max(-frameInWindow.y, cap.frame.y - side * 1.15), width: side, height: side)
        preview.face = KeyCap.Face(title: cap.face.title, icon: cap.face.icon, style: .preview)
        preview.isHidden = false
    }
}

extension OnScreenKeyboard: TextInputReceiver {
    /// A keypad ignores the characters that it has no key for.
    package func receive(_ key: KeyboardKey) {
        if type.isKeypad, case .character(let character) = key {
            guard keyCaps.contains(where: { $0.key == .character(character) }) else { return }
        }
        onKey(key)
    }

    package func moveCaret(by offset: Int) { onCaretMove(offset) }
}
