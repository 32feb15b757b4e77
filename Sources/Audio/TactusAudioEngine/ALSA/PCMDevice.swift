import CALSA
import TactusCore
import TactusMedia

/// An open ALSA playback device, which `ALSASink` uses to query and set the hardware format.
final class PCMDevice {
    private static let rates = [
        8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000, 176400, 192000, 352800,
        384000, 705600, 768000,
    ]
    static let maxChannels = 32

    /// The PCM handle, which is `nil` only after reopening failed.
    private(set) var handle: OpaquePointer?
    private let name: String
    private var isConfigured = false

    /// Opens the device `name` without blocking, so it fails if another program holds the device.
    init(name: String) throws(SystemError) {
        disableALSAErrorOutput()
        // ALSA's `hdmi` PCM marks every stream as 48 kHz in the channel status. `AES3=1` makes it use the real rate.
        let isHDMI = name.prefix { $0 != ":" } == "hdmi" && !name.contains("AES3")
        self.name = isHDMI ? name + (name.contains(":") ? "," : ":") + "AES3=1" : name
        let code = open()
        guard code == 0 else { throw SystemError(-code, "open \(name)") }
    }

    deinit { if handle != nil { snd_pcm_close(handle) } }

    private func open() -> Int32 {
        // libasound must not resample: the worker has a better filter, and reports its use.
        snd_pcm_open(&handle, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK | SND_PCM_NO_AUTO_RESAMPLE)
    }

    /// Whether samples reach the hardware unchanged. False for plug-ins such as `plughw`, `dmix` and PipeWire's.
    var isTransparent: Bool {
        [SND_PCM_TYPE_HW, SND_PCM_TYPE_HOOKS, SND_PCM_TYPE_IEC958, SND_PCM_TYPE_NULL].contains(snd_pcm_type(handle))
    }

    /// Whether DSD passes unchanged. The `file` plug-in writes exactly what it receives.
    var supportsDSD: Bool { isTransparent || snd_pcm_type(handle) == SND_PCM_TYPE_FILE }

    /// Returns every supported format. Some devices limit the depth at high rates, so each combination is tested.
    func formats(of samples: [AudioFormat.Sample] = [.s16, .s24, .s24Packed, .s32]) -> [AudioFormat] {
        var formats: [AudioFormat] = []
        for sample in samples {
            guard let parameters = try? parameters(for: sample) else { continue }
            defer { withExtendedLifetime(parameters) {} }
            let counts = (1...Self.maxChannels).filter {
                snd_pcm_hw_params_test_channels(handle, parameters.pointer, UInt32($0)) == 0
            }
            // Above eight channels only the minimum count is useful, for an interface that accepts no fewer.
            for channels in counts where channels <= 8 || channels == counts.first {
                guard let narrowed = try? self.parameters(for: sample, channels: channels) else { continue }
                defer { withExtendedLifetime(narrowed) {} }
                formats += Self.rates
                    .filter { snd_pcm_hw_params_test_rate(handle, narrowed.pointer, UInt32($0), 0) == 0 }
                    .map { AudioFormat(rate: $0, channels: channels, sample: sample) }
            }
        }
        return formats
    }

    /// Configures and prepares the device without starting it. Returns the actual buffer size in frames.
    func configure(_ format: AudioFormat, bufferFrames: Int) throws(SinkError) -> Int {
        snd_pcm_drop(handle)
        // The IEC958 plug-in keeps the first rate and depth in its channel status until it is reopened.
        if isConfigured, snd_pcm_type(handle) == SND_PCM_TYPE_IEC958 {
            snd_pcm_close(handle.take())
            let code = open()
            guard code == 0 else { throw .failed(code: -code) }
        }
        isConfigured = true
        let hardware = try parameters(for: format.sample, channels: format.channels)
        var buffer = snd_pcm_uframes_t(bufferFrames)
        // Eight periods per buffer, since some devices update their position only at period boundaries.
        var period = buffer / 8
        try checkPCM(snd_pcm_hw_params_set_rate(handle, hardware.pointer, UInt32(format.rate), 0))
        try checkPCM(snd_pcm_hw_params_set_period_size_near(handle, hardware.pointer, &period, nil))
        try checkPCM(snd_pcm_hw_params_set_buffer_size_near(handle, hardware.pointer, &buffer))
        try checkPCM(snd_pcm_hw_params(handle, hardware.pointer))

        let software = ALSAAllocation(snd_pcm_sw_params_malloc, snd_pcm_sw_params_free)
        defer { withExtendedLifetime((hardware, software)) {} }
        try checkPCM(snd_pcm_sw_params_current(handle, software.pointer))
        try checkPCM(snd_pcm_sw_params_set_start_threshold(handle, software.pointer, buffer))
        try checkPCM(snd_pcm_sw_params(handle, software.pointer))
        return Int(buffer)
    }

    /// Returns the configured device's channel map, or `nil` if the driver has none.
    func speakers() -> [Speaker?]? {
        guard let map = snd_pcm_get_chmap(handle) else { return nil }
        defer { free(map) }
        // The positions are a C flexible array member after the count, which Swift does not import.
        let words = UnsafeRawPointer(map).assumingMemoryBound(to: UInt32.self)
        return UnsafeBufferPointer(start: words + 1, count: Int(words[0])).map { Speaker(alsaPosition: $0) }
    }

    private func parameters(for sample: AudioFormat.Sample, channels: Int? = nil) throws(SinkError) -> ALSAAllocation {
        let block = ALSAAllocation(snd_pcm_hw_params_malloc, snd_pcm_hw_params_free)
        try checkPCM(snd_pcm_hw_params_any(handle, block.pointer))
        try checkPCM(snd_pcm_hw_params_set_access(handle, block.pointer, SND_PCM_ACCESS_RW_INTERLEAVED))
        try checkPCM(snd_pcm_hw_params_set_format(handle, block.pointer, snd_pcm_format_value(sample.rawValue)))
        if let channels { try checkPCM(snd_pcm_hw_params_set_channels(handle, block.pointer, UInt32(channels))) }
        return block
    }
}
