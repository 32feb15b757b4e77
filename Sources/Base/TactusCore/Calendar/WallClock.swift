import CSystem
import Glibc

/// The system's real-time clock. A Pi has no clock battery, so the time may be wrong and may jump when NTP
/// synchronises.
package enum WallClock {
    /// The years that the owner can set. A hardware clock stores only two digits of the year.
    package static let settableYears = 2025...2099
    package static let yearOutOfRange = TactusError.usage(
        "the year must be from \(settableYears.lowerBound) to \(settableYears.upperBound)")

    /// Seconds since 1970.
    package static var now: Double {
        var now = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        return Double(now.tv_sec) + Double(now.tv_nsec) / 1e9
    }

    /// Whether NTP or a battery-backed clock has set the time. Without either, the time resumes from the last shutdown.
    package static var isTrusted: Bool {
        tactus_clock_is_synchronised() || hasValidTime(by: "/sys/class/rtc/rtc0", at: now)
    }

    /// Returns whether the hardware clock `rtc` has kept the time. That of a Pi 5 with no battery restarts from 1970.
    package static func hasValidTime(by rtc: Path, at now: Double) -> Bool {
        let startOf2025 = 1_735_689_600.0
        let tolerance = 120.0
        guard let hardwareTime = Files.text(rtc / "since_epoch").flatMap({ Double($0.trimmed) }) else { return false }
        return hardwareTime > startOf2025 && abs(hardwareTime - now) < tolerance
    }
}
