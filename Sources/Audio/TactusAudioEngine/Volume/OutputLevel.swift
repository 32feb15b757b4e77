import TactusPlayerAPI

/// The requested output level, and the part of it that software applies.
struct OutputLevel {
    var volume = 0
    var isMuted = false
    /// An additional gain from 0 to 1, for fades that do not change `volume`.
    var fade = 1.0
    /// Whether the volume is fixed at full level, for an amplifier with its own control.
    var isFixed = false
    var hasMixer = false
    /// Whether an overlay may be mixed in at any time.
    var expectsOverlays = false

    /// The linear software gain. It also implements mute, which needs a ramp, and volume 0, at which a hardware mixer
    /// may still be audible.
    var softwareGain: Double { isMuted ? 0 : fade * volumeGain }

    /// The software gain for `volume` alone.
    var volumeGain: Double { isFixed || hasMixer && volume > 0 ? 1 : VolumeCurve.gain(volume: volume) }

    var processingStep: ProcessingStep? { softwareGain == 1 ? nil : softwareGain == 0 ? .mute : .softwareVolume }

    /// Whether DSD can pass through. DSD can be muted but not attenuated, so software must have no other gain to apply.
    var allowsDSD: Bool {
        !expectsOverlays && (isFixed || hasMixer || volume == 100) && (fade == 1 || fade == 0)
    }
}
