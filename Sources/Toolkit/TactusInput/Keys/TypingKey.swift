import CEvdev

/// The role of a hardware key in text entry.
package enum TypingKey: Equatable, Sendable {
    /// A key whose meaning the `Keymap` gives: a character, a dead key or a modifier.
    case mapped
    case space, enter, backspace
    /// The left or the right arrow, with -1 or 1.
    case caret(offset: Int)

    private static let mappedCodeRanges = [
        KEY_1...KEY_EQUAL, KEY_Q...KEY_RIGHTBRACE, KEY_A...KEY_KPASTERISK, KEY_KP7...KEY_KPDOT,
    ]
    private static let mappedCodes = [KEY_CAPSLOCK, KEY_RIGHTALT, KEY_KPSLASH, KEY_102ND, KEY_RO, KEY_YEN]

    /// Returns nil if the key with the kernel's `code` has no role.
    package init?(code: Int) {
        switch Int32(clamping: code) {
        case KEY_SPACE: self = .space
        case KEY_ENTER, KEY_KPENTER: self = .enter
        case KEY_BACKSPACE: self = .backspace
        case KEY_LEFT: self = .caret(offset: -1)
        case KEY_RIGHT: self = .caret(offset: 1)
        case let code where Self.mappedCodes.contains(code) || Self.mappedCodeRanges.contains { $0 ~= code }:
            self = .mapped
        default: return nil
        }
    }
}
