import TactusMedia

/// The contents of a podcast's RSS or Atom feed. Every URL in it is an absolute `http` or `https` URL.
package struct Feed: Codable, Equatable, Sendable {
    package struct Episode: Codable, Equatable, Sendable {
        /// The publisher's identifier, or else the URL of the audio. It is unique within the feed.
        package var guid: String
        package var title: String
        package var audioURL: String
        /// The time of publication, in seconds since 1970.
        package var published: Int?
        /// The duration that the publisher states, in seconds.
        package var duration: Double?
        package var imageURL: String?
        /// The show notes, as plain text.
        package var notes: String?
        package var chapters: [Chapter] = []
        /// The URL of a JSON file of chapters.
        package var chaptersURL: String?

        package init(guid: String, title: String, audioURL: String) {
            self.guid = guid
            self.title = title
            self.audioURL = audioURL
        }
    }

    package static let maxEpisodeCount = 5000

    package var title: String?
    package var author: String?
    package var imageURL: String?
    /// The URL to which the publisher says that the feed has moved.
    package var newURL: String?
    /// The episodes that have audio, newest first.
    package var episodes: [Episode] = []

    package init() {}
}
