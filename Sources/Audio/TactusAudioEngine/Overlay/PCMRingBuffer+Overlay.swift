import TactusMedia

/// The overlay's part of the state that the UI thread shares with the audio thread.
extension PCMRingBuffer {
    struct OverlayState {
        /// The current clip. Only the UI thread replaces it, so the audio thread never frees one.
        var clip: OverlayClip?
        /// The number of times that `clip` has been replaced.
        var generation = 0
        /// The fractional index of the next sample of `clip`.
        var position = 0.0
        var gain = 1.0
        /// The format in which a sink without a track is started.
        var idleFormat = FormatSupport.defaultFormat

        var hasUnreadSamples: Bool { position < Double(clip?.samples.count ?? 0) }
    }

    /// The copy of `OverlayState` for one render cycle, which holds no references.
    struct OverlaySnapshot {
        let hasUnreadSamples: Bool
        let generation: Int
        let gain: Double
        let idleFormat: AudioFormat

        init(_ state: OverlayState) {
            hasUnreadSamples = state.hasUnreadSamples
            generation = state.generation
            gain = state.gain
            idleFormat = state.idleFormat
        }
    }

    /// Replaces the overlay's clip, and frees the previous one outside the lock.
    func setOverlay(_ clip: OverlayClip?) {
        let previousClip = state.withLock { $0.overlay.clip }
        update(urgently: true) { state in
            state.overlay.clip = clip
            state.overlay.position = 0
            state.overlay.generation += 1
        }
        withExtendedLifetime(previousClip) {}
    }

    /// Resamples up to `frames` of the clip to `rate`, and returns their count. Signals `uiWakeup` at the clip's end.
    func readOverlay(into output: UnsafeMutablePointer<Int32>, frames: Int, rate: Int, generation: Int) -> Int {
        state.withLock { state in
            guard state.overlay.generation == generation, let clip = state.overlay.clip else { return 0 }
            let step = Double(clip.sampleRate) / Double(rate)
            var position = state.overlay.position
            var count = 0
            while count < frames, position < Double(clip.samples.count) {
                output[count] = Int32(clamping: Int64(clip.interpolate(at: position)))
                position += step
                count += 1
            }
            state.overlay.position = position
            if count > 0, !state.overlay.hasUnreadSamples { uiWakeup.signal() }
            return count
        }
    }
}
