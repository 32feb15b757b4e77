import CEBUR128

/// An EBU R 128 meter for one signal, which uses constant memory.
final class LoudnessMeter {
    private var state: UnsafeMutablePointer<ebur128_state>?
    private let channels: Int

    init?(rate: Int, channels: Int) {
        let mode = EBUR128_MODE_I.rawValue | EBUR128_MODE_SAMPLE_PEAK.rawValue | EBUR128_MODE_HISTOGRAM.rawValue
        self.channels = channels
        state = ebur128_init(UInt32(clamping: channels), UInt(clamping: rate), Int32(mode))
        guard state != nil else { return nil }
        // Mono is played on both speakers.
        if channels == 1 { ebur128_set_channel(state, 0, Int32(EBUR128_DUAL_MONO.rawValue)) }
    }

    deinit { if state != nil { ebur128_destroy(&state) } }

    func add(_ samples: [Int32]) { ebur128_add_frames_int(state, samples, samples.count / channels) }

    /// The integrated loudness and the sample peak, or nil for silence.
    var result: (lufs: Double, peak: Double)? {
        var lufs = 0.0
        guard ebur128_loudness_global(state, &lufs) == 0, lufs.isFinite else { return nil }
        let peaks = (0..<UInt32(channels)).map { channel in
            var peak = 0.0
            ebur128_sample_peak(state, channel, &peak)
            return peak
        }
        return (lufs, peaks.max() ?? 1)
    }
}
