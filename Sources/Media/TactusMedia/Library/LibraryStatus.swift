import TactusCore

/// The counts and the scan state of the local library, and the revision numbers of the library's lists.
package struct LibraryStatus: Equatable, Sendable {
    /// The number of tracks, including offline tracks.
    package var tracks = 0
    package var albums = 0
    package var offlineTracks = 0
    /// The number of files and directories that could not be read.
    package var errorCount = 0
    /// The tags, such as genre, whose lists are not empty.
    package var facets: Set<Tag> = []
    package var hasBooks = false

    package var roots: [LibraryRoot] = []
    package var offlineRoots: [LibraryRoot] = []
    /// The progress of the scan, or nil if none is running or scheduled.
    package var scan: ScanProgress?
    /// The error that ended the last scan.
    package var scanError: TactusError?

    /// A counter that increases whenever any list may have changed.
    package var revision = 0
    /// A counter that increases when the saved playlists change.
    package var playlistsRevision = 0
    /// A counter that increases when the favourites or the history change.
    package var listeningRevision = 0

    package init() {}

    package var isScanning: Bool { scan != nil }
}

/// The progress of a running scan.
package struct ScanProgress: Equatable, Codable, Sendable {
    /// The number of music files found so far.
    package var files = 0
    /// An estimate from 0 to 1, based on the proportion of directories that are done.
    package var fraction = 0.0
    /// The number of transactions that the scan has committed to the catalogue.
    package var commits = 0

    package init() {}
}
