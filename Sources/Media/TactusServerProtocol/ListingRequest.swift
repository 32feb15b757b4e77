import TactusCore

/// The request to a worker in `listing` mode, which stores a server's tracks and playlists as `ListingFile`s. A scan
/// then imports those, so a slow server never delays the scans of local music.
package struct ListingRequest: Codable, Sendable {
    /// A message from the worker.
    package enum Event: Codable, Sendable {
        case progress(trackCount: Int)
        /// The files are up to date. `url` is the server's current one, which differs if a DLNA server has moved.
        case finished(url: String)
        case failed(TactusError)
    }

    package let endpoint: ServerEndpoint
    /// The directory of the files. The worker may write there, and nowhere else.
    package let directory: Path
    /// Whether the lists are read even if the server reports no change.
    package let isForced: Bool

    package init(endpoint: ServerEndpoint, directory: Path, isForced: Bool) {
        self.endpoint = endpoint
        self.directory = directory
        self.isForced = isForced
    }
}
