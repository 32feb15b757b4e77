import TactusConfig
import TactusUI

extension Theme {
    /// Creates the theme that `ui.theme` and `ui.text_size` select on a screen with `metrics`.
    package init(_ settings: Settings, metrics: Metrics) {
        switch settings.uiTheme {
        case .dark: self = .dark
        case .light: self = .light
        case .highContrast: self = .highContrast
        }
        let largestCapHeight = 4.9
        let largestScale = Self.textScale(forCapHeight: largestCapHeight, in: metrics)
        switch settings.uiTextSize {
        case .normal: textScale = 1
        case .large: textScale = 1.2
        case .larger: textScale = 1.45
        // On a large panel 4.9 mm is reached early, and each step must still enlarge the text.
        case .largest: textScale = max(1.7, largestScale)
        }
    }
}
