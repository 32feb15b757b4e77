import Glibc

extension Duration {
    /// The monotonic clock: time since boot.
    package static var uptime: Duration {
        var time = timespec()
        clock_gettime(CLOCK_MONOTONIC, &time)
        return .seconds(time.tv_sec) + .nanoseconds(time.tv_nsec)
    }

    /// Converts untrusted `seconds`: NaN gives 0, and the result is clamped to ±1e9 s. It is rounded to the nanosecond,
    /// so that 0.7 and 0.3 add up to exactly one second.
    package init(clampingSeconds seconds: Double) {
        self = .nanoseconds(Int(rounding: seconds.clamped(to: -1e9...1e9) * 1e9))
    }

    package var seconds: Double { Double(components.seconds) + Double(components.attoseconds) / 1e18 }

    /// Milliseconds for `poll`, rounded up so that a wait never ends early.
    package var pollTimeout: Int32 { Int32((seconds * 1000).rounded(.up).clamped(to: 0...Double(Int32.max))) }
}
