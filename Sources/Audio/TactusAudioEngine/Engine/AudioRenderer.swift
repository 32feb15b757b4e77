import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The real-time render loop, which moves samples from the ring buffer to a sink without allocating.
///
/// The sink's buffer is short, so nothing written is ever rewound. With each block the renderer also copies the few
/// milliseconds that follow it. On a pause, a seek or an input underrun it plays that copy as a fade-out, so the ring
/// buffer can be flushed at once.
final class AudioRenderer {
    /// The maximum silence written while waiting for more samples. It keeps the stream running and the DAC locked.
    private static let maxStarvationSeconds = 2.0
    /// The silence written after the last sample, to flush it through every downstream buffer.
    private static let drainSeconds = 0.05
    private static let stallTimeout = Duration.seconds(5)
    private static let maxBufferDuration = Duration.milliseconds(640)

    private static let blockCapacity = SampleBuffer.chunkSize + GainStage.maxRampFrames * StreamFormat.maxChannels

    private let ring: PCMRingBuffer
    private let sink: any Sink
    private let block = SampleBuffer(capacity: blockCapacity)
    private let silence = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private let dspChain = DSPChain(capacity: blockCapacity)
    private var framing = DSDFraming()
    private var gainStage = GainStage()
    private var overlayMixer: OverlayMixer

    private var format: AudioFormat?
    private var configuredBuffer = Duration.zero
    /// The minimum buffer duration, which doubles with each underrun of the sink.
    private var grownBuffer = Duration.zero
    private var bufferFrames = 0
    private var rampFrames = 0

    private var level = SinkLevel(availableFrames: 0, delay: 0)
    private var isRunning = false
    private var now = Duration.zero
    private var lastProgress = Duration.zero
    private var generation = 0
    /// The offset in `block` of the frames to fade out, or `nil` while the output is silent.
    private var fadeOutStart: Int?
    private var wasInterrupted = false
    private var leadInFrames = 0
    /// The number of fade and silence frames written since the last frame from the ring buffer.
    private var trailingFrames = 0
    private var newUnderruns = 0

    init(ring: PCMRingBuffer, sink: any Sink) {
        self.ring = ring
        self.sink = sink
        overlayMixer = OverlayMixer(ring: ring)
    }

    /// Runs one cycle. Returns the time until the next, or `nil` if the sink has stopped.
    ///
    /// - Parameter isClosing: Whether to fade out and stop regardless of the ring buffer's state.
    func process(at time: Duration, isClosing: Bool) throws(SinkError) -> Duration? {
        now = time
        do {
            return try render(isClosing: isClosing)
        } catch .underrun {
            if fadeOutStart != nil {
                newUnderruns += 1
                grownBuffer = min(configuredBuffer * 2, Self.maxBufferDuration)
            }
        } catch .suspended {
            wasInterrupted = true
            fadeOutStart = nil
        }
        try stop()
        return .milliseconds(1)
    }

    private func render(isClosing: Bool) throws(SinkError) -> Duration? {
        if isRunning { try updateLevel() }
        var snapshot = ring.snapshot()
        snapshot.isPlaying = snapshot.isPlaying && !isClosing
        if fadeOutStart != nil, !snapshot.isPlaying || snapshot.generation != generation || isAboutToUnderrun(snapshot)
        {
            guard level.availableFrames >= rampFrames || !isRunning else { return duration(rampFrames) }
            if snapshot.isPlaying, snapshot.generation == generation { newUnderruns += 1 }
            try fadeOut(snapshot)
        }
        if snapshot.generation != generation {
            generation = snapshot.generation
            wasInterrupted = false
        }
        while snapshot.isPlaying, snapshot.generation == generation, try writeBlock(snapshot) {
            snapshot = ring.snapshot()
        }

        let isSilent = fadeOutStart == nil && !isWaitingForSpace(snapshot)
        let isStarved = snapshot.isPlaying && isSilent && !snapshot.isComplete
        if !isRunning, level.delay == 0, isSilent, !isClosing, snapshot.overlay.hasUnreadSamples {
            try prepare(chooseOverlayFormat(snapshot), snapshot)
            try writeSilence(snapshot, isClosing: false)
        }
        if !isRunning, level.delay > 0 {
            try sink.start()
            isRunning = true
            lastProgress = now
        }
        let wasRunning = isRunning
        if isRunning, isSilent { try writeSilence(snapshot, isClosing: isClosing) }
        let unplayedCount = max(0, level.delay - trailingFrames) * (format?.channels ?? 0)
        ring.reportProgress(
            unplayedCount: unplayedCount, isStarved: isStarved, underruns: newUnderruns, willSleep: !wasRunning)
        newUnderruns = 0
        // After stopping, run again at once: a segment in another format may be waiting.
        guard isRunning else { return wasRunning ? .zero : nil }
        guard fadeOutStart != nil else { return duration(bufferFrames / 8) }
        // A receiver delivers samples in real time, so it may never fill a long buffer.
        return duration(min(bufferFrames / 3, max(reserveFrames, bufferFrames - level.availableFrames) / 2))
    }

