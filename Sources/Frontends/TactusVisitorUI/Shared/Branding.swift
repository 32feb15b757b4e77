import TactusConfig
import TactusCore
import TactusGraphics
import TactusMedia
import TactusUI
import TactusUIComponents

/// The title, logo and accent colour that the `exhibit.*` settings give the visitor screens.
package struct Branding: Equatable {
    private let title: String
    private let accent: Color?
    private let logoSetting: String?

    package init(_ settings: Settings) {
        title = settings.exhibitTitle
        logoSetting = settings.exhibitLogo
        accent = settings.exhibitAccent.map { Color(hex: $0) }
    }

    /// Returns the title of `edition`, or else that of `exhibit.title`.
    func getTitle(of edition: Exhibit.Edition?) -> String { edition?.title ?? title }

    /// Returns the logo that `exhibit.logo` names, or else that of `exhibit`.
    func getLogo(of exhibit: Exhibit?) -> CoverSubject? {
        let file = logoSetting == "none" ? nil : logoSetting.map { Path($0) } ?? exhibit?.logo
        return file.map { CoverSubject(picture: $0, whole: true, name: title) }
    }

    /// Gives `theme` the accent colour, unless it is the high-contrast theme, whose colours the user depends on.
    func applyAccent(to theme: inout Theme) {
        guard let accent, theme.colors != .highContrast else { return }
        theme.colors.accent = accent
        theme.colors.accentText =
            Color.black.contrast(over: accent) > Color.white.contrast(over: accent) ? .black : .white
    }

    /// Applies the accent colour, and gives the dark theme the background that hides the margins of pictures.
    func applyExhibitColors(to theme: inout Theme) {
        if theme.colors == .dark { theme.colors.background = Color(hex: Picture.matte & 0xFFFFFF) }
        applyAccent(to: &theme)
    }
}
