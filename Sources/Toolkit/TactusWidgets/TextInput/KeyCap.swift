import TactusCore
import TactusGraphics
import TactusUI

/// The view of one key of an `OnScreenKeyboard`, or of the enlarged preview of a pressed key.
final class KeyCap: View, Focusable {
    enum Style { case character, function, prominent, preview }

    /// The appearance of a key.
    struct Face: Equatable {
        /// The spoken name, which is also drawn if there is no icon.
        var title: String
        var icon: Icon?
        var style = Style.character
    }

    let key: KeyboardLayout.Key
    var action: () -> Void = {}
    var face = Face(title: "") { didSet { if face != oldValue { setNeedsDisplay() } } }
    var isPressed = false { didSet { if isPressed != oldValue { setNeedsDisplay() } } }
    /// Whether the key is a Shift key that is engaged.
    var isSelected = false

    init(_ key: KeyboardLayout.Key) { self.key = key }

    var focusAction: FocusAction? { face.style == .preview ? nil : .press(action) }

    /// It is nil for the preview, which would otherwise expose the characters of a password.
    override var accessibilityLabel: String? { face.style == .preview ? nil : face.title }
    override var accessibilityValue: Double? { isSelected ? 1 : nil }

    override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .key
        accessibility.isOn = isSelected
        accessibility.isHidden = face.style == .preview
    }

    override func draw(on canvas: Canvas) {
        let gap = theme.spacing.small / 2
        let rect = canvas.bounds.inset(by: Insets(horizontal: min(gap, frame.width * 0.06), vertical: gap))
        let isPreview = face.style == .preview
        canvas.fill(rect, with: colors.fill, shape: .squircle(radius: theme.cornerRadius * (isPreview ? 1.1 : 0.6)))
        let size = min(isPreview ? .infinity : 22 * textScale, rect.width * 0.72, rect.height * (isPreview ? 0.6 : 0.8))
        if let icon = face.icon {
            return canvas.draw(icon, in: rect.placing(Size(square: size * 1.2)), color: colors.content)
        }
        var font = Font(size: size, weight: .medium, family: theme.fontFamily)
        if face.title.count > 1 {
            // A word shrinks to fit its key, whose width does not follow the text size.
            font = theme.resolve(Font.dynamic(size: 16, weight: .semibold))
            font.size = (font.size * min(1, (rect.width - 2 * gap) / max(1, width(of: face.title, in: font)))).rounded(
                .down)
        }
        canvas.draw(face.title, in: rect, font: font, color: colors.content, alignment: .center)
    }

    private var colors: (fill: Color, content: Color) {
        switch face.style {
        case .preview: (Theme.text, Theme.inverseText)
        case _ where isPressed: (Theme.text.opacity(0.45), Theme.text)
        case .character: (Theme.highlight.opacity(0.7), Theme.text)
        case .function: (Theme.highlight.opacity(0.3), Theme.text)
        case .prominent: (Theme.accent, Theme.accentText)
        }
    }
}
