import TactusWorkerProtocol
import Testing

@testable import TactusAudioEngine

@Suite struct PCMRingBufferTests {
    private func beginSegment(in ring: PCMRingBuffer, rate: Int) {
        let format = StreamFormat(rate: rate, channels: 2)
        let stream = DecodedTrack(codec: "pcm", sourceFormat: format, sourceBits: 16, format: format)
        RingBufferWriter(ring: ring).beginSegment(stream, fadesIn: false, prebufferSeconds: 0)
    }

    @Test func storageIsReusedAfterAFlushAndFreedOnlyOutsideTheLock() throws {
        let ring = try PCMRingBuffer()
        beginSegment(in: ring, rate: 8000)
        weak var buffer: SampleBuffer?
        buffer = ring.state.withLock { $0.newestBuffer }
        ring.flush()
        beginSegment(in: ring, rate: 8000)
        #expect(ring.state.withLock { $0.buffers.last } === buffer)

        ring.flush()
        ring.update { $0.newestBuffer = nil }
        #expect(buffer != nil)
        ring.freeUnusedBuffers()
        #expect(buffer == nil)
    }

    @Test func aChangeOfFormatAfterAFlushFreesThePreviousStorage() throws {
        let ring = try PCMRingBuffer()
        beginSegment(in: ring, rate: 8000)
        weak var buffer: SampleBuffer?
        buffer = ring.state.withLock { $0.newestBuffer }
        ring.flush()
        beginSegment(in: ring, rate: 16000)
        #expect(buffer == nil)
    }
}
