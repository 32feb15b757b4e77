import TactusGraphics

extension Theme {
    /// The dynamic colour for `Colors.text`.
    public static let text = makeDynamicColor(.text)
    /// The dynamic colour for `Colors.secondaryText`.
    public static let secondaryText = makeDynamicColor(.secondaryText)
    /// The dynamic colour for `Colors.tertiaryText`.
    public static let tertiaryText = makeDynamicColor(.tertiaryText)
    /// The dynamic colour for `Colors.dimText`.
    public static let dimText = makeDynamicColor(.dimText)
    /// The dynamic colour for `Colors.inverseText`.
    public static let inverseText = makeDynamicColor(.inverseText)
    /// The dynamic colour for `Colors.accent`.
    public static let accent = makeDynamicColor(.accent)
    /// The dynamic colour for `Colors.accentText`.
    public static let accentText = makeDynamicColor(.accentText)
    /// The dynamic colour for `Colors.warning`.
    public static let warning = makeDynamicColor(.warning)
    /// The dynamic colour for `Colors.destructive`.
    public static let destructive = makeDynamicColor(.destructive)
    /// The dynamic colour for `Colors.windowBackground`.
    public static let windowBackground = makeDynamicColor(.windowBackground)
    /// The dynamic colour for `Colors.background`.
    public static let background = makeDynamicColor(.background)
    /// The dynamic colour for `Colors.raisedBackground`.
    public static let raisedBackground = makeDynamicColor(.raisedBackground)
    /// The dynamic colour for `Colors.fieldBackground`.
    public static let fieldBackground = makeDynamicColor(.fieldBackground)
    /// The dynamic colour for `Colors.highlight`.
    public static let highlight = makeDynamicColor(.highlight)
    /// The dynamic colour for `Colors.separator`.
    public static let separator = makeDynamicColor(.separator)

    /// Returns a colour that refers to `role`. Code that does not resolve it sees the dark theme's components.
    private static func makeDynamicColor(_ role: ColorRole) -> Color {
        var color = Colors.dark[role]
        color.role = role
        return color
    }
}
