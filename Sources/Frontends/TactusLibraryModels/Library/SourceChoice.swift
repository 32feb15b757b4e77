import TactusConfig
import TactusCore
import TactusLocalization
import TactusMedia
import TactusServices

/// One choice of the filter by source, which narrows the library's pages to the local music or to one music server.
package struct SourceChoice {
    /// The value of the setting `library.source`.
    package let value: String
    /// The title, in the current language.
    package let title: String
    package let isSelected: Bool

    /// Returns the choices, of which the first is all sources. There are none without a music server, or for a caller
    /// who may not change settings.
    @MainActor
    package static func makeAll(for session: ServiceSession, settings: Settings) -> [SourceChoice] {
        let names = session.library.status.roots.filter(\.isServer).map(\.name)
        guard !names.isEmpty, session.allows(.changeSettings) else { return [] }
        let titles = [("all", tr("All sources")), ("local", tr("This device"))] + names.map { ($0, $0) }
        let selectedValue = titles.contains { $0.0 == settings.librarySource } ? settings.librarySource : "all"
        return titles.map { SourceChoice(value: $0, title: $1, isSelected: $0 == selectedValue) }
    }

    /// The setting that stores this choice.
    package var setting: (row: SettingRow, value: String) { (Settings.keys.librarySource.row, value) }
}
