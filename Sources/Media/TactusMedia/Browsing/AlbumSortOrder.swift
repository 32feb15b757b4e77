/// The order of a list of albums. The raw values are those of the setting `library.album_sort`.
package enum AlbumSortOrder: String, CaseIterable, Sendable {
    case title
    /// By album artist, and each artist's albums from the oldest.
    case artist
    /// By original release date, newest first.
    case year
    /// By the time at which a scan first found the album, newest first.
    case added
}
