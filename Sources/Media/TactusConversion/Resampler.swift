import CSoxr

/// A sample rate converter for one continuous signal, with libsoxr's very-high-quality linear-phase filter.
final class Resampler {
    let sourceRate: Int
    private let ratio: Double
    private let channels: Int
    private let soxr: soxr_t

    init(from sourceRate: Int, to targetRate: Int, channels: Int) {
        var samples = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT64_I)
        var quality = soxr_quality_spec(UInt(SOXR_VHQ), 0)
        var oneThread = soxr_runtime_spec(1)
        let created = soxr_create(
            Double(sourceRate), Double(targetRate), UInt32(channels), nil, &samples, &quality, &oneThread)
        guard let created else { fatalError("out of memory for the resampler") }
        self.sourceRate = sourceRate
        self.channels = channels
        ratio = Double(targetRate) / Double(sourceRate)
        soxr = created
    }

    deinit { soxr_delete(soxr) }

    func resample(_ input: [Double]) -> [Double] {
        input.isEmpty ? [] : process(input, frames: input.count / channels)
    }

    /// Ends the signal, and returns the samples still buffered in the filter.
    func flush() -> [Double] { process(nil, frames: 0) }

    private func process(_ input: UnsafePointer<Double>?, frames: Int) -> [Double] {
        let capacity = Int(Double(frames) * ratio + soxr_delay(soxr)) + 16
        return Array(unsafeUninitializedCapacity: capacity * channels) { output, count in
            var produced = 0
            // With a null `idone` argument, libsoxr consumes all the input.
            soxr_process(soxr, input, frames, nil, output.baseAddress, capacity, &produced)
            count = produced * channels
        }
    }
}
