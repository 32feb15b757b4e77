import TactusMedia
import Testing

@testable import TactusAudioEngine

@Suite struct AmplifierTests {
    private func process(_ samples: [Int32], gain: Double, from sourceBits: Int, to sample: AudioFormat.Sample)
        -> [Int32]
    {
        var amplifier = GainStage()
        var result = samples
        amplifier.setGain(to: gain)
        let format = AudioFormat(rate: 48000, channels: 1, sample: sample)
        amplifier.process(&result, frames: samples.count, sourceBits: sourceBits, format: format)
        return result
    }

    @Test func ditherKeepsDetailFinerThanTheOutputsSmallestStep() {
        let quarterStep: Int32 = 1 << 14
        let result = process(Array(repeating: quarterStep, count: 40000), gain: 1, from: 24, to: .s16)
        #expect(result.allSatisfy { $0 & 0xFFFF == 0 })
        let mean = Double(result.reduce(0) { $0 + Int($1 >> 16) }) / 40000
        #expect(abs(mean - 0.25) < 0.01)
    }

    @Test func theErrorIsWhiteNoiseOfHalfAStep() {
        let errors = process(Array(repeating: 1 << 14, count: 40000), gain: 1, from: 24, to: .s16)
            .map { Double($0 >> 16) - 0.25 }
        func covariance(lag: Int) -> Double { zip(errors, errors.dropFirst(lag)).map(*).reduce(0, +) / 40000 }
        #expect(abs(covariance(lag: 0) - 0.25) < 0.01)
        #expect((1...8).allSatisfy { abs(covariance(lag: $0)) < 0.006 })
    }

    @Test func silenceGetsNoDither() {
        #expect(process([0, 0, 0, 0], gain: 0.5, from: 24, to: .s16) == [0, 0, 0, 0])
    }

    @Test(arguments: AudioFormat.Sample.allCases) func fullScaleDoesNotWrapAround(sample: AudioFormat.Sample) {
        let extremes = (0..<1000).map { $0.isMultiple(of: 2) ? Int32.max : .min }
        let result = process(extremes, gain: 0.999_999_999_9, from: 32, to: sample)
        #expect(zip(extremes, result).allSatisfy { abs(Int($0) - Int($1)) <= 2 << (32 - sample.bits) })
    }

    @Test(arguments: [
        (AudioFormat.Sample.u8, [0x7E] as [UInt8]), (.s16, [0xDC, 0xFE]), (.s24Packed, [0xBA, 0xDC, 0xFE]),
        (.s24, [0xBA, 0xDC, 0xFE, 0xFF]), (.s32, [0x98, 0xBA, 0xDC, 0xFE]),
    ])
    func samplesAreLaidOutAsALSADefines(sample: AudioFormat.Sample, expected: [UInt8]) {
        var bytes = [UInt8](repeating: 0, count: 2 * sample.bytes)
        sample.pack([Int32](repeating: Int32(bitPattern: 0xFEDC_BA98), count: 2), count: 2, into: &bytes)
        #expect(bytes == expected + expected)
    }
}
