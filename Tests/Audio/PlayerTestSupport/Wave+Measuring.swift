import Glibc
import TestSupport

extension Wave {
    /// Returns the sum of `frequencies` in 24-bit stereo with equal channels. `peak` is each tone's fraction of full
    /// scale.
    package static func chord(_ frequencies: [Double], seconds: Double, rate: Int, peak: Double) -> Wave {
        let samples = (0..<Int(seconds * Double(rate))).flatMap { frame in
            let sum = frequencies.reduce(0) { $0 + sin(2 * .pi * $1 * Double(frame) / Double(rate)) }
            return [Int](repeating: Int(sum * peak * 0x7F_FFFF), count: 2)
        }
        return Wave(rate: rate, channels: 2, bits: 24, samples: samples)
    }

    package static func steady(_ level: Int, seconds: Double, rate: Int = 8000) -> Wave {
        Wave(rate: rate, samples: Array(repeating: level, count: Int(seconds * Double(rate))))
    }

    package func channel(_ index: Int) -> Wave {
        Wave(rate: rate, bits: bits, samples: stride(from: index, to: samples.count, by: channels).map { samples[$0] })
    }

    /// Returns the level of `frequency` in a mono wave, in dBFS. `seconds` must span whole periods of every tone.
    package func level(of frequency: Double, in seconds: Range<Double>) -> Double {
        let span = Int(seconds.lowerBound * Double(rate))..<Int(seconds.upperBound * Double(rate))
        var real = 0.0
        var imaginary = 0.0
        for index in span {
            let angle = 2 * Double.pi * frequency * Double(index) / Double(rate)
            real += Double(samples[index]) * cos(angle)
            imaginary += Double(samples[index]) * sin(angle)
        }
        return 20 * log10(2 * hypot(real, imaginary) / Double(span.count) / Double(1 << (bits - 1)))
    }
}
