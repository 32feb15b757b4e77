import Glibc
import TactusCore
import TactusMedia

/// A blocking speaker test that plays a quiet tone on the left, then the right channel. `deinit` closes the output.
package final class ChannelTest {
    private enum Side: Int, CaseIterable { case left, right }

    /// The tone's amplitude, -30 dBFS: audible, and safe with an amplifier at full volume.
    private static let amplitude = 0.0316
    private static let toneSeconds = 1.0
    private static let gapSeconds = 0.4
    private static let fadeSeconds = 0.02

    private let device: OutputDevice
    private let sink: any Sink
    private let format: AudioFormat
    private var isRunning = false

    /// Opens the output `spec`, waiting up to `timeout` for another program to release the card.
    package init(_ spec: OutputSpec, timeout: Duration = .zero) throws {
        device = try OutputDevice(spec, remembered: nil, cards: ALSACard.all)
        let deadline = Duration.uptime + timeout
        while device.card?.isInUse == true, .uptime < deadline { Thread.sleep(for: .milliseconds(20)) }
        sink = try device.open()
        var formats = [AudioFormat(rate: 48000, channels: 2, sample: .s16)]
        if case .only(let offered) = sink.support { formats = offered.filter { $0.channels == 2 } }
        guard let format = formats.min(by: { abs($0.rate - 48000) < abs($1.rate - 48000) }) else {
            throw TactusError("\(device.name) does not play in stereo")
        }
        self.format = format
    }

    /// Plays the test, and calls `report` as each channel starts.
    package func play(report: (JSON) -> Void) throws(TactusError) {
        let warning = device.card?.isMixerSilent == true ? " (but its mixer is muted; see 'tactus doctor')" : ""
        do {
            _ = try sink.configure(format, bufferFrames: format.rate / 4)
            try write(silence)
            for side in Side.allCases {
                report([
                    "side": "\(side)", "output": device.name, "message": "\(device.name): \(side)\(warning)",
                ])
                try write(tone(on: side) + silence)
            }
        } catch {
            throw TactusError(device.makeError(error))
        }
    }

    /// `gapSeconds` of zeros, which let a DAC lock before the first tone and flush the last tone out of the buffer.
    private var silence: [Int32] { Array(repeating: 0, count: 2 * Int(Self.gapSeconds * Double(format.rate))) }

    private func tone(on side: Side) -> [Int32] {
        let frames = Int(Self.toneSeconds * Double(format.rate))
        var samples = [Int32](repeating: 0, count: 2 * frames)
        for frame in 0..<frames {
            let time = Double(frame) / Double(format.rate)
            let fade = min(1, min(time, Self.toneSeconds - time) / Self.fadeSeconds)
            let frequency = side == .left ? 440.0 : 660.0
            samples[2 * frame + side.rawValue] = Int32(
                sin(2 * .pi * frequency * time) * fade * Self.amplitude * Double(Int32.max))
        }
        return samples
    }

    private func write(_ samples: [Int32]) throws(SinkError) {
        let buffer = SampleBuffer(capacity: samples.count)
        buffer.store(samples, count: samples.count, at: 0)
        defer { withExtendedLifetime(buffer) {} }
        let deadline = Duration.uptime + .seconds(15)
        var writtenCount = 0
        while writtenCount < samples.count {
            guard .uptime < deadline else { throw .stalled }
            do {
                let frames = min(
                    try sink.level().availableFrames, (samples.count - writtenCount) / 2, SampleBuffer.chunkSize / 2)
                if frames > 0 {
                    try sink.write(buffer.samples + writtenCount, frames: frames)
                    writtenCount += 2 * frames
                    if !isRunning { try sink.start() }
                    isRunning = true
                }
            } catch {
                guard error == .underrun else { throw error }
                try sink.stop()
                isRunning = false
            }
            Thread.sleep(for: .milliseconds(10))
        }
    }
}
