import TactusMedia

/// The audio thread's mixer of an `OverlayClip` into the blocks that go to the sink. It never allocates.
///
/// The music's and the clip's gains add up to 1, so their sum never exceeds full scale at the current volume. While
/// there is no clip, it changes no sample.
struct OverlayMixer {
    private static let duckedGain = 0.2
    /// The time after a clip for which the music stays ducked, so that it does not swell between two clips.
    private static let duckingHoldSeconds = 0.5
    /// The time after a clip for which an otherwise idle sink keeps running, so that the next clip needs no lead-in.
    private static let sinkHoldSeconds = 2.0

    private let ring: PCMRingBuffer
    private let monoBlock = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private var gainStage = GainStage()
    private var generation = 0
    /// The duration of the frames that have been written since the last one of a clip.
    private var idleSeconds = Double.infinity
    private var lastSample: Int32 = 0
    /// The ramp from the last sample of an interrupted clip to zero, which prevents a click.
    private var tail = (step: 0.0, framesLeft: 0)

    init(ring: PCMRingBuffer) { self.ring = ring }

    /// Returns the factor by which the music's gain is multiplied.
    func getMusicGain(_ overlay: PCMRingBuffer.OverlaySnapshot) -> Double {
        overlay.hasUnreadSamples || idleSeconds < Self.duckingHoldSeconds ? Self.duckedGain : 1
    }

    /// Returns whether the sink must run although there is no music.
    func needsSink(_ overlay: PCMRingBuffer.OverlaySnapshot) -> Bool {
        overlay.hasUnreadSamples || idleSeconds < Self.sinkHoldSeconds
    }

    /// Adds the clip's next `frames` to the first two channels of `samples`. Returns whether it added anything.
    @discardableResult
    mutating func mix(
        _ overlay: PCMRingBuffer.OverlaySnapshot, into samples: UnsafeMutablePointer<Int32>, frames: Int,
        format: AudioFormat
    ) -> Bool {
        guard format.dsd == nil, needsSink(overlay) else { return false }
        let rampFrames = GainStage.rampFrames(at: format.rate)
        // The clip fades in while the music is being ducked.
        if idleSeconds >= Self.duckingHoldSeconds { gainStage.setGain(to: 0) }
        if overlay.generation != generation {
            generation = overlay.generation
            tail = (Double(lastSample) / Double(rampFrames), lastSample == 0 ? 0 : rampFrames)
        }
        let count = renderMonoBlock(overlay, frames: frames, rate: format.rate)
        idleSeconds = (count > 0 ? 0 : idleSeconds) + Double(frames - count) / Double(format.rate)
        guard count > 0 else { return false }

        gainStage.ramp(to: overlay.gain * (1 - Self.duckedGain), frames: rampFrames)
        let monoFormat = AudioFormat(rate: format.rate, channels: 1, sample: format.sample)
        gainStage.process(monoBlock.samples, frames: count, sourceBits: 32, format: monoFormat)
        var frame = 0
        while frame < count {
            let first = samples + frame * format.channels
            first[0] = Int32(clamping: Int64(first[0]) + Int64(monoBlock.samples[frame]))
            if format.channels > 1 { first[1] = Int32(clamping: Int64(first[1]) + Int64(monoBlock.samples[frame])) }
            frame += 1
        }
        return true
    }

    /// Fills `monoBlock` with the clip and `tail`. Returns the number of frames that either covers.
    private mutating func renderMonoBlock(_ overlay: PCMRingBuffer.OverlaySnapshot, frames: Int, rate: Int) -> Int {
        let output = monoBlock.samples
        let clipCount =
            overlay.hasUnreadSamples
            ? ring.readOverlay(into: output, frames: frames, rate: rate, generation: overlay.generation) : 0
        var frame = 0
        while frame < frames, tail.framesLeft > 0 {
            tail.framesLeft -= 1
            let clipSample = frame < clipCount ? Int64(output[frame]) : 0
            output[frame] = Int32(clamping: clipSample + Int64(tail.step * Double(tail.framesLeft)))
            frame += 1
        }
        let count = max(clipCount, frame)
        lastSample = count == frames && count > 0 ? output[count - 1] : 0
        return count
    }
}
