import TactusCore
import TactusMedia

/// A recurring or single alarm. Its property names are the keys of `alarms.json`.
package struct Alarm: Equatable, Codable, Sendable {
    /// The number that `AlarmClock.save` assigns to a new alarm.
    package var id = 0
    package var time: TimeOfDay
    /// The days on which the alarm repeats. With none, it rings once and is then switched off.
    package var days = Set<Weekday>.everyDay
    /// The music to play, or nil for the built-in tone.
    package var music: SavedMediaReference?
    package var volume = 30
    package var isOn = true
    /// The time at which the alarm last rang or was edited. It does not ring for occurrences up to then.
    var doneUntil: LocalTime?

    package init(at time: TimeOfDay) { self.time = time }

    package var isSingle: Bool { days.isEmpty }

    /// Returns the first occurrence after `now`, or nil if the alarm is off.
    package func findNextOccurrence(after now: LocalTime) -> LocalTime? {
        guard isOn else { return nil }
        return (0...7).lazy.map { LocalTime(day: now.day + $0, at: time) }.first { $0 > now && rings(on: $0.weekday) }
    }

    private func rings(on weekday: Weekday) -> Bool { isSingle || days.contains(weekday) }

    /// Returns whether an occurrence that has not rung lies after `start`, and no later than `end`.
    func isDue(after start: LocalTime, until end: LocalTime) -> Bool {
        // A `doneUntil` more than 2 days after `end` was recorded from a wrong clock, and is ignored.
        let lowerBound = doneUntil.flatMap { $0.day <= end.day + 2 ? max(start, $0) : nil } ?? start
        return isOn
            && (0...7).contains { daysAgo in
                let occurrence = LocalTime(day: end.day - daysAgo, at: time)
                return rings(on: occurrence.weekday) && lowerBound < occurrence && occurrence <= end
            }
    }
}
