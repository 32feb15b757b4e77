/// A track, and the other columns of its catalogue row.
package struct CatalogueTrack: Equatable, Sendable {
    package var track: Track
    /// The row id, or 0 before the row is inserted.
    package var id = 0
    package var rate: Int?
    package var bits: Int?
    package var channels: Int?
    package var hasCover = false
    package var modifiedSeconds = 0
    /// A hash that changes when the file or its CUE sheet changes.
    package var fingerprint = 0
    package var isOffline = false

    package init(_ track: Track) { self.track = track }
}
