import TactusConfig
import TactusCore
import TactusSettingsForms

/// An in-memory `SettingsControlling`, which records trials and system actions.
@MainActor package final class PreviewSettings: SettingsControlling {
    package var interface = SettingsInterface.screen
    package var settings = Settings() { didSet { if settings != oldValue { changes.emit() } } }
    package let changes = Signal<Void>()
    package var systemInfo = SystemInfo()
    package private(set) var actions: [SystemAction] = []
    /// The value passed to `startTrial`, or `nil` after `endTrial()`.
    package private(set) var trial: String?
    /// The error that `set` and `perform` throw, if it is set.
    package var injectedError: TactusError?
    /// Whether `set(_:to:)` suspends until this property becomes false, which simulates slow storage.
    package var defersCompletion = false { didSet { if !defersCompletion { releases.emit() } } }

    private let releases = Signal<Void>()

    package init() {
        systemInfo.choices[Settings.keys.audioDevice.name] = [
            .init("auto", label: "Automatic"), .init("hw:DAC", label: "USB Audio DAC"), .init("hw:HDMI", label: "HDMI"),
        ]
        systemInfo.login = "pi@192.168.1.20"
        systemInfo.networkAddress = "192.168.1.20"
        systemInfo.automatic = [
            Settings.keys.deviceName.name: "raspberrypi", Settings.keys.deviceTimeZone.name: "Europe/London",
        ]
        systemInfo.version = CurrentProcess.version
        settings.audioDevice = "hw:DAC"
        settings.displayBrightness = 80
    }

    package func set(_ row: SettingRow, to value: String) async throws {
        if let injectedError { throw injectedError }
        try settings.set(row, to: value, from: .commandLine)
        if defersCompletion { try await releases.next() }
    }

    package func startTrial(of row: SettingRow, value: String, duration: Duration) throws {
        trial = try row.check(value)
    }
    package func endTrial() { trial = nil }

    package func perform(_ action: SystemAction) throws {
        if let injectedError { throw injectedError }
        actions.append(action)
    }
}
