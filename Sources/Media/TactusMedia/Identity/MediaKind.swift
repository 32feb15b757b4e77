/// The type of a track's content, which decides how the player treats it.
package enum MediaKind: String, Codable, Sendable {
    case music, audiobook, episode, liveStream

    /// Whether playback continues from the position where it last stopped.
    package var resumes: Bool { self == .audiobook || self == .episode }
    /// Whether the track may overlap its neighbours in a crossfade.
    package var crossfades: Bool { self == .music }
    /// Whether a shuffle may separate the track from its neighbours.
    package var shuffles: Bool { self != .audiobook }
    /// Whether the track is assumed to be seekable until a decoder has opened it.
    package var isSeekable: Bool { self != .liveStream }
    /// Whether playback reaches an end, so that the next track of a queue follows.
    package var hasEnd: Bool { self != .liveStream }
}
