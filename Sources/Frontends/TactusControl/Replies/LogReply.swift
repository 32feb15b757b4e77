import TactusCore

/// The result of `logs`.
package struct LogReply: Reply {
    package var lines: [LogLineReply] = []

    package init() {}
}

/// One log entry.
package struct LogLineReply: Reply {
    @Nullable package var number: Int?
    /// The time in seconds since 1970.
    package var time = 0
    package var level = "info"
    @Nullable package var message: String?
    /// Whether systemd wrote the entry. Present only in entries from the journal.
    package var fromSystemd: Bool?

    package init() {}
}