    private func updateLevel() throws(SinkError) {
        let before = level
        level = try sink.level()
        if level.availableFrames > before.availableFrames || level.delay == 0 { lastProgress = now }
        if now - lastProgress > Self.stallTimeout { throw .stalled }
    }

    /// Returns the number of frames that can be written now. `rampFrames` are reserved until `isRunComplete`.
    private func playableFrames(_ snapshot: PCMRingBuffer.ReadSnapshot) -> Int {
        min(snapshot.frames, snapshot.runFrames - (snapshot.isRunComplete ? 0 : rampFrames))
    }

    private func isAboutToUnderrun(_ snapshot: PCMRingBuffer.ReadSnapshot) -> Bool {
        isRunning && !snapshot.isRunComplete && playableFrames(snapshot) <= 0
            && level.availableFrames > max(bufferFrames / 3, bufferFrames - reserveFrames)
    }

    /// 70 ms in frames. While the sink holds more than this, a lack of input is not yet treated as an underrun.
    private var reserveFrames: Int { (format?.rate ?? 0) * 7 / 100 }

    /// Writes one block of lead-in or samples to the sink. Returns false if nothing could be written.
    private func writeBlock(_ snapshot: PCMRingBuffer.ReadSnapshot) throws(SinkError) -> Bool {
        if snapshot.isRunComplete, snapshot.runFrames == 0 || snapshot.segment?.format != format { fadeOutStart = nil }
        guard let segment = snapshot.segment, snapshot.frames > 0 else { return false }
        // A track shorter than the sink's buffer is written completely before the sink starts.
        if segment.format != format, isRunning || level.delay > 0 {
            fadeOutStart = nil
            return false
        }
        guard fadeOutStart != nil || isPrebuffered(snapshot, segment) else { return false }
        if !isRunning, level.delay == 0 { try prepare(segment.format, snapshot) }

        // `rampFrames` of the sink's space are reserved for a fade-out.
        let channels = segment.format.channels
        let availableFrames = min(level.availableFrames - rampFrames, SampleBuffer.chunkSize / channels)
        let frames = min(availableFrames, leadInFrames > 0 ? leadInFrames : playableFrames(snapshot))
        guard frames > 0 else { return false }
        if leadInFrames > 0 {
            DSDFraming.fillSilence(silence.samples, frames: frames, format: segment.format)
            try write(silence.samples, frames: frames)
            leadInFrames -= frames
            trailingFrames += frames
            return true
        }

        let lookaheadFrames = min(rampFrames, snapshot.runFrames - frames)
        guard ring.read(frames * channels, lookahead: lookaheadFrames * channels, into: block, as: snapshot) else {
            return false
        }
        if segment.format.dsd == nil {
            applyProcessing(frames: frames, lookaheadFrames: lookaheadFrames, of: segment, snapshot)
        } else if snapshot.gain != 1 {
            // DSD cannot be attenuated. It is muted until the track has been reloaded as PCM.
            DSDFraming.fillSilence(block.samples, frames: frames, format: segment.format)
        }
        fadeOutStart = frames * channels
        wasInterrupted = false
        trailingFrames = 0
        overlayMixer.mix(snapshot.overlay, into: block.samples, frames: frames, format: segment.format)
        try write(block.samples, frames: frames)
        return true
    }

    /// Applies the DSP chain and the gain to the first `frames` of `block`.
    private func applyProcessing(
        frames: Int, lookaheadFrames: Int, of segment: PCMRingBuffer.Segment, _ snapshot: PCMRingBuffer.ReadSnapshot
    ) {
        let channels = segment.format.channels
        // If fewer than `rampFrames` of lookahead exist, pad the lookahead by repeating the last frame.
        var index = (frames + lookaheadFrames) * channels
        while index < (frames + rampFrames) * channels {
            block.samples[index] = block.samples[index - channels]
            index += 1
        }
        let gain = snapshot.gain * overlayMixer.getMusicGain(snapshot.overlay)
        if fadeOutStart == nil {
            gainStage.setGain(to: wasInterrupted || (segment.fadesIn && snapshot.isAtSegmentStart) ? 0 : gain)
        }
        gainStage.ramp(to: gain, frames: rampFrames)
        dspChain.updateSettings(
            ring, version: snapshot.dspVersion, format: segment.format, isStart: fadeOutStart == nil)
        let bits = dspChain.process(block.samples, frames: frames, lookahead: rampFrames) ? 32 : segment.bits
        gainStage.process(block.samples, frames: frames, sourceBits: bits, format: segment.format)
    }

    /// Returns whether samples are ready to play, so that only a lack of space in the sink delays them.
    private func isWaitingForSpace(_ snapshot: PCMRingBuffer.ReadSnapshot) -> Bool {
        guard snapshot.isPlaying, let segment = snapshot.segment, segment.format == format else { return false }
        return playableFrames(snapshot) > 0 && isPrebuffered(snapshot, segment)
    }

    private func isPrebuffered(_ snapshot: PCMRingBuffer.ReadSnapshot, _ segment: PCMRingBuffer.Segment) -> Bool {
        let requiredFrames = Int(segment.prebufferSeconds * Double(segment.format.rate))
        return snapshot.isRunComplete
            || snapshot.runFrames >= min(requiredFrames, segment.capacity / 3 / segment.format.channels)
    }

