import TactusConfig
import TactusCore

/// The application state that screens display.
package struct ScreenOptions: Equatable {
    package var settings = Settings()
    /// The title that the now-playing screen shows when there is no track.
    package var emptyTitle: Message = translatable("No music yet")
    /// The text below `emptyTitle`.
    package var emptyText: Message = translatable(
        "Plug in a USB drive, or open the library for other ways to add music.")
    /// A persistent, localized warning that replaces the album name, for example about an invalid configuration.
    package var warning: String?
    /// Whether a time limit or an alarm is set while the system time is unknown. Displayed after `warning`.
    package var isTimeUnknown = false

    package init() {}
}

extension Settings {
    /// Whether screens show a settings button. In visitor mode that requires a PIN, and can be turned off.
    package var showsSettingsButton: Bool {
        !self.uiVisitor || !self.uiVisitorPIN.isEmpty && !self.uiVisitorHidesSettings
    }
}
