extension SettingsStore {
    /// Sets `row` as `set(_:to:)` does, unless the change would lock out the owner who uses `interface`.
    package func set(_ row: SettingRow, to text: String, through interface: SettingsInterface) async throws {
        try settings.checkLockout(setting: row, to: text, through: interface)
        let previous = settings
        var saveError: (any Error)?
        do { try await set(row, to: text) } catch { saveError = error }
        // Two concurrent changes may each pass the check, and lock the owner out together.
        if interface != .commandLine, previous.screenLockout == nil, let lockout = settings.screenLockout {
            try? await set(row, to: previous.text(of: row))
            throw lockout
        }
        if let saveError { throw saveError }
    }
}
