import TactusUI

/// The wall clock for alarms and schedules. It reads the system clock on every access and calls observers each minute,
/// so they see a step or a UTC offset change within 60 s. Its timer runs only while it has observers.
@MainActor package final class DayClock {
    /// The origin of the time.
    package enum Source: String, Sendable {
        /// The system clock, confirmed by NTP or a hardware clock.
        case system
        /// The time that the owner set during this boot, plus the uptime since.
        case manual
        /// The last saved time plus uptime, or the unconfirmed system clock if no time was saved.
        case estimated
    }

    /// A saved clock reading, from which `restore` continues after a restart.
    struct Checkpoint: Equatable, Codable {
        /// Seconds since 1970.
        let time: Double
        let uptime: Double
        let bootID: String
        let isManual: Bool
    }

    /// The times that are accepted from a file, in seconds since 1970.
    nonisolated static let validTimes = 0.0...1e10
    /// The largest difference in seconds between the system clock and the uptime that is not treated as a step.
    private static let maxDrift = 120.0
    /// `isTrusted` is polled every `interval` for the first `duration`, since NTP usually synchronises soon after boot.
    private static let startupPolling = (interval: Duration.seconds(3), duration: Duration.seconds(120))

    /// The system clock, in seconds since 1970.
    package var wallTime: () -> Double = { WallClock.now }
    /// Whether NTP or a hardware clock confirms `wallTime`.
    package var isTrusted: () -> Bool = { WallClock.isTrusted }
    package var localTime: (Double) -> LocalTime = LocalTime.init(seconds:)
    /// Seconds since boot.
    package var uptime: () -> Double = { Duration.uptime.seconds }
    package var bootID: () -> String = { Files.text("/proc/sys/kernel/random/boot_id")?.trimmed ?? "" }
    /// Sets `wallTime` to `seconds` since 1970. Nil if the process has no way to do so.
    package var setSystemTime: (@MainActor (_ seconds: Int) async throws -> Void)?
    /// Emitted when the owner has set the time, before the tick observers are called.
    package let manualChanges = Signal<Void>()

    private let scheduler: any Scheduler
    private let pollingDeadline: Duration
    private let ticks = Signal<Void>()
    private let tickTimer = Countdown()
    private let pollingTimer = Countdown()
    private var lastSource = Source.estimated
    /// The time at which `uptime` was 0. Nil until a time has been restored, set or confirmed.
    private var bootTime: Double?

    package init(scheduler: any Scheduler) {
        self.scheduler = scheduler
        pollingDeadline = scheduler.now + Self.startupPolling.duration
    }

    package var source: Source { read().source }
    /// Seconds since 1970, from any source.
    package var time: Double { read().time }
    /// The local time, even if only estimated. Playback limits use it, so that they apply without a trusted time.
    package var estimate: LocalTime { localTime(time) }

    /// The local time, or nil while the source is `estimated`.
    package var now: LocalTime? {
        let reading = read()
        return reading.source == .estimated ? nil : localTime(reading.time)
    }

    /// Sets the clock to `timeOfDay` on `date`, in the local time zone. It is trusted until the next boot, and NTP
    /// overrides it. With no `setSystemTime`, only this clock changes.
    package func setTime(_ timeOfDay: TimeOfDay, on date: CalendarDate) async throws {
        guard WallClock.settableYears.contains(date.year) else { throw WallClock.yearOutOfRange }
        guard let seconds = convertToSeconds(LocalTime(day: date.daysSince1970, at: timeOfDay)) else {
            throw TactusError(translatable("daylight saving time skips that time on that date"), code: .invalidData)
        }
        if let setSystemTime {
            try await setSystemTime(seconds)
        } else if isTrusted() {
            throw TactusError(translatable("the system already sets the time automatically"), code: .unsupported)
        }
        bootTime = Double(seconds) - uptime()
        lastSource = .manual
        manualChanges.emit()
        tick()
    }

    /// Calls `observer` at the start of each minute, when the owner sets the time, and when NTP answers after boot.
    func observeTicks(_ observer: @escaping () -> Void) -> Subscription {
        if !tickTimer.isRunning { scheduleTick() }
        if !pollingTimer.isRunning { schedulePoll() }
        return ticks.observe(observer)
    }

    /// The seconds until just after the start of the next minute.
    var secondsUntilTick: Double { 60.01 - time.truncatingRemainder(dividingBy: 60) }

    func makeCheckpoint() -> Checkpoint {
        let reading = read()
        return Checkpoint(time: reading.time, uptime: uptime(), bootID: bootID(), isManual: reading.source == .manual)
    }

    /// Continues from `checkpoint`. The time for which the power was off is unknown, and counts as 0.
    func restore(_ checkpoint: Checkpoint) {
        let isSameBoot = checkpoint.bootID == bootID() && (0...uptime()).contains(checkpoint.uptime)
        bootTime = checkpoint.time.clamped(to: Self.validTimes) - (isSameBoot ? checkpoint.uptime : 0)
        lastSource = isSameBoot && checkpoint.isManual ? .manual : .estimated
    }

    private func read() -> (time: Double, source: Source) {
        let systemTime = wallTime()
        let uptime = uptime()
        let continuedTime = bootTime.map { $0 + uptime } ?? systemTime
        // A confirmed clock drifts too slowly to matter, so it stays trusted with no network until it is stepped.
        if lastSource == .system && abs(systemTime - continuedTime) < Self.maxDrift || isTrusted() {
            bootTime = systemTime - uptime
            lastSource = .system
            return (systemTime, .system)
        }
        if lastSource == .system { lastSource = .estimated }
        return (continuedTime, lastSource)
    }

    /// The inverse of `localTime`. Nil if `target` is skipped when the UTC offset changes.
    private func convertToSeconds(_ target: LocalTime) -> Int? {
        var seconds = target.minutes * 60
        // The second pass corrects for a change of the offset between the first guess and the result.
        for _ in 0..<2 { seconds += (target.minutes - localTime(Double(seconds)).minutes) * 60 }
        return localTime(Double(seconds)) == target ? seconds : nil
    }

    private func tick() {
        guard !ticks.isEmpty else { return }
        scheduleTick()
        ticks.emit()
    }

    private func scheduleTick() {
        tickTimer.start(Duration(clampingSeconds: secondsUntilTick), on: scheduler) { [unowned self] in tick() }
    }

    private func schedulePoll() {
        guard scheduler.now < pollingDeadline, source == .estimated else { return }
        pollingTimer.start(Self.startupPolling.interval, on: scheduler) { [unowned self] in
            guard !ticks.isEmpty else { return }
            source == .estimated ? schedulePoll() : tick()
        }
    }
}
