import TactusCore

/// One way in which the output differs from the recorded samples. Playback with none is bit-perfect.
package enum ProcessingStep: Equatable, Sendable {
    /// The codec is lossy or floating-point.
    case lossyDecoding(codec: String)
    case resampling(from: Int, to: Int)
    case channelMixing(from: Int, to: Int)
    case bitDepthReduction(from: Int, to: Int)
    case replayGain
    case speed(Double)
    case crossfade
    case equaliser
    case balance
    case mono
    case mute
    case softwareVolume
    /// The Raspberry Pi's PWM headphone jack.
    case piJack
    case alsaPlugin
    case bluetoothEncoding
    /// A receiver drops or inserts frames to follow the sender's clock.
    case driftCorrection

    package var message: Message {
        switch self {
        case .lossyDecoding(let codec): translatable("decoded from \(codec), which holds no exact integer samples")
        case .resampling(let old, let new): translatable("resampled from \(old) to \(new) Hz")
        case .channelMixing(let old, let new): translatable("mixed from \(old) to \(new) channels")
        case .bitDepthReduction(let old, let new): translatable("reduced from \(old) to \(new) bits")
        case .replayGain: Message(verbatim: "ReplayGain")
        case .speed(let speed): translatable("played at \(JSON.number(speed).description) times the speed")
        case .crossfade: translatable("crossfade")
        case .equaliser: translatable("equaliser")
        case .balance: translatable("balance")
        case .mono: translatable("mono")
        case .mute: translatable("muted")
        case .softwareVolume: translatable("software volume")
        case .piJack: translatable("the Pi's own jack, which has no DAC")
        case .alsaPlugin: translatable("an ALSA plug-in that may mix or convert")
        case .bluetoothEncoding: translatable("compressed for Bluetooth")
        case .driftCorrection: translatable("kept in step with the sender's clock")
        }
    }
}
