/// The limits on the size of library data. Each is far above normal use, and the error for exceeding one names it.
package enum LibraryLimits {
    /// The maximum number of tracks in one library root, and in one play request.
    package static let tracks = 1_000_000
    package static let directoryDepth = 32
    package static let playlistBytes = 64 << 20
    package static let playlistEntries = 250_000
    package static let playlistLines = 5 * playlistEntries
    package static let playlistNesting = 4
    package static let stationsInPlaylist = 10_000
    package static let cueSheetBytes = 1 << 20
    package static let cueSheetTracks = 999
    package static let favourites = 5000
    /// The maximum size of a lyrics or captions file, and of lyrics after repeated lines are expanded.
    package static let lyricsBytes = 1 << 20
    package static let lyricsLines = 5000
    /// The maximum size of one line of lyrics or one caption. Longer text is truncated.
    package static let timedTextBytes = 4000
    /// The maximum number of recordings in each language of an exhibit.
    package static let exhibitItems = 200
    package static let exhibitLanguages = 12
    package static let exhibitTextCharacters = 4000
    /// The maximum length of one tag value. Longer text is truncated.
    package static let tagCharacters = 500
}
