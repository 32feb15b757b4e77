import TactusUI

extension Metrics {
    /// The factor for the sizes of playback controls. A large screen enlarges them only for visitors. For the owner
    /// it shows more instead.
    package var controlZoom: Double { minimumTarget > 10 ? zoom : min(zoom, 1) }
}
