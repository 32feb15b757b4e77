/// The kind of text that a keyboard is laid out for.
public enum KeyboardType: Sendable {
    /// Names and searches, in all the scripts of the window's language.
    case text
    /// Addresses, with `:`, `/`, `.` and `-` beside the Latin letters.
    case url
    /// Passwords, with `@`, `/`, `.` and `-` beside the Latin letters.
    case password
    /// A keypad with digits only.
    case number
    /// A keypad with digits, a minus sign and a decimal point.
    case decimal

    /// The punctuation keys before and after the space bar.
    var punctuation: (leading: String, trailing: String) {
        switch self {
        case .text: ("/", ".")
        case .url: (":/", ".-")
        case .password: ("@/", ".-")
        case .number, .decimal: ("", "")
        }
    }

    var isKeypad: Bool { self == .number || self == .decimal }
}

/// A key press that an `OnScreenKeyboard` reports, from one of its keys or from a hardware keyboard.
public enum KeyboardKey: Equatable, Sendable {
    /// A character, with Shift already applied.
    case character(Character)
    /// The key that deletes the character before the caret.
    case delete
    /// The key that ends the entry.
    case done
}
