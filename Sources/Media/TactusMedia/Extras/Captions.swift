import TactusCore

/// Timed text from a WebVTT or an SRT file. Styles and positions are left out.
package struct Captions: Equatable, Codable, Sendable {
    /// One caption, and the interval in seconds during which it is shown.
    package struct Cue: Equatable, Codable, Sendable {
        package var start: Double
        package var end: Double
        /// The text, with a line feed between the lines of different speakers.
        package var text: String

        package init(start: Double, end: Double, text: String) {
            self.start = start
            self.end = end
            self.text = text
        }
    }

    package static let fileExtensions = ["vtt", "srt"]
    private static let maxSimultaneousCues = 4

    /// The cues in layers. Within a layer they are sorted and do not overlap, so a binary search finds the active one.
    private var layers: [[Cue]] = []
    /// The error of the first malformed timing line. Only that line's cue is left out.
    package private(set) var parseError: Message?

    package init() {}

    /// Creates captions from `cues`, which may be in any order.
    package init(cues: [Cue], parseError: Message?) {
        self.parseError = parseError
        for cue in cues.sorted(by: { $0.start < $1.start }) { insert(cue) }
    }

    /// All cues, sorted by start.
    package var cues: [Cue] { layers.joined().sorted { $0.start < $1.start } }

    /// Returns the text of the cues that are active at `seconds`, one per line, the earliest first.
    package func text(at seconds: Double) -> String {
        findUnfinishedCues(at: seconds).filter { $0.start <= seconds }.sorted { $0.start < $1.start }.map(\.text)
            .joined(separator: "\n")
    }

    /// Returns the next time after `seconds` at which a cue starts or ends.
    package func nextChange(after seconds: Double) -> Double? {
        findUnfinishedCues(at: seconds).map { $0.start > seconds ? $0.start : $0.end }.min()
    }

    /// Returns each layer's first cue that ends after `seconds`.
    private func findUnfinishedCues(at seconds: Double) -> [Cue] {
        layers.prefix(Self.maxSimultaneousCues).compactMap { layer in
            layer.dropFirst(layer.partitioningIndex { $0.end > seconds }).first
        }
    }

    /// Adds `cue`, which must not start before any earlier cue. If too many overlap, the oldest ends early.
    private mutating func insert(_ cue: Cue) {
        if let index = layers.firstIndex(where: { $0[$0.count - 1].end <= cue.start }) {
            return layers[index].append(cue)
        }
        guard layers.count == Self.maxSimultaneousCues else { return layers.append([cue]) }
        let starts = layers.map { $0[$0.count - 1].start }
        guard let oldest = starts.min(), oldest < cue.start, let index = starts.firstIndex(of: oldest) else { return }
        layers[index][layers[index].count - 1].end = cue.start
        layers[index].append(cue)
    }
}
