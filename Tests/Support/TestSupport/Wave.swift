import Glibc
import TactusCore

/// A plain PCM WAV file, with its samples interleaved and at their own scale.
package struct Wave: Equatable, Sendable {
    package var rate: Int
    package var channels: Int
    package var bits: Int
    package var samples: [Int]

    package init(rate: Int = 8000, channels: Int = 1, bits: Int = 16, samples: [Int]) {
        self.rate = rate
        self.channels = channels
        self.bits = bits
        self.samples = samples
    }

    /// Reads what Tactus writes, which has the 44-byte header. A file with no header yet has no samples.
    package init(reading path: Path) throws {
        let bytes = try Files.read(path, limit: 1 << 30)
        func number(at offset: Int, length: Int) -> Int {
            var value = 0
            var index = offset + length
            while index > offset {
                index -= 1
                value = value << 8 | Int(bytes[index])
            }
            return value
        }
        guard bytes.count >= 44 else {
            self.init(samples: [])
            return
        }
        let bits = number(at: 34, length: 2)
        let width = bits / 8
        let samples = (0..<min(number(at: 40, length: 4), bytes.count - 44) / width).map { index in
            let raw = number(at: 44 + index * width, length: width)
            return bits == 8 ? raw - 128 : (raw << (64 - bits)) >> (64 - bits)
        }
        self.init(rate: number(at: 24, length: 4), channels: number(at: 22, length: 2), bits: bits, samples: samples)
    }

    /// Each sample is one more than the last, so any sample tells where it came from.
    package static func counting(from first: Int = 1, seconds: Double, rate: Int = 8000, bits: Int = 16) -> Wave {
        Wave(rate: rate, bits: bits, samples: Array(first..<first + Int(seconds * Double(rate))))
    }

    package static func sine(hertz: Double, seconds: Double, rate: Int = 8000, phase: Double = 0, peak: Double = 30000)
        -> Wave
    {
        let step = 2 * Double.pi * hertz / Double(rate)
        return Wave(
            rate: rate, samples: (0..<Int(seconds * Double(rate))).map { Int(peak * sin(phase + step * Double($0))) })
    }

    package var bytes: [UInt8] {
        var bytes: [UInt8] = []
        func put(_ value: Int, _ length: Int) { withUnsafeBytes(of: value.littleEndian) { bytes += $0[..<length] } }
        let width = bits / 8
        bytes += "RIFF".utf8
        put(36 + samples.count * width, 4)
        bytes += "WAVEfmt ".utf8
        let fields = [
            (16, 4), (1, 2), (channels, 2), (rate, 4), (rate * channels * width, 4), (channels * width, 2), (bits, 2),
        ]
        for (value, length) in fields { put(value, length) }
        bytes += "data".utf8
        put(samples.count * width, 4)
        for sample in samples { put(bits == 8 ? sample + 128 : sample, width) }
        return bytes
    }

    /// The largest difference between neighbouring samples, counting the silence before and after. For one channel.
    package var largestStep: Int { zip([0] + samples, samples + [0]).map { abs($0 - $1) }.max() ?? 0 }
}
