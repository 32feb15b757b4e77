import TactusCore

/// The result of `status`. Times are in seconds.
package struct StatusReply: Reply {
    @Nullable package var source: String?
    /// The name of the device that is sending audio to a receiver.
    @Nullable package var sender: String?
    package var state = "stopped"
    package var position = 0.0
    @Nullable package var duration: Double?
    package var speed = 1.0
    @Nullable package var track: TrackReply?
    @Nullable package var chapter: String?
    package var buffering = false
    package var volume = 0
    package var volumeMax = 0
    package var muted = false
    package var shuffle = false
    package var `repeat` = "off"
    @Nullable package var sleepTimer: Double?
    package var queue = QueuePositionReply()
    package var audio = AudioReply()
    package var library = LibraryStatusReply()
    package var display = DisplayReply()
    package var problems: [String] = []
    @Nullable package var lastSkipped: FileErrorReply?
    package var undervoltage = false
    package var unattended = UnattendedReply()

    package init() {}
}

/// The state of autoplay, visitor mode, the RFID reader and the schedules.
package struct UnattendedReply: Reply {
    /// The error that keeps autoplay from starting.
    @Nullable package var programmeProblem: String?
    @Nullable package var folderProblem: String?
    @Nullable package var readerProblem: String?
    /// Whether an alarm, opening hours or a limit is set while the time is only estimated.
    package var awaitsTime = false
    /// The source of the current time: `system`, `manual` or `estimated`.
    @Nullable package var timeSource: String?
    package var closed = false
    /// The state of the active alarm, `ringing` or `snoozing`, or null if none is active.
    @Nullable package var alarm: String?

    package init() {}
}

/// The index of the current entry, in list order, and the length of the queue.
package struct QueuePositionReply: Reply {
    @Nullable package var index: Int?
    package var length = 0

    package init() {}
}

/// The state of the audio output.
package struct AudioReply: Reply {
    @Nullable package var device: String?
    @Nullable package var rate: Int?
    @Nullable package var format: String?
    @Nullable package var channels: Int?
    package var bitPerfect = false
    @Nullable package var bitPerfectReason: String?
    @Nullable package var problem: String?
    package var underruns = 0
    package var bufferFill = 0.0
    /// The latency of the active receiver.
    @Nullable package var delay: Double?
    /// `native` or `dop`, while DSD is sent without conversion.
    @Nullable package var dsd: String?

    package init() {}
}

/// The state of the display. `screen` is its power state.
package struct DisplayReply: Reply {
    @Nullable package var device: String?
    package var width = 0
    package var height = 0
    package var rotation = 0
    package var frames = 0
    package var screen = ""
    @Nullable package var problem: String?

    package init() {}
}
