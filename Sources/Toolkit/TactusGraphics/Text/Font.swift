/// A typeface at one size. Characters that the family lacks come from other installed fonts.
public struct Font: Hashable, Sendable {
    /// The weight of a font, numbered as in CSS.
    public enum Weight: Int32, Sendable {
        /// The weight for running text.
        case regular = 400
        /// A little heavier, for the labels of controls.
        case medium = 500
        /// The weight for headings.
        case semibold = 600
        /// The weight for titles.
        case bold = 700
    }

    /// The size in points.
    public var size: Double
    /// The weight of the strokes.
    public var weight: Weight
    /// Family names in order of preference, separated by commas.
    public var family: String
    /// Whether all digits have the same width, so that a changing number does not move.
    public var hasTabularDigits: Bool
    /// Whether the theme of the view that draws the font sets its family and scales its size.
    package var isDynamic = false

    /// Creates a font of `size` points. The default `family` is the one that the Tactus package installs.
    public init(
        size: Double, weight: Weight = .regular, family: String = "Inter,Noto Sans,sans-serif",
        hasTabularDigits: Bool = false
    ) {
        self.size = size
        self.weight = weight
        self.family = family
        self.hasTabularDigits = hasTabularDigits
    }

    /// The distance between baselines. It is the same for every script, so a layout never depends on the language.
    public var lineHeight: Double { size * (size < 28 ? 1.25 : 1.16) }
}
