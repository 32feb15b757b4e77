import TactusMedia
import TactusWorkerProtocol

/// A revocable write handle of the ring buffer, for use from one thread at a time.
///
/// The next flush revokes it, and its methods then do nothing, so a deselected source that is still writing cannot add
/// samples to the next source's stream.
package struct RingBufferWriter: Sendable {
    /// The ring buffer's positions, in samples since the start, and the state of playback.
    package struct Progress {
        package var writePosition = 0
        package var readPosition = 0
        package var playedPosition = 0
        package var isPlaying = false
        /// Whether playback is requested but too little is buffered.
        package var isStarved = false
    }

    /// The fill level at which a paused writer resumes, so that it works in infrequent bursts.
    private static let refillLevel = 0.6

    private let ring: PCMRingBuffer
    private let generation: Int

    init(ring: PCMRingBuffer) {
        self.ring = ring
        generation = ring.state.withLock { $0.generation }
    }

    /// The formats that the output accepts. Empty means any.
    package var supportedFormats: [StreamFormat] {
        let (support, channels) = ring.state.withLock { ($0.support, $0.dspSettings.channels) }
        let all = support.streamFormats
        let matching = all.filter { channels.contains($0.channels) }
        return matching.isEmpty ? all : matching
    }

    var dsdFormats: [AudioFormat] {
        let (support, formats) = ring.state.withLock { ($0.support, $0.dsdFormats) }
        return formats.filter(support.allows)
    }

    package var progress: Progress {
        ring.state.withLock {
            Progress(
                writePosition: $0.writePosition, readPosition: $0.readPosition, playedPosition: $0.playedPosition,
                isPlaying: $0.isPlaying, isStarved: $0.isStarved)
        }
    }

    /// Starts a segment for the samples of `decoded`. Returns their output format, or `nil` if the writer is revoked.
    ///
    /// - Parameters:
    ///   - prebufferSeconds: The seconds of audio that must be buffered before playback starts or restarts.
    ///   - mayCrossfade: Whether the segment may be mixed with its neighbours, and so needs the same bit depth.
    @discardableResult
    package func beginSegment(
        _ decoded: DecodedTrack, fadesIn: Bool, prebufferSeconds: Double, mayCrossfade: Bool = false
    ) -> AudioFormat? {
        defer { ring.freeUnusedBuffers() }
        var support = FormatSupport.anything
        var isNeutral = true
        let (last, lastBuffer, newestBuffer) = ring.state.withLock { state in
            support = state.support
            isNeutral = state.dspSettings.isNeutral
            return (state.segments.last, state.buffers.last, state.newestBuffer)
        }
        var format = support.choose(for: decoded, deepest: mayCrossfade || !isNeutral)
        // Changing the bit depth causes a gap, so after an equaliser change the old depth stays until the next flush.
        if case .only = support, let last, last.bits == decoded.bits, last.format.streamFormat == format.streamFormat,
            last.format.dsd == format.dsd
        {
            format = last.format
        }
        var segment = PCMRingBuffer.Segment(
            start: 0, format: format, bits: decoded.bits, fadesIn: fadesIn, prebufferSeconds: prebufferSeconds)
        let capacity = segment.capacity + PCMRingBuffer.slack
        let reusable = lastBuffer?.capacity == capacity ? lastBuffer : newestBuffer
        let buffer = reusable.flatMap { $0.capacity == capacity ? $0 : nil } ?? ring.allocateBuffer(capacity: capacity)
        var isValid = false
        update { state in
            segment.start = state.writePosition
            if state.support == .firstChosen { state.support = support }
            state.segments.append(segment)
            state.buffers.append(buffer)
            state.newestBuffer = buffer
            state.isComplete = false
            isValid = true
        }
        return isValid ? format : nil
    }

    /// Writes whole frames of interleaved, left-justified 32-bit samples. They are dropped if they do not all fit.
    package func write(_ samples: UnsafeRawBufferPointer) {
        guard let source = samples.baseAddress else { return }
        var hasRemovedSegments = false
        let needsWakeup = ring.state.withLock { state in
            guard state.generation == generation, let buffer = state.buffers.last else { return false }
            while state.segments.count > 1, state.segments[1].start < state.readPosition {
                state.segments.removeFirst()
                state.buffers.removeFirst()
                hasRemovedSegments = true
            }
            let count = samples.count / 4
            let oldest = state.buffers.firstIndex { $0 === buffer } ?? 0
            let unreadCount: Int = state.writePosition - state.unreadRange(in: oldest).lowerBound
            guard unreadCount + count <= buffer.capacity else { return false }
            buffer.store(source, count: count, at: state.writePosition)
            state.writePosition += count
            state.hasChanges = true
            return state.isPlaying && (state.isAsleep || state.isStarved)
        }
        if needsWakeup { ring.audioWakeup.signal() }
        if hasRemovedSegments { ring.freeUnusedBuffers() }
    }

    /// Marks the end of the stream, so that it plays to its last sample and does not count as an underrun.
    package func finish() { update { $0.isComplete = true } }

    /// Decrements `underruns` if the buffer is starved when a receiver's sender stops, which is not an error.
    package func discardLastUnderrun() { update { if $0.isStarved { $0.underruns = max(0, $0.underruns - 1) } } }

    /// Returns whether the writer must pause until its input's `writerWakeup` is signalled.
    ///
    /// - Parameter isWaiting: Whether it is paused now, in which case it resumes only at `refillLevel`.
    func mustWait(isWaiting: Bool) -> Bool {
        ring.state.withLock { state in
            guard state.generation == generation else { return true }
            let isFull = state.fill > (isWaiting ? Self.refillLevel : 1)
            state.readWatermark = isFull ? state.position(leaving: Self.refillLevel) : .max
            return isFull
        }
    }

    /// Discards the samples from `position` on. Returns false if the audio thread has read any of them.
    func truncate(from position: Int, isComplete: Bool) -> Bool {
        var isInTime = false
        update { state in
            isInTime = state.readPosition <= position
            guard isInTime else { return }
            let count = state.segments.count { $0.start >= position }
            state.segments.removeLast(count)
            state.buffers.removeLast(count)
            state.writePosition = position
            state.isComplete = isComplete
        }
        ring.freeUnusedBuffers()
        return isInTime
    }

    /// Makes the input emit `progress` when the sample at `position` plays.
    func setPlayedWatermark(at position: Int) {
        ring.state.withLock { state in
            guard state.generation == generation else { return }
            state.playedWatermark = position
            if state.playedPosition >= position { ring.uiWakeup.signal() }
        }
    }

    private func update(_ body: (inout PCMRingBuffer.State) -> Void) {
        ring.update { if $0.generation == generation { body(&$0) } }
    }
}

extension PCMRingBuffer.State {
    /// Returns the read position at which `fill` falls below `level`.
    fileprivate func position(leaving level: Double) -> Int {
        var remaining = level
        for index in segments.indices.reversed() {
            let unread = unreadRange(in: index)
            let capacity = Double(segments[index].capacity)
            guard Double(unread.count) < remaining * capacity else {
                return unread.upperBound - Int(remaining * capacity) + 1
            }
            remaining -= Double(unread.count) / capacity
        }
        return readPosition
    }
}
