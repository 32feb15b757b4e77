import TactusCore
import TactusMedia

/// One value of a tag on the page of a track's details.
package struct TrackFact: Equatable {
    private static let displayedTags: [Tag] = [
        .work, .movement, .composer, .performer, .ensemble, .conductor, .artist, .artists, .album, .genre, .date,
        .originalDate,
    ]

    /// The view id, such as `track.composer`, or `track.composer.1` for a second value.
    package let id: String
    package let tag: Tag
    package let value: String

    package var label: Message { tag.mapping.label }

    package static func makeAll(for track: Track) -> [TrackFact] {
        displayedTags.flatMap { tag -> [TrackFact] in
            guard let text = tag == .work ? track.work : track[tag] else { return [] }
            let values = tag == .work || tag == .album ? [text] : Tag.values(in: text)
            return values.enumerated().map { index, value in
                TrackFact(id: "track.\(tag.rawValue)" + (index == 0 ? "" : ".\(index)"), tag: tag, value: value)
            }
        }
    }

    /// Whether the library can have a page for the value.
    package var isLink: Bool { tag == .album || tag.mapping.facet != nil }

    /// Returns the library's page for this fact of `track`, or nil if it has none.
    @MainActor
    package func findItem(for track: Track, in library: any LibraryBrowsing) async throws -> LibraryItem? {
        if tag == .album { return try await library.findAlbum(of: track) }
        guard let facet = tag.mapping.facet else { return nil }
        return try await library.findItem(facet, name: tag.listedNames(in: value).first ?? value)
    }
}
