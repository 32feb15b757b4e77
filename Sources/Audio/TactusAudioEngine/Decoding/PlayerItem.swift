import TactusMedia

/// A track for the `GaplessPlayer`, with its queue entry id and start position.
package struct PlayerItem: Equatable, Sendable {
    package var id: Int
    package var track: Track
    /// The position in seconds at which decoding starts.
    package var start: Double
    package var speed = 1.0
    /// Whether the queue was shuffled when this item was chosen.
    package var isShuffled = false

    package init(id: Int, track: Track, start: Double = 0) {
        self.id = id
        self.track = track
        self.start = start
    }

    /// Returns whether this track directly follows `previous` on an album, so that they must join without a crossfade.
    /// Tracks without numbers are assumed to, unless the queue is shuffled.
    func continues(_ previous: PlayerItem) -> Bool {
        let before = previous.track
        if let end = before.span?.end, before.path == track.path { return track.span?.start == end }
        guard track.album != nil, before.album == track.album else { return false }
        let artist: String? = track.albumArtist ?? track.artist
        let isSameDirectory = track.isLocalFile && before.path.parent == track.path.parent
        guard artist == before.albumArtist ?? before.artist || isSameDirectory else { return false }
        guard let number = track.number, let previousNumber = before.number else { return !isShuffled }
        let disc: Int = track.disc ?? 1
        let previousDisc: Int = before.disc ?? 1
        return number == 1 && disc - 1 == previousDisc || number - 1 == previousNumber
    }
}
