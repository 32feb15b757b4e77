import Glibc
import TactusCore
import TactusDSP
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// A bank of band-pass filters that measures the level of each half octave from 45 Hz to 16 kHz.
struct SpectrumAnalyser {
    static let frequencies = (0..<18).map { 16000 / pow(2, Double(17 - $0) / 2) }
    /// The audio duration of one measurement. The first half is excluded from the result, while the filters settle.
    static let seconds = 0.066

    private var filterBank: (rate: Int, filters: [Biquad]) = (0, [])

    /// Returns the level of each band in decibels relative to a full-scale sine.
    mutating func levels(in tap: AudioTapBuffer?) -> [Double] {
        guard let tap, !tap.samples.isEmpty else { return Self.frequencies.map { _ in -120 } }
        // Decimates without a low-pass filter, because aliases of content above 22 kHz are below the display range.
        let decimation = max(1, tap.rate / 44100)
        let rate = tap.rate / decimation
        if filterBank.rate != rate {
            filterBank = (
                rate,
                Self.frequencies.map { Biquad(EqualiserBand(.bandPass, frequency: $0, q: 2.5), rate: Double(rate)) }
            )
        }
        let second = min(1, tap.channels - 1)
        let signal = stride(from: 0, to: tap.samples.count - second, by: decimation * tap.channels).map {
            (Double(tap.samples[$0]) + Double(tap.samples[$0 + second])) / 0x1p32
        }
        return zip(Self.frequencies, filterBank.filters).map { frequency, filter in
            frequency < 0.45 * Double(rate) ? 10 * log10(max(1e-12, 2 * Self.power(of: signal, through: filter))) : -120
        }
    }

    /// Returns the mean power of `signal` after two passes through `filter`, which gives steeper slopes.
    private static func power(of signal: [Double], through filter: Biquad) -> Double {
        signal.withUnsafeBufferPointer { buffer in
            guard let signal = buffer.baseAddress else { return 0 }
            let count = buffer.count
            let gain = filter.b0
            let a1 = filter.a1
            let a2 = filter.a2
            var u1 = 0.0
            var u2 = 0.0
            var v1 = 0.0
            var v2 = 0.0
            var sum = 0.0
            var index = 0
            while index < count {
                let u = gain * signal[index] - a1 * u1 - a2 * u2
                let v = gain * (u - u2) - a1 * v1 - a2 * v2
                if index >= count / 2 { sum += (v - v2) * (v - v2) }
                u2 = u1
                u1 = u
                v2 = v1
                v1 = v
                index &+= 1
            }
            return sum / Double(count - count / 2)
        }
    }
}

/// The view that draws `SpectrumAnalyser` levels as bars, which rise immediately and fall at `fallRate`.
final class SpectrumBars: View {
    private static let range = -60.0 ... -6
    /// The speed at which a bar falls, in full heights per second.
    private static let fallRate = 1.4

    /// The height of each bar, from 0 to 1.
    private var heights = SpectrumAnalyser.frequencies.map { _ in 0.0 } {
        didSet { if heights != oldValue { setNeedsDisplay() } }
    }

    /// The horizontal position of the highest bar, from 0 to 1.
    override var accessibilityValue: Double? {
        heights.indices.max { heights[$0] < heights[$1] }.map { Double($0) / Double(heights.count - 1) }
    }

    func update(_ levels: [Double], for seconds: Double) {
        heights = zip(heights, levels).map { height, level in
            let fraction = (level - Self.range.lowerBound) / (Self.range.upperBound - Self.range.lowerBound)
            return max(fraction, height - Self.fallRate * seconds).clamped(to: 0...1)
        }
    }

    /// Draws each bar as separate blocks, so that a frame repaints only the blocks that changed.
    override func draw(on canvas: Canvas) {
        let pitch = bounds.width / Double(heights.count)
        let blocks = 24.0
        let blockHeight = bounds.height / blocks
        for (index, height) in heights.enumerated() {
            for block in 0..<max(1, Int(rounding: height * blocks)) {
                let area = Rect(
                    x: (Double(index) + 0.12) * pitch, y: bounds.height - Double(block + 1) * blockHeight,
                    width: pitch * 0.76,
                    height: blockHeight * 0.72)
                canvas.fill(area, with: block >= 20 ? Theme.text : Theme.accent)
            }
        }
    }
}
