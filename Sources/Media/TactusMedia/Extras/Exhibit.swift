import TactusCore

/// The content of a museum audio guide: a directory of recordings, with their sidecar pictures and texts.
package struct Exhibit: Equatable, Codable, Sendable {
    /// One recording, with its text and picture.
    package struct Item: Equatable, Codable, Sendable {
        /// The recording. Its `title` is the item's display title.
        package var track: Track
        /// The descriptive text. Within a paragraph, lines are separated by line feeds.
        package var paragraphs: [String]
        package var picture: Path?
        package var hasCaptions: Bool

        package init(_ track: Track, paragraphs: [String] = [], picture: Path? = nil, hasCaptions: Bool = false) {
            self.track = track
            self.paragraphs = paragraphs
            self.picture = picture
            self.hasCaptions = hasCaptions
        }
    }

    /// The recordings in one language.
    package struct Edition: Equatable, Codable, Sendable {
        /// The language, or nil for the recordings in the exhibit's own directory.
        package var language: SpokenLanguage?
        /// The exhibit's title in this language, from the `title.txt` beside the recordings, if there is one.
        package var title: String?
        package var items: [Item]

        package init(language: SpokenLanguage?, title: String? = nil, items: [Item]) {
            self.language = language
            self.title = title
            self.items = items
        }
    }

    /// The editions, each of which has at least one item.
    package var editions: [Edition] = []
    package var logo: Path?
    /// The errors of the files that were skipped.
    package var errors: [FileError] = []

    package init() {}
}
