import Glibc

/// An sRGB colour. Components run from 0 to 1 and are not premultiplied.
public struct Color: Hashable, Sendable {
    /// The amount of red, from 0 to 1.
    public var red: Double
    /// The amount of green, from 0 to 1.
    public var green: Double
    /// The amount of blue, from 0 to 1.
    public var blue: Double
    /// The opacity, from 0 to 1.
    public var alpha: Double
    /// The theme's entry that replaces this colour when a view draws it, or nil for a fixed colour.
    package var role: ColorRole?

    /// Makes a colour from components between 0 and 1.
    public init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
        self.red = red
        self.green = green
        self.blue = blue
        self.alpha = alpha
    }

    /// An opaque colour written as `0xRRGGBB`.
    public init(hex: UInt32) {
        self.init(
            red: Double(hex >> 16 & 0xFF) / 255, green: Double(hex >> 8 & 0xFF) / 255, blue: Double(hex & 0xFF) / 255)
    }

    /// Opaque white.
    public static let white = Color(hex: 0xFFFFFF)
    /// Opaque black.
    public static let black = Color(hex: 0x000000)
    /// A colour that draws nothing.
    public static let clear = black.opacity(0)

    /// Returns the colour with its alpha multiplied by `factor`.
    public func opacity(_ factor: Double) -> Color {
        var color = self
        color.alpha *= factor
        return color
    }

    /// Interpolates linearly between this colour (`fraction` 0) and `other` (`fraction` 1).
    public func mixed(with other: Color, by fraction: Double) -> Color {
        Color(
            red: red + (other.red - red) * fraction, green: green + (other.green - green) * fraction,
            blue: blue + (other.blue - blue) * fraction, alpha: alpha + (other.alpha - alpha) * fraction)
    }
}

extension Color {
    /// Relative luminance as WCAG defines it: 0 for black, 1 for white.
    public var luminance: Double {
        0.2126 * Self.linear(red) + 0.7152 * Self.linear(green) + 0.0722 * Self.linear(blue)
    }

    /// The WCAG contrast ratio, from 1 to 21, of this colour drawn over an opaque `background`.
    public func contrast(over background: Color) -> Double {
        let front = background.mixed(with: self, by: alpha).luminance
        let back = background.luminance
        return (max(front, back) + 0.05) / (min(front, back) + 0.05)
    }

    /// The same hue, dimmed so that its luminance stays below `limit`. Dark colours barely change.
    public func dimmed(below limit: Double) -> Color {
        let luminance = luminance
        let gain = limit / (luminance * luminance + limit * limit).squareRoot()
        func dim(_ component: Double) -> Double { Self.encoded(Self.linear(component) * gain) }
        return Color(red: dim(red), green: dim(green), blue: dim(blue), alpha: alpha)
    }

    /// Returns the colour with its saturation multiplied by `factor`.
    public func saturated(by factor: Double) -> Color {
        let grey = 0.299 * red + 0.587 * green + 0.114 * blue
        func push(_ component: Double) -> Double { (grey + (component - grey) * factor).clampedToUnit }
        return Color(red: push(red), green: push(green), blue: push(blue), alpha: alpha)
    }

    private static func linear(_ value: Double) -> Double {
        value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)
    }

    private static func encoded(_ value: Double) -> Double {
        value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055
    }
}

extension Double {
    /// The nearest value from 0 to 1; NaN gives 0.
    package var clampedToUnit: Double { self > 0 ? Swift.min(self, 1) : 0 }
}
