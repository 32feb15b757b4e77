import TactusGraphics

extension Theme {
    /// The palette of a theme. To make your own, copy one of the three and change its entries.
    public struct Colors: Equatable, Sendable {
        /// The colour of titles and running text.
        public var text: Color
        /// The colour of icons and of text beside a title.
        public var secondaryText: Color
        /// The faintest text colour that is legible on a blurred picture.
        public var tertiaryText: Color
        /// The colour of subtitles and unselected tabs on a plain background.
        public var dimText: Color
        /// The colour of text on a fill of `text`.
        public var inverseText: Color
        /// The colour of selected and enabled elements.
        public var accent: Color
        /// The colour of text on a fill of `accent`.
        public var accentText: Color
        /// The colour of a warning's text.
        public var warning: Color
        /// The colour of an action that deletes something.
        public var destructive: Color
        /// The fill behind the window's root view.
        public var windowBackground: Color
        /// The fill of pages and lists.
        public var background: Color
        /// The fill of bars, cards and sheets.
        public var raisedBackground: Color
        /// The translucent fill of keys, text fields and placeholders.
        public var fieldBackground: Color
        /// The translucent fill of a pressed control.
        public var highlight: Color
        /// The colour of lines, and of the empty part of a track.
        public var separator: Color

        /// The palette of `Theme.dark`.
        public static let dark = Colors(
            text: .white,
            secondaryText: .white.opacity(0.9),
            tertiaryText: .white.opacity(0.72),
            dimText: .white.opacity(0.58),
            inverseText: Color(hex: 0x17141C),
            accent: Color(hex: 0xFFB35C),
            accentText: Color(hex: 0x17141C),
            warning: Color(hex: 0xFFD98A),
            destructive: Color(hex: 0xFF8A80),
            windowBackground: .black,
            background: Color(hex: 0x121116),
            raisedBackground: Color(hex: 0x25242B),
            fieldBackground: .white.opacity(0.08),
            highlight: .white.opacity(0.2),
            separator: .white.opacity(0.22))

        /// The palette of `Theme.light`.
        public static let light = Colors(
            text: Color(hex: 0x17141C),
            secondaryText: Color(hex: 0x17141C).opacity(0.9),
            tertiaryText: Color(hex: 0x17141C).opacity(0.78),
            dimText: Color(hex: 0x17141C).opacity(0.68),
            inverseText: .white,
            accent: Color(hex: 0x9A4A00),
            accentText: .white,
            warning: Color(hex: 0x6E4A00),
            destructive: Color(hex: 0xB3261E),
            windowBackground: Color(hex: 0xF4F2F0),
            background: Color(hex: 0xF4F2F0),
            raisedBackground: .white,
            fieldBackground: .black.opacity(0.07),
            highlight: .black.opacity(0.16),
            separator: .black.opacity(0.2))

        /// The palette of `Theme.highContrast`.
        public static let highContrast = Colors(
            text: .white,
            secondaryText: .white,
            tertiaryText: .white,
            dimText: .white.opacity(0.88),
            inverseText: .black,
            accent: Color(hex: 0xFFE600),
            accentText: .black,
            warning: Color(hex: 0xFFD98A),
            destructive: Color(hex: 0xFFA8A0),
            windowBackground: .black,
            background: .black,
            raisedBackground: Color(hex: 0x202020),
            fieldBackground: .white.opacity(0.2),
            highlight: .white.opacity(0.35),
            separator: .white.opacity(0.5))

        package subscript(role: ColorRole) -> Color {
            switch role {
            case .text: text
            case .secondaryText: secondaryText
            case .tertiaryText: tertiaryText
            case .dimText: dimText
            case .inverseText: inverseText
            case .accent: accent
            case .accentText: accentText
            case .warning: warning
            case .destructive: destructive
            case .windowBackground: windowBackground
            case .background: background
            case .raisedBackground: raisedBackground
            case .fieldBackground: fieldBackground
            case .highlight: highlight
            case .separator: separator
            }
        }
    }
}
