import CALSA
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A sink that writes to an ALSA PCM device.
final class ALSASink: Sink {
    private let pcm: PCMDevice
    private let deviceFormats: [AudioFormat]
    private let routed = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private let packed = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private var card = AudioFormat(rate: 48000, channels: 2, sample: .s16)
    private var channels = 2
    /// For each device channel, the stream channel that it plays, or -1 for silence. Empty if no routing is needed.
    private var sourceChannels: [Int] = []
    private var bufferFrames = 0

    let processingStep: ProcessingStep?
    let dsdFormats: [AudioFormat]

    init(name: String, on card: ALSACard? = nil) throws(SystemError) {
        pcm = try PCMDevice(name: name)
        deviceFormats = pcm.formats().filter { card?.supports($0) ?? true }
        let native = pcm.formats(of: [.dsdBigEndian, .dsdLittleEndian]).map { $0.carrying(.native) }
        let dop = deviceFormats.filter { $0.sample.bits >= 24 && $0.rate >= 176_400 }.map { $0.carrying(.dop) }
        dsdFormats = pcm.supportsDSD && card?.isPiJack != true ? (native + dop).filter { $0.channels <= 8 } : []
        processingStep =
            card?.isPiJack == true ? .piJack : pcm.isTransparent ? nil : .alsaPlugin
        if deviceFormats.isEmpty { throw SystemError(ENOTSUP, "play 16, 24 or 32-bit samples on \(name)") }
    }

    var support: FormatSupport {
        var seen = Set<AudioFormat>()
        let formats = deviceFormats.flatMap { card in
            (1...8).filter { ChannelRouting.canRoute($0, toCardWith: card.channels) }
                .map { AudioFormat(rate: card.rate, channels: $0, sample: card.sample) }
        }
        return .only(formats.filter { seen.insert($0).inserted })
    }

    func configure(_ format: AudioFormat, bufferFrames: Int) throws(SinkError) -> Int {
        // DSD needs the exact channel count: routing fills unused channels with zeros, which is not DSD silence.
        let candidates =
            format.dsd != nil
            ? [format]
            : deviceFormats.filter {
                $0.rate == format.rate && $0.sample == format.sample
                    && ChannelRouting.canRoute(format.channels, toCardWith: $0.channels)
            }
        // Prefer stereo, since many DACs play a mono stream on the left channel only.
        guard let chosen = candidates.first(where: { $0.channels >= 2 }) ?? candidates.first else {
            throw .failed(code: EINVAL)
        }
        card = chosen
        channels = format.channels
        self.bufferFrames = try pcm.configure(card, bufferFrames: bufferFrames)
        sourceChannels = ChannelRouting.sources(for: channels, cardChannels: card.channels, speakers: pcm.speakers())
        if sourceChannels == Array(0..<channels) || (format.dsd != nil && sourceChannels.contains(-1)) {
            sourceChannels = []
        }
        return self.bufferFrames
    }

    func level() throws(SinkError) -> SinkLevel {
        var available: snd_pcm_sframes_t = 0
        var delay: snd_pcm_sframes_t = 0
        guard snd_pcm_state(pcm.handle) != SND_PCM_STATE_PREPARED else {
            // Some plug-ins report no delay before the stream starts, so it is derived from the free space.
            available = min(try checkPCM(snd_pcm_avail_update(pcm.handle)), bufferFrames)
            return SinkLevel(availableFrames: available, delay: bufferFrames - available)
        }
        try checkPCM(snd_pcm_avail_delay(pcm.handle, &available, &delay))
        return SinkLevel(availableFrames: max(0, min(available, bufferFrames)), delay: max(0, delay))
    }

    func write(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError) {
        var writtenFrames = 0
        while writtenFrames < frames {
            let count = min(frames - writtenFrames, SampleBuffer.chunkSize / card.channels)
            let source = route(samples + writtenFrames * channels, frames: count)
            card.sample.pack(source, count: count * card.channels, into: packed.samples)
            let written = try checkPCM(snd_pcm_writei(pcm.handle, packed.samples, snd_pcm_uframes_t(count)))
            guard written > 0 else { throw .stalled }
            writtenFrames += written
        }
    }

    func start() throws(SinkError) {
        if snd_pcm_state(pcm.handle) == SND_PCM_STATE_PREPARED { try checkPCM(snd_pcm_start(pcm.handle)) }
    }

    /// Drops the queued frames and prepares the device. That also recovers from a suspend, without blocking.
    func stop() throws(SinkError) {
        snd_pcm_drop(pcm.handle)
        try checkPCM(snd_pcm_prepare(pcm.handle))
    }

    private func route(_ samples: UnsafePointer<Int32>, frames: Int) -> UnsafePointer<Int32> {
        guard !sourceChannels.isEmpty else { return samples }
        var index = 0
        while index < frames * card.channels {
            let source = sourceChannels[index % card.channels]
            routed.samples[index] = source < 0 ? 0 : samples[index / card.channels * channels + source]
            index += 1
        }
        return UnsafePointer(routed.samples)
    }
}

extension AudioFormat {
    fileprivate func carrying(_ dsd: DSD) -> AudioFormat {
        AudioFormat(rate: rate, channels: channels, sample: sample, dsd: dsd)
    }
}
