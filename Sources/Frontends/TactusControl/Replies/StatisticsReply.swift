import TactusCore

/// The result of `statistics`: the counters from which `tactus top` computes its rates.
package struct StatisticsReply: Reply {
    package var pid = 0
    package var wakeUps = 0
    package var display = FramesReply()
    package var audio = AudioReply()

    package init() {}
}

/// The frame count and the timing of recent frames.
package struct FramesReply: Reply {
    package var frames = 0
    package var frameMs = SeriesReply()
    package var touchToFlipMs = SeriesReply()
    package var damagePercent = SeriesReply()

    package init() {}
}

/// A summary of recent measurements. Every property is null before the first measurement.
package struct SeriesReply: Reply {
    @Nullable package var latest: Double?
    @Nullable package var median: Double?
    @Nullable package var p95: Double?
    @Nullable package var max: Double?

    package init() {}
}
