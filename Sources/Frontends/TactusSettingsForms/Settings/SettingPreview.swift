import TactusConfig
import TactusCore

/// A throttle that applies the intermediate values of a drag to a setting, without saving them.
@MainActor final class SettingPreview {
    private static let interval = Duration.milliseconds(100)
    /// The time after which a value that was never saved is reverted.
    private static let timeout = Duration.seconds(60)

    private let settings: any SettingsControlling
    private let scheduler: any Scheduler
    private var timer: Timer?
    private var latestValue = ""

    init(_ dependencies: SettingsDependencies) {
        settings = dependencies.settings
        scheduler = dependencies.scheduler
    }

    func apply(_ value: String, to row: SettingRow) {
        latestValue = value
        guard timer == nil else { return }
        timer = scheduler.schedule(after: Self.interval) { [weak self] in
            guard let self else { return }
            timer = nil
            try? settings.startTrial(of: row, value: latestValue, duration: Self.timeout)
        }
    }

    /// Discards a value that has not been applied yet. Call it before the final value is saved.
    func cancel() { timer.take()?.cancel() }
}
