import TactusAccess
import TactusConfig
import TactusCore
import TactusMedia
import TactusViewModels

/// The steps that the child and museum set-up forms share.
extension Form {
    /// Creates a picker of the library's directories, which closes once `select` has succeeded.
    func makeDirectoryPicker(library: any LibraryBrowsing, select: @escaping FormRow.Handler<Path>) -> any Form {
        MediaPickerForm.makeDirectoryLevel(
            .init(library: library, filter: .directories) { [self] item in
                guard let directory = item.location else { return }
                try await select(directory)
                closeChildren()
            })
    }

    /// Asks for a PIN, saves `preset` and `changes`, enables visitor mode, and closes the settings.
    func startVisitorMode(
        preset: VisitorPreset, changes: [(row: SettingRow, value: String)], settings: any SettingsControlling
    ) {
        promptForNewPIN(settings: settings) { [self] in
            // Visitor mode is last, so that a failure never leaves the device locked with only some of the settings.
            for change in preset.changes + changes + [(Settings.keys.uiVisitor.row, "on")] {
                try await settings.set(change.row, to: change.value)
            }
            closeAll()
        }
    }
}
