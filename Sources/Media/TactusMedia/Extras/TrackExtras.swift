import TactusCore

/// The data of a track that is too large for the catalogue, and is read from its files on request.
package struct TrackExtras: Equatable, Codable, Sendable {
    package var chapters: [Chapter] = []
    package var lyrics = Lyrics()
    package var captions = Captions()
    /// The reason why some of the data could not be read.
    package var error: Message?

    package init() {}
}
