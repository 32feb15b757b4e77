/// A stereo sample buffer into which `Score` mixes the notes of a demo track.
final class Mix {
    static let rate = 44100

    private struct Note: Hashable {
        let instrument: Instrument
        let pitch: Int
    }

    private let channels: [UnsafeMutableBufferPointer<Float>]
    private var notes: [Note: [Float]] = [:]

    init(seconds: Double) {
        channels = (0..<2).map { _ in .allocate(capacity: Int(seconds * Double(Self.rate))) }
        for channel in channels { channel.initialize(repeating: 0) }
    }

    deinit {
        for channel in channels { channel.deallocate() }
    }

    /// Mixes in one note. `pan` runs from -1 for left to 1 for right.
    func add(_ instrument: Instrument, pitch: Int, at seconds: Double, level: Float, pan: Float) {
        let note = Note(instrument: instrument, pitch: pitch)
        let samples = notes[note] ?? instrument.synthesizeNote(pitch: pitch)
        notes[note] = samples
        for (channel, panGain) in zip(channels, [1 - pan, 1 + pan]) {
            samples.withUnsafeBufferPointer {
                Self.add(
                    $0, times: level * (panGain / 2).squareRoot(), to: channel, at: Int(seconds * Double(Self.rate)))
            }
        }
    }

    /// Adds reverberation, and returns interleaved 16-bit samples that peak 3 dB below full scale.
    func finish() -> [Int32] {
        // Each delay feeds one channel into the other, including earlier echoes, so the echo density increases.
        for (number, delay) in [1931, 2593, 4177, 5569, 9043, 12119, 19813, 24421].enumerated() {
            Self.add(UnsafeBufferPointer(channels[number % 2]), times: 0.2, to: channels[1 - number % 2], at: delay)
        }
        let left = channels[0]
        let right = channels[1]
        var peak: Float = 0
        for frame in left.indices { peak = max(peak, abs(left[frame]), abs(right[frame])) }
        return (0..<left.count * 2).map { Int32(($0 & 1 == 0 ? left : right)[$0 >> 1] * 23000 / peak) }
    }

    private static func add(
        _ source: UnsafeBufferPointer<Float>, times level: Float, to target: UnsafeMutableBufferPointer<Float>,
        at start: Int
    ) {
        guard var from = source.baseAddress, var to = target.baseAddress?.advanced(by: start) else { return }
        let end = from + min(source.count, target.count - start)
        while from < end {
            to.pointee += from.pointee * level
            from += 1
            to += 1
        }
    }
}
