import TactusCore

/// A panel's physical size before rotation, and the source of that value.
package struct PanelSize: Equatable, Sendable, CustomStringConvertible {
    package enum Source: Equatable, Sendable, CustomStringConvertible {
        case setting
        case knownPanel(String)
        case display
        case touchDevice
        case assumed

        package var description: String {
            switch self {
            case .setting: "from the setting"
            case .knownPanel(let name): "a known panel, \(name)"
            case .display: "as the display reports"
            case .touchDevice: "as the touch device reports"
            case .assumed: "assumed, at 160 pixels an inch"
            }
        }
    }

    /// The reported sizes that are ignored: the Waveshare DSI driver's constant, and aspect ratios that televisions
    /// report as sizes.
    private static let placeholders = [(154, 86), (160, 90), (160, 100), (1600, 900)].map {
        Size(width: $0, height: $1)
    }

    package let millimetres: Size
    package let source: Source

    package init(pixels: PixelSize, setting: Size?, display: Size, touchDevice: Size?) {
        let reported = Self.isPlausible(display, for: pixels) ? display : nil
        let touched = touchDevice.flatMap { [$0, $0.transposed].first { Self.isPlausible($0, for: pixels) } }
        if let setting, setting.width > 0, setting.height > 0 {
            millimetres = setting
            source = .setting
        } else if let known = Self.knownPanel(pixels, reported: reported ?? touched) {
            millimetres = known.panel.millimetres
            source = .knownPanel(known.name)
        } else if let reported {
            millimetres = reported
            source = .display
        } else if let touched {
            millimetres = touched
            source = .touchDevice
        } else {
            let pixel = 25.4 / 160
            (millimetres, source) = (
                Size(width: Double(pixels.width) * pixel, height: Double(pixels.height) * pixel), .assumed
            )
        }
    }

    package var description: String {
        "\(millimetres.width.formatted(decimals: 0))×\(millimetres.height.formatted(decimals: 0)) mm, \(source)"
    }

    private static func isPlausible(_ size: Size, for pixels: PixelSize) -> Bool {
        let density = Panel(pixels: pixels, millimetres: size).pixelsPerMillimetre
        return (0.9...16).contains(density.width) && (0.88...1.14).contains(density.width / density.height)
            && !placeholders.contains(size)
    }

    /// Returns the known panel with the resolution `pixels` whose width is nearest to `reported`. Returns nil if the
    /// widths differ by a factor of 1.1 to 2, which indicates another model. A larger factor indicates a bad report.
    private static func knownPanel(_ pixels: PixelSize, reported: Size?) -> KnownPanel? {
        let candidates = KnownPanel.all.filter { $0.panel.pixels == pixels }
        guard let reported else { return candidates.first }
        func ratio(_ known: KnownPanel) -> Double {
            let widths = (known.panel.millimetres.width, reported.width)
            return max(widths.0, widths.1) / min(widths.0, widths.1)
        }
        return candidates.min { ratio($0) < ratio($1) }.flatMap { (1.1...2).contains(ratio($0)) ? nil : $0 }
    }
}
