import TactusConfig
import TactusCore

/// The interface through which forms read and change the settings.
@MainActor package protocol SettingsControlling: AnyObject {
    /// The front end for which `set` refuses a change that would lock the owner out.
    var interface: SettingsInterface { get }
    var settings: Settings { get }
    /// Emitted after `settings` has changed.
    var changes: Signal<Void> { get }
    /// The cached host information. Reading it does not block, but may start a refresh in the background.
    var systemInfo: SystemInfo { get }

    /// Saves `value` for `row`, and returns once `settings` contains the new value.
    func set(_ row: SettingRow, to value: String) async throws
    /// Applies `value` without saving it, until `duration` has passed or `set` or `endTrial` is called.
    func startTrial(of row: SettingRow, value: String, duration: Duration) throws
    func endTrial()
    func perform(_ action: SystemAction) async throws
}

/// Host-dependent information that supplements `Settings.table`. The dictionaries are keyed by setting name.
package struct SystemInfo: Equatable, Sendable {
    /// The choices that depend on the connected hardware.
    package var choices: [String: [SettingRow.Choice]] = [:]
    /// The reason why a setting has no effect on this host.
    package var unavailable: [String: Message] = [:]
    /// The value that `auto` resolves to on this host.
    package var automatic: [String: String] = [:]
    /// The display's clockwise rotation, in degrees.
    package var rotationDegrees = 0
    /// The `user@address` argument for `ssh`. Nil with no network.
    package var login: String?
    package var networkAddress: String?
    package var version = ""

    package init() {}
}

/// An operation on the whole device that a settings page can start.
package enum SystemAction: Equatable, Sendable {
    case calibrate, powerOff, factoryReset
}
