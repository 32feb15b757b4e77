import TactusGraphics

/// The colours, type and spacing that a view inherits from its superview.
///
/// The static colours, such as `Theme.text`, are dynamic: a view draws them in the colour that its own theme gives.
public struct Theme: Equatable, Sendable {
    /// The standard gaps between views, in points.
    public struct Spacing: Equatable, Sendable {
        /// The gap between the parts of one control.
        public var small = 6.0
        /// The gap between related controls.
        public var medium = 12.0
        /// The gap between groups, and at the edge of a page.
        public var large = 24.0
    }

    /// Light text on dark backgrounds. It is the default.
    public static let dark = Theme(colors: .dark)
    /// Dark text on light backgrounds.
    public static let light = Theme(colors: .light)
    /// White and yellow on black, with a contrast of at least 7:1 for all text.
    public static let highContrast = Theme(colors: .highContrast)

    /// The height of a capital letter, as a fraction of the font's size.
    private static let capHeightRatio = 0.727

    /// The colours that dynamic colours resolve to.
    public var colors: Colors
    /// The family of dynamic fonts.
    public var fontFamily = Font.body.family
    /// The factor by which `Font.body` and smaller dynamic fonts are enlarged. Larger ones gain as many points as it.
    public var textScale = 1.0
    /// The standard gaps between views.
    public var spacing = Spacing()
    /// The radius of cards, fields and rows, in points.
    public var cornerRadius = 12.0

    /// Creates a theme with `colors`, and the default type and spacing.
    public init(colors: Colors) { self.colors = colors }

    /// Whether text is lighter than its background.
    public var isDark: Bool { colors.text.luminance > colors.background.luminance }

    /// Returns the fixed colour for a dynamic `color`. Any other colour is returned unchanged.
    public func resolve(_ color: Color) -> Color {
        guard let role = color.role else { return color }
        var resolved = colors[role]
        // A dynamic colour starts with the dark theme's alpha, so the ratio is the factor that `opacity(_:)` applied.
        resolved.alpha *= color.alpha / Colors.dark[role].alpha
        resolved.role = nil
        return resolved
    }

    /// Returns a dynamic `font` with this theme's family and text size. Any other font is returned unchanged.
    public func resolve(_ font: Font) -> Font {
        guard font.isDynamic else { return font }
        var resolved = font
        resolved.isDynamic = false
        resolved.family = fontFamily
        resolved.size = Self.scaleFontSize(font.size, by: textScale)
        return resolved
    }

    /// Returns a font `size` in points, enlarged as ``textScale`` describes.
    package static func scaleFontSize(_ size: Double, by textScale: Double) -> Double {
        textScale == 1 ? size : size + min(size, Font.body.size) * (textScale - 1)
    }

    /// Returns the ``textScale`` at which a capital H of `Font.body` is `millimetres` high on a screen with `metrics`.
    public static func textScale(forCapHeight millimetres: Double, in metrics: Metrics) -> Double {
        metrics.points(millimetres: millimetres) / (Font.body.size * capHeightRatio)
    }
}

extension Font {
    /// The dynamic font of a large number or a welcome.
    public static let largeTitle = dynamic(size: 34, weight: .bold)
    /// The dynamic font of a page's title.
    public static let title = dynamic(size: 23, weight: .bold)
    /// The dynamic font of a section's heading.
    public static let headline = dynamic(size: 18, weight: .semibold)
    /// The dynamic font of running text and controls.
    public static let body = dynamic(size: 18)
    /// The dynamic font of subtitles and help.
    public static let caption = dynamic(size: 15)

    /// Returns a font that takes its family and text size from the theme of the view that draws it.
    public static func dynamic(size: Double, weight: Weight = .regular) -> Font {
        var font = Font(size: size, weight: weight)
        font.isDynamic = true
        return font
    }
}
