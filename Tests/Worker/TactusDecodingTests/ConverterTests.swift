import Glibc
import TactusConversion
import Testing

@Suite struct ConverterTests {
    private func block(_ samples: [Int32], rate: Int = 44100, channels: Int = 1) -> SampleBlock {
        SampleBlock(rate: rate, layout: ChannelLayout(channels: channels), samples: .integers(samples))
    }

    private func sine(hertz: Double, rate: Int) -> [Int32] {
        (0..<rate / 2).map { Int32(sin(2 * .pi * hertz * Double($0) / Double(rate)) * 1e9) }
    }

    @Test func whatNeedsNoChangeIsUntouched() {
        let samples: [Int32] = [.min, .max, 1, -1]
        #expect(Converter(rate: 44100, channels: 2).convert(block(samples, channels: 2)) == samples)
        #expect(Converter(rate: 44100, channels: 2).convert(block(samples)) == samples.flatMap { [$0, $0] })
    }

    @Test func overshootIsClippedOnlyAfterTheGain() {
        let loud = SampleBlock(rate: 8000, layout: ChannelLayout(channels: 1), samples: .floats([1.5, -3, .nan]))
        #expect(Converter(rate: 8000, channels: 1).convert(loud) == [.max, .min, 0])
        #expect(Converter(rate: 8000, channels: 1).convert(loud, gain: 0.5) == [0x6000_0000, .min, 0])
    }

    @Test func resamplingIsCleanAndSeamlessAcrossTracks() {
        let source = sine(hertz: 1000, rate: 44100)
        let converter = Converter(rate: 48000, channels: 1)
        let joined =
            converter.convert(block(Array(source[..<10007]))) + converter.convert(block(Array(source[10007...])))
        let output = joined + converter.flush()
        #expect(output.count == 24000)
        #expect(largestDifference(output[2000..<22000], sine(hertz: 1000, rate: 48000)[2000..<22000]) < 1e-7)
    }

    @Test func whatTheNewRateCannotHoldIsFilteredOut() {
        let converter = Converter(rate: 44100, channels: 1)
        let output = converter.convert(block(sine(hertz: 30000, rate: 96000), rate: 96000)) + converter.flush()
        #expect(output[2000..<20000].allSatisfy { abs($0) < 200 })
    }

    @Test func aChangeOfRateLosesNothing() {
        let converter = Converter(rate: 48000, channels: 1)
        let blocks = [44100, 32000, 48000, 8000].map { block(sine(hertz: 440, rate: $0), rate: $0) }
        #expect((blocks.flatMap { converter.convert($0) } + converter.flush()).count == 4 * 24000)
    }

    @Test func aDownmixKeepsEachSideAndCannotClip() {
        let converter = Converter(rate: 44100, channels: 2)
        func level(ofChannel channel: Int) -> [Int] {
            converter.convert(block((0..<6).map { $0 == channel ? 1000 : 0 }, channels: 6)).map { Int($0) }
        }
        #expect((0..<6).map(level) == [[414, 0], [0, 414], [292, 292], [0, 0], [292, 0], [0, 292]])
        #expect(Converter(rate: 44100, channels: 1).convert(block([1000, 3000], channels: 2)) == [2000])
    }
}
