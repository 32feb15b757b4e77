import TactusCore

/// Blocking read access to one consistent snapshot of the catalogue, for front ends that stream long results.
package protocol CatalogueReading {
    var roots: [LibraryRoot] { get }

    func track(id: Int) throws -> CatalogueTrack?
    /// Returns the tracks of the file `path`: more than one if a CUE sheet splits it.
    func tracks(inFile path: Path) throws -> [CatalogueTrack]
    /// Returns the tracks in the directories `paths` and their subdirectories, in album order.
    func tracks(beneath paths: [Path]) throws -> TrackList
    /// Calls `body` for each track in `selection`. Only one track is in memory at a time.
    func forEachTrack(in selection: TrackSelection, _ body: (CatalogueTrack) throws -> Void) throws
    /// Calls `body` at least once for each distinct tuple of values that tracks have for `tags`, in `tags` order.
    func forEachCombination(of tags: [Tag], _ body: ([String?]) throws -> Void) throws
    func hasDirectory(_ path: Path) throws -> Bool
    /// Returns the subdirectories of `path` that contain music, sorted by name.
    func subdirectories(of path: Path) throws -> [Path]
    /// Returns the playlist files in the roots.
    func playlists() throws -> [PlaylistSummary]
    /// Returns the number of distinct artists, and the total duration of the tracks.
    func totals() throws -> (artists: Int, seconds: Double)
}

/// A prefilter that the catalogue evaluates with its indexes. The result may hold more tracks than match exactly.
package struct TrackSelection {
    /// A comparison with the values of a tag that ignores case and accents.
    package struct TagCondition {
        /// The tag to compare, together with its `fallbackChain`. Nil selects all searchable tags.
        package let tag: Tag?
        package let text: String
        /// Whether `text` must be a whole value, rather than a substring of one.
        package let isEquality: Bool

        package init(tag: Tag?, text: String, isEquality: Bool) {
            self.tag = tag
            self.text = text
            self.isEquality = isEquality
        }
    }

    /// The conditions, which are combined with AND.
    package var tagConditions: [TagCondition] = []
    package var directory: Path?
    package var includesSubdirectories: Bool
    /// Whether tracks are ordered by directory, album and position. Otherwise the order is unspecified.
    package var isOrdered = true

    package init(directory: Path? = nil, includesSubdirectories: Bool = true) {
        self.directory = directory
        self.includesSubdirectories = includesSubdirectories
    }
}

extension Tag {
    /// Whether semicolons in this tag's text separate values. In a title they are punctuation.
    package var isMultivalued: Bool {
        mapping.facet != nil || !mapping.isStoredInQueue || [.performer, .conductor, .ensemble, .label].contains(self)
    }

    /// The tag that is used when a track lacks this one, as in MPD: the artist for the album artist, and the plain tag
    /// for a sort tag.
    package var fallback: Tag? { self == .albumArtist ? .artist : mapping.sorts }

    /// This tag, followed by its successive fallbacks.
    package var fallbackChain: [Tag] { Array(sequence(first: self, next: \.fallback)) }
}
