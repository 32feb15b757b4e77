import TactusMedia

/// The generator of DSD silence and DoP markers. It never changes the DSD bits themselves.
struct DSDFraming {
    private var isOddFrame = false

    /// Fills `samples` with silence: zeros for PCM, and 0x69 for DSD, in which zeros would be full-scale DC.
    static func fillSilence(_ samples: UnsafeMutablePointer<Int32>, frames: Int, format: AudioFormat) {
        let pattern: Int32 = format.dsd == nil ? 0 : format.dsd == .dop ? 0x0069_6900 : 0x6969_6969
        samples.update(repeating: pattern, count: frames * format.channels)
    }

    /// Adds the alternating DoP markers. They continue across tracks, seeks and pauses, since a DAC leaves DSD mode
    /// otherwise.
    mutating func addMarkers(_ samples: UnsafeMutablePointer<Int32>, frames: Int, format: AudioFormat) {
        guard format.dsd == .dop else { return }
        var index = 0
        while index < frames * format.channels {
            samples[index] = samples[index] & 0x00FF_FF00 | (isOddFrame ? ~0x05 : 0x05) << 24
            index += 1
            if index % format.channels == 0 { isOddFrame.toggle() }
        }
    }
}
