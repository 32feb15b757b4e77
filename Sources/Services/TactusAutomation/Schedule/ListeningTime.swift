import TactusCore

/// The seconds of playback on one local day.
struct ListeningTime: Equatable, Codable {
    /// Days since 1970, or nil until the first `advance(to:)`.
    private(set) var day: Int?
    var seconds = 0.0
    /// The seconds that the owner has added to the limit of `day`.
    var extraSeconds: Double?
    /// A time on `day`, in seconds since 1970, from which the day is derived after a change of time zone.
    private var time: Double?

    init() {}

    /// Moves to the current day of `clock`. Returns true if that is a later day, for which `seconds` must be reset.
    /// A clock that is set back keeps `seconds`.
    @MainActor mutating func advance(to clock: DayClock) -> Bool {
        let now = clock.time
        let today = clock.localTime(now).day
        let countedDay = time.map { clock.localTime($0.clamped(to: DayClock.validTimes)).day } ?? day ?? today
        // After a clock step back across midnight, the later day is kept, so that `seconds` is not reset twice.
        guard countedDay != today + 1 else { return false }
        day = today
        time = now
        if countedDay < today { extraSeconds = nil }
        return countedDay < today
    }
}