    /// Prepares the stopped sink, and reconfigures it only if the format or the buffer duration has changed.
    private func prepare(_ newFormat: AudioFormat, _ snapshot: PCMRingBuffer.ReadSnapshot) throws(SinkError) {
        let buffer = max(snapshot.buffer, grownBuffer)
        if newFormat != format || buffer != configuredBuffer {
            rampFrames = GainStage.rampFrames(at: newFormat.rate)
            let requiredFrames = Int(buffer.seconds * Double(newFormat.rate)) + rampFrames
            bufferFrames = try sink.configure(newFormat, bufferFrames: requiredFrames)
            rampFrames = min(rampFrames, max(1, bufferFrames / 4))
            format = newFormat
            configuredBuffer = buffer
        }
        level = try sink.level()
        lastProgress = now
        // After an underrun of the sink, `fadeOutStart` is still set and no lead-in is written.
        if fadeOutStart == nil { leadInFrames = Int(snapshot.leadIn.seconds * Double(newFormat.rate)) }
    }

    /// Returns the format in which to start the sink for an overlay: that of the next track, or else of the last one.
    private func chooseOverlayFormat(_ snapshot: PCMRingBuffer.ReadSnapshot) -> AudioFormat {
        guard let candidate = snapshot.segment?.format ?? format, candidate.dsd == nil else {
            return snapshot.overlay.idleFormat
        }
        return candidate
    }

    private func fadeOut(_ snapshot: PCMRingBuffer.ReadSnapshot) throws(SinkError) {
        guard let start = fadeOutStart, let format else { return }
        fadeOutStart = nil
        wasInterrupted = true
        if format.dsd == nil {
            gainStage.fadeOut(frames: rampFrames)
            gainStage.process(block.samples + start, frames: rampFrames, sourceBits: 32, format: format)
        } else {
            DSDFraming.fillSilence(block.samples + start, frames: rampFrames, format: format)
        }
        trailingFrames += rampFrames
        overlayMixer.mix(snapshot.overlay, into: block.samples + start, frames: rampFrames, format: format)
        try write(block.samples + start, frames: rampFrames)
    }

    /// Keeps silence queued until the last sample has played, and then stops the sink unless more samples are expected.
    /// An overlay is mixed into that silence.
    private func writeSilence(_ snapshot: PCMRingBuffer.ReadSnapshot, isClosing: Bool) throws(SinkError) {
        guard let format else { return }
        let expectsMore = snapshot.isPlaying && !snapshot.isComplete && (snapshot.segment?.format ?? format) == format
        let silenceSeconds = Double(trailingFrames - level.delay) / Double(format.rate)
        // Many DACs pop when a DSD stream stops, so DSD silence is written throughout a pause.
        let holdsDSD = format.dsd != nil && !isClosing && snapshot.segment?.format == format && snapshot.frames > 0
        // Music in another format takes the sink from an overlay, which then continues over that music.
        let needsNewFormat = snapshot.isPlaying && snapshot.frames > 0 && snapshot.segment?.format != format
        let holdsOverlay =
            format.dsd == nil && !isClosing && !needsNewFormat && overlayMixer.needsSink(snapshot.overlay)
        guard holdsDSD || holdsOverlay || silenceSeconds < (expectsMore ? Self.maxStarvationSeconds : Self.drainSeconds)
        else {
            return try stop()
        }
        // For DSD the count is even, so that DoP markers still alternate in a recording, which omits this padding.
        let frames =
            min(level.availableFrames - bufferFrames / 2, SampleBuffer.chunkSize / format.channels)
            & (format.dsd == nil ? ~0 : ~1)
        guard frames > 0 else { return }
        DSDFraming.fillSilence(silence.samples, frames: frames, format: format)
        framing.addMarkers(silence.samples, frames: frames, format: format)
        if holdsOverlay, leadInFrames > 0 {
            leadInFrames = max(0, leadInFrames - frames)
            try sink.write(silence.samples, frames: frames)
        } else if holdsOverlay,
            overlayMixer.mix(snapshot.overlay, into: silence.samples, frames: frames, format: format)
        {
            try sink.write(silence.samples, frames: frames)
        } else {
            try sink.pad(silence.samples, frames: frames)
        }
        level = SinkLevel(availableFrames: level.availableFrames - frames, delay: level.delay + frames)
        trailingFrames += frames
    }

    private func write(_ samples: UnsafeMutablePointer<Int32>, frames: Int) throws(SinkError) {
        if let format { framing.addMarkers(samples, frames: frames, format: format) }
        try sink.write(samples, frames: frames)
        level = SinkLevel(availableFrames: level.availableFrames - frames, delay: level.delay + frames)
    }

    private func stop() throws(SinkError) {
        isRunning = false
        leadInFrames = 0
        trailingFrames = 0
        level = SinkLevel(availableFrames: 0, delay: 0)
        try sink.stop()
    }

    private func duration(_ frames: Int) -> Duration { .microseconds(frames * 1_000_000 / (format?.rate ?? 48000)) }
}
