import TactusCore
import TactusLocalization
import TactusMedia

extension TrackList {
    /// The track count and total duration, as in "11 tracks · 42 min".
    package var summary: String {
        duration < 30 ? count.trackCountText : "\(count.trackCountText)\u{A0}· \(duration.hoursAndMinutes)"
    }
}

extension Int {
    package var trackCountText: String { tr("%d track", plural: "%d tracks", count: self) }
}

extension String {
    /// The string with each space replaced by a no-break space.
    package var nonBreaking: String { String(map { $0 == " " ? "\u{A0}" : $0 }) }
}

extension Double {
    /// This playback speed as text, as in "1.25×".
    package var speedText: String { JSON.number(self).description.replacing(".", with: Double.decimalMark) + "×" }

    /// This number of seconds as text, as in "1 h 42 min".
    package var hoursAndMinutes: String {
        let minutes = max(1, Int(rounding: self / 60))
        return minutes < 60
            ? tr("%s min", String(minutes)).nonBreaking
            : tr("%1$s h %2$s min", String(minutes / 60), String(minutes % 60)).nonBreaking
    }
}

extension BookProgress {
    /// "Finished", the time left, or the total length of a book that has not been started.
    package var summary: String {
        isFinished
            ? tr("Finished") : position == nil ? length.hoursAndMinutes : tr("%s left", remainingTime.hoursAndMinutes)
    }
}

extension [String?] {
    /// The non-nil elements joined by " · ", or `nil` if the result is empty.
    package var joinedWithDots: String? {
        let parts = compactMap { $0 }
        // `tr` keeps the direction of each part in a right-to-left language.
        return parts.first.flatMap { parts.dropFirst().reduce($0) { tr("%1$s · %2$s", $0, $1) }.nonEmpty }
    }
}

extension ScanProgress {
    package var summary: String { tr("Scanning… %d file", plural: "Scanning… %d files", count: files) }
}
