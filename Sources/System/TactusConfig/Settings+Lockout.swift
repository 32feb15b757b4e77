import TactusCore

/// The interface through which the owner changes a setting.
package enum SettingsInterface: Sendable { case screen, web, commandLine }

extension Settings {
    /// The reason that the settings pages cannot be opened at the device, or nil if they can.
    package var screenLockout: TactusError? {
        guard self.uiVisitor else { return nil }
        if self.uiVisitorPIN.isEmpty {
            return TactusError(translatable("Visitor mode needs a PIN"), code: .usage, advice: "Set ui.visitor_pin")
        }
        guard self.uiVisitorHidesSettings, self.uiFocus != .off else { return nil }
        return TactusError(
            translatable("Hidden settings cannot be opened with keys"),
            code: .usage, advice: "Set ui.visitor_hides_settings or ui.focus to off")
    }

    /// Throws if setting `row` to `text` through `interface` would lock the owner out.
    ///
    /// The command line is never refused: no setting disables it, so it can always revert a change.
    package func checkLockout(setting row: SettingRow, to text: String, through interface: SettingsInterface)
        throws(TactusError)
    {
        guard interface != .commandLine else { return }
        var changed = self
        try changed.set(row, to: text, from: .commandLine)
        if screenLockout == nil, let error = changed.screenLockout { throw error }
        // While the screen is locked out, the web remote must not disable itself.
        guard interface == .web, changed.webListen != self.webListen, changed.webListen == nil else { return }
        if let error = changed.screenLockout { throw error }
    }
}
