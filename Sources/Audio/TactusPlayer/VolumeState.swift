import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusPlayerAPI

/// The volume and mute state. Every change passes through this type, so the limits hold for all callers.
struct VolumeState {
    var level: Int { didSet { level = level.clamped(to: 0...maxLevel) } }
    var isMuted = false

    /// The limit of the current `PlaybackRestriction`.
    var scheduledLimit: Int? { didSet { level = min(level, maxLevel) } }
    var maxLevel: Int { min(configuredLimit, scheduledLimit ?? 100) }

    private var configuredLimit = 100
    /// The level before Bluetooth became the output. On a switch back to another output, `level` is limited to it.
    private var speakerLevel: Int?
    /// Whether the volume is fixed at full level, for an amplifier with its own control.
    private(set) var isFixed = false

    init(_ settings: Settings) {
        level = settings.volumeInitial
        apply(settings)
    }

    mutating func apply(_ settings: Settings) {
        let isOnBluetooth = OutputSpec(Path(settings.audioDevice)).isBluetooth
        configuredLimit = min(settings.volumeMax, isOnBluetooth ? settings.bluetoothVolumeMax : 100)
        isFixed = settings.volumeControl == .fixed && !isOnBluetooth
        if !isOnBluetooth, let previousLevel = speakerLevel.take() { level = min(level, previousLevel) }
        if isOnBluetooth { speakerLevel = speakerLevel ?? min(level, settings.volumeMax) }
        level = min(level, maxLevel)
    }

    mutating func requestLevel(_ requestedLevel: Int) throws(PlayerError) {
        guard !isFixed else { throw .fixedVolume }
        // Raising the volume also unmutes.
        if requestedLevel > level { isMuted = false }
        level = requestedLevel
    }
}
