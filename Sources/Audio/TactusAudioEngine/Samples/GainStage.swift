import TactusMedia

/// The last processing stage: software gain, ramps and dither.
///
/// It changes no sample if the gain is 1 and the output's bit depth is at least the source's.
struct GainStage {
    /// The duration of every gain change and fade, which prevents clicks.
    static let rampSeconds = 0.01
    /// The limit on a ramp's length, which bounds a fade's memory at extreme sample rates.
    static let maxRampFrames = 4096

    private(set) var gain = 1.0
    private var target = 1.0
    private var step = 0.0
    private var rampFramesLeft = 0
    private var samplesDithered: UInt32 = 0

    static func rampFrames(at rate: Int) -> Int { max(1, min(Int(Double(rate) * rampSeconds), maxRampFrames)) }

    /// Sets the gain without a ramp. Use it only while the output is silent.
    mutating func setGain(to newGain: Double) {
        gain = newGain
        target = newGain
        rampFramesLeft = 0
    }

    mutating func ramp(to newGain: Double, frames: Int) {
        guard newGain != target else { return }
        target = newGain
        rampFramesLeft = frames
        step = (newGain - gain) / Double(frames)
    }

    /// Ramps to zero over exactly `frames`, replacing any ramp in progress.
    mutating func fadeOut(frames: Int) {
        setGain(to: gain)
        ramp(to: 0, frames: frames)
    }

    /// Scales interleaved, left-justified samples in place, and rounds them to the depth of `format`.
    ///
    /// - Parameter sourceBits: How many of each sample's bits carry signal.
    mutating func process(_ samples: UnsafeMutablePointer<Int32>, frames: Int, sourceBits: Int, format: AudioFormat) {
        let bits = format.sample.bits
        let channels = format.channels
        var frame = 0
        while frame < frames, rampFramesLeft > 0 {
            rampFramesLeft -= 1
            gain = rampFramesLeft == 0 ? target : gain + step
            scale(samples + frame * channels, count: channels, toBits: bits)
            frame += 1
        }
        guard gain != 1 || sourceBits > bits else { return }
        scale(samples + frame * channels, count: (frames - frame) * channels, toBits: bits)
    }

    /// Scales, dithers and rounds `count` samples. The iterations are independent, so the compiler vectorises the loop.
    private mutating func scale(_ samples: UnsafeMutablePointer<Int32>, count: Int, toBits bits: Int) {
        let spareBits = Int32(32 - bits)
        let factor = gain / Double(1 << (32 - bits))
        let lowest = -Double(1 << (bits - 1))
        let highest = Double(1 << (bits - 1) - 1)
        var index = 0
        var serial = samplesDithered
        while index < count {
            let exact = Double(samples[index]) * factor
            let dithered = exact + Self.triangularNoise(serial)
            let capped = dithered < highest ? dithered : highest
            let clipped = capped > lowest ? capped : lowest
            // Adding 1.5 * 2^52 drops the fraction, so the low bits of the sum are the nearest integer.
            let level = Int32(truncatingIfNeeded: (clipped + 0x1.8p52).bitPattern)
            // Zero samples are not dithered, so digital silence is preserved.
            samples[index] = exact == 0 ? 0 : level &<< spareBits
            index &+= 1
            serial &+= 1
        }
        samplesDithered = serial
    }

    /// Returns TPDF noise between -1 and 1, which makes the rounding error independent of the signal.
    @inline(__always)
    private static func triangularNoise(_ serial: UInt32) -> Double {
        var hash = serial &* 0x9E37_79B9
        hash = (hash ^ hash &>> 16) &* 0x85EB_CA6B
        hash = (hash ^ hash &>> 13) &* 0xC2B2_AE35
        hash ^= hash &>> 16
        return Double(Int32(bitPattern: (hash &>> 16) &- (hash & 0xFFFF))) * 0x1p-16
    }
}
