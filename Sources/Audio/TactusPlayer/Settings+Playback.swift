import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusMedia

/// The conversion of the user's settings to the engine's options.
extension Settings {
    /// The preamp in decibels when the equaliser file is unreadable. It is below that of any correction profile.
    private static let failSafePreamp = -20.0

    /// Returns the output's options. While `deviceArgument` matches `audio.device`, its exact bytes are used.
    func makeOutputOptions(deviceArgument: Path?) -> OutputOptions {
        var options = OutputOptions()
        let isFromArgument = deviceArgument?.description == self.audioDevice
        options.spec = OutputSpec(isFromArgument ? deviceArgument ?? "" : Path(self.audioDevice))
        options.bufferDuration = self.audioBuffer
        options.leadIn = self.audioLeadIn
        options.idleTimeout = self.audioReleaseAfter
        options.dsdMode = self.audioDSD
        options.dspSettings = dspSettings
        options.volumeMode =
            switch self.volumeControl {
            case .auto: .mixer(name: self.volumeMixer, isExpected: self.volumeMixer != nil)
            case .hardware: .mixer(name: self.volumeMixer, isExpected: true)
            case .software: .software
            case .fixed: .fixed
            }
        return options
    }

    /// The ReplayGain options, without the loudness database.
    var replayGainOptions: ReplayGainOptions {
        var options = ReplayGainOptions(mode: self.audioReplayGain, preamp: self.audioPreamp)
        options.untagged = self.audioUntaggedGain
        return options
    }

    private var dspSettings: DSPSettings {
        var equalisation = self.equaliser
        if self.isEqualiserUnknown { equalisation.preamp = SIMD2(repeating: Self.failSafePreamp) }
        equalisation.add(bass: Double(self.audioBass), treble: Double(self.audioTreble))
        return DSPSettings(equalisation: equalisation, balance: Double(self.audioBalance) / 100, isMono: self.audioMono)
    }
}
