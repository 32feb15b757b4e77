import TactusCore

/// The rule for the times at which an unattended device may update itself and restart.
package struct MaintenanceWindow {
    /// The time before an opening or an alarm in which no restart begins. It covers a failed trial boot.
    private static let marginMinutes = 15
    /// The window of a device that has no opening hours.
    private static let defaultMinutesOfDay = 3 * 60..<5 * 60

    private let openingHours: WeeklySchedule?
    private let alarmTimes: [TimeOfDay]

    package init(openingHours: WeeklySchedule?, alarmTimes: [TimeOfDay]) {
        self.openingHours = openingHours
        self.alarmTimes = alarmTimes
    }

    package func contains(_ now: LocalTime) -> Bool {
        let nextMinutes = (0...Self.marginMinutes).map { LocalTime(minutes: now.minutes + $0) }
        guard !nextMinutes.contains(where: { alarmTimes.contains($0.time) }) else { return false }
        guard let openingHours else { return Self.defaultMinutesOfDay.contains(now.time.minutes) }
        return !nextMinutes.contains(where: openingHours.contains)
    }
}
