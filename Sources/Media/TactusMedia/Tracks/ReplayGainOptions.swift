import Glibc
import TactusCore

/// The settings of loudness normalisation.
package struct ReplayGainOptions: Equatable, Codable, Sendable {
    /// The selection of the ReplayGain value to apply.
    package enum Mode: String, CaseIterable, Codable, Sendable {
        case off, track, album
        /// The album gain when playing in order, and the track gain when shuffling.
        case auto
    }

    package var mode: Mode
    /// The decibels added to the gain of a file that has ReplayGain values.
    package var preamp: Double
    /// The gain in decibels for a file that has no ReplayGain values.
    package var untagged = 0.0
    /// The database that holds the measured loudness of untagged files.
    package var catalogue: Path?

    package init(mode: Mode = .off, preamp: Double = 0) {
        self.mode = mode
        self.preamp = preamp
    }

    /// Returns the gain and the peak in `tags` that `mode` selects, or the other pair if that one is missing.
    package func selectGain(from tags: FileTags.ReplayGain) -> (decibels: Double, peak: Double?)? {
        let track = tags.trackGain.map { (decibels: $0, peak: tags.trackPeak) }
        let album = tags.albumGain.map { (decibels: $0, peak: tags.albumPeak) }
        return mode == .track ? track ?? album : album ?? track
    }

    /// Returns the linear gain for a file with `tags`. It never raises the peak above full scale, and never amplifies a
    /// file whose peak is unknown.
    package func gain(for tags: FileTags.ReplayGain) -> Double {
        guard mode != .off else { return 1 }
        guard let chosen = selectGain(from: tags), chosen.decibels.isFinite else {
            return pow(10, untagged.clamped(to: -60...0) / 20)
        }
        let peak = chosen.peak.flatMap { $0 > 0 ? min($0, 10) : nil } ?? 1
        // The file's loudness is -18 LUFS minus its gain. A peak too far above that means that the tags are wrong.
        let isPlausible = 20 * log10(peak) + 18 + chosen.decibels <= Self.maxPeakToLoudnessRatio
        return min(
            pow(10, (chosen.decibels + preamp).clamped(to: -60...30) / 20), 1 / peak, isPlausible ? .infinity : 1)
    }

    /// The highest plausible peak-to-loudness ratio, in decibels. Very dynamic recordings reach about 30.
    private static let maxPeakToLoudnessRatio = 35.0
}
