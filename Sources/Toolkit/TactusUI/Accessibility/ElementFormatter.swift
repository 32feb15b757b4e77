import TactusCore
import TactusLocalization

/// The converter from an element to its spoken text: label, value, state and role.
@MainActor
struct ElementFormatter {
    /// Whether character keys are spoken without their character, because a password is being typed.
    var masksKeys: Bool
    /// A replacement for the built-in translations, which maps an English term to the window's language.
    var translate: ((String) -> String)?

    func localize(_ term: Message) -> String { translate?(term.description) ?? term.localized }

    func describe(_ element: AccessibilityElement) -> String {
        // TRANSLATORS: Spoken for a key of the keyboard, in place of its character, while a password is typed.
        if masksKeys, element.isCharacterKey { return localize(translatable("key")) }
        let accessibility = element.accessibility
        // TRANSLATORS: Spoken after the name of a control that is disabled.
        let disabledTerm = accessibility.isEnabled ? nil : localize(translatable("unavailable"))
        return Self.join([
            accessibility.label, describeState(element), getRoleTerm(accessibility).map { localize($0) }, disabledTerm,
        ])
    }

    /// Returns the value and the on, off or selected state, without the label.
    func describeState(_ element: AccessibilityElement) -> String {
        let stateTerm: Message? =
            switch (element.accessibility.role, element.accessibility.isOn) {
            case (.toggle, let isOn?): isOn ? translatable("On") : translatable("Off")
            case (_, true?): translatable("selected")
            default: nil
            }
        let value = element.valueText == element.accessibility.label ? nil : element.valueText
        return Self.join([value, stateTerm.map { localize($0) }])
    }

    static func join(_ parts: [String?], separator: String = ", ") -> String {
        parts.compactMap { $0?.isEmpty == false ? $0 : nil }.joined(separator: separator)
    }

    private func getRoleTerm(_ accessibility: Accessibility) -> Message? {
        switch accessibility.role {
        case .button: translatable("button")
        case .toggle: translatable("switch")
        case .option: translatable("option")
        case .tab: translatable("tab")
        case .slider: translatable("adjustable")
        case .textField: accessibility.isSecure ? translatable("password field") : translatable("text field")
        case .heading: translatable("heading")
        case .image: translatable("image")
        case .group, .page, .list, .dialog, .text, .alert, .progress, .key: nil
        }
    }
}
