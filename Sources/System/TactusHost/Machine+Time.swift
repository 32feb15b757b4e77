import Glibc
import TactusCore

/// Returns `seconds` since 1970 as local time, in the `strftime` `format`. The result has at most 63 bytes.
package func formatLocalTime(_ seconds: Int, as format: String) -> String {
    var seconds = seconds
    var fields = tm()
    var text = [CChar](repeating: 0, count: 64)
    localtime_r(&seconds, &fields)
    strftime(&text, text.count, format, &fields)
    return Path(cString: text).description
}

extension Machine {
    /// `RTC_SET_TIME` of `linux/rtc.h`. Its `struct rtc_time` has the layout of the first nine fields of `tm`.
    private static let setHardwareClockRequest: UInt = 0x4024_700a

    /// Sets the system clock, and the hardware clock if there is one, to `seconds` since 1970.
    ///
    /// `timedatectl set-time` is not used: it refuses while NTP is enabled, and NTP must stay enabled.
    package func setTime(seconds: Int) throws {
        var time = time_t(seconds)
        var fields = tm()
        guard gmtime_r(&time, &fields) != nil, WallClock.settableYears.contains(Int(fields.tm_year) + 1900) else {
            throw WallClock.yearOutOfRange
        }
        try run("date", Path("--set=@\(seconds)"))
        // A hardware clock that kept its old time would be trusted at the next boot.
        guard Files.exists(resolve("/dev/rtc0")) else { return }
        let device = try FileDescriptor(opening: resolve("/dev/rtc0"))
        try systemCall("set the hardware clock") { ioctl(device.raw, Self.setHardwareClockRequest, &fields) }
    }
}
