/// The result of `clock show`.
package struct ClockReply: Reply {
    /// The local date, as in 2027-01-31.
    package let date: String
    /// The local time, as in 18:05.
    package let time: String
    /// The source of the current time: `system`, `manual` or `estimated`.
    package let source: String

    package init(date: String, time: String, source: String) {
        self.date = date
        self.time = time
        self.source = source
    }
}
