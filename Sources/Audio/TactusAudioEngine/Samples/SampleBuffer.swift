/// A fixed-size sample allocation, which lets the audio thread work without allocating. Sharing one requires a lock.
final class SampleBuffer: @unchecked Sendable {
    /// The maximum number of samples in one write to a sink.
    static let chunkSize = 32768

    let samples: UnsafeMutablePointer<Int32>
    let capacity: Int

    init(capacity: Int) {
        self.capacity = capacity
        samples = .allocate(capacity: capacity)
    }

    deinit { samples.deallocate() }

    /// Copies `count` samples to `position` modulo `capacity`, wrapping around at the end.
    func store(_ source: UnsafeRawPointer, count: Int, at position: Int) {
        let offset = position % capacity
        let first = min(count, capacity - offset)
        UnsafeMutableRawPointer(samples + offset).copyMemory(from: source, byteCount: first * 4)
        UnsafeMutableRawPointer(samples).copyMemory(from: source + first * 4, byteCount: (count - first) * 4)
    }

    /// Copies `count` samples from `position` modulo `capacity`, wrapping around at the end.
    func load(into destination: UnsafeMutablePointer<Int32>, count: Int, at position: Int) {
        let offset = position % capacity
        let first = min(count, capacity - offset)
        destination.update(from: samples + offset, count: first)
        (destination + first).update(from: samples, count: count - first)
    }
}
