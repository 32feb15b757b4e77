/// The entry of a theme that a dynamic colour refers to. `Theme.Colors` documents each one.
package enum ColorRole: UInt8, CaseIterable, Sendable {
    case text, secondaryText, tertiaryText, dimText, inverseText
    case accent, accentText, warning, destructive
    case windowBackground, background, raisedBackground, fieldBackground, highlight, separator
}
