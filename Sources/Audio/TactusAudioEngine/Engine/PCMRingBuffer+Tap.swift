import TactusPlayerAPI

extension PCMRingBuffer {
    /// Returns `seconds` of unprocessed PCM centred on the played position, or `nil` during silence and for DSD.
    func recentSamples(seconds: Double) -> AudioTapBuffer? {
        guard let format = state.withLock({ state in state.audibleSegmentIndex.map { state.segments[$0].format } })
        else {
            return nil
        }
        let channels = format.channels
        let frames = min(Int(seconds * Double(format.rate)), SampleBuffer.chunkSize / format.channels)
        // Allocate before locking, so that the audio thread never waits for the allocator.
        var samples = [Int32](repeating: 0, count: frames * channels)
        let count = state.withLock { state in
            guard let index = state.audibleSegmentIndex, case let segment = state.segments[index],
                segment.format == format
            else { return 0 }
            let end = index + 1 < state.segments.count ? state.segments[index + 1].start : state.writePosition
            let first =
                segment.start + max(0, (state.playedPosition - segment.start) / channels - frames / 2) * channels
            let count = max(0, min(frames * channels, end - first))
            state.buffers[index].load(into: &samples, count: count, at: first)
            return count
        }
        samples.removeLast(samples.count - count)
        return AudioTapBuffer(rate: format.rate, channels: channels, samples: samples)
    }
}

extension PCMRingBuffer.State {
    fileprivate var audibleSegmentIndex: Int? {
        let index = segments.lastIndex { $0.start <= playedPosition } ?? 0
        let isAudible = isPlaying && !isStarved && gain > 0 && !segments.isEmpty
        return isAudible && segments[index].format.dsd == nil ? index : nil
    }
}
