import TactusCore
import TactusFeedParser
import TactusMedia
import TactusPlaylists
import TactusText

/// An M3U or PLS playlist on a web server. A podcast's feed counts as a playlist of its newest episode.
package struct WebPlaylist {
    private static let maxSize = 4 << 20

    /// The entries that are HTTP URLs: a playlist from the network cannot name a local file.
    /// An HLS playlist has itself as its only entry.
    package let tracks: [Track]
    let isHLS: Bool

    /// Fetches and parses the playlist at `url`. Throws `notAudio` if the response is not a playlist.
    package init(at url: String) throws(MediaError) {
        try self.init(at: url, session: HTTPSession(firstURL: url, options: HTTPOptions()) { true })
    }

    init(at url: String, session: HTTPSession) throws(MediaError) {
        var bytes: [UInt8] = []
        var isFeed = false
        let baseURL = try session.fetch(url) { piece throws(MediaError) in
            if bytes.isEmpty { isFeed = FeedParser.isFeed(startingWith: piece) }
            guard !bytes.isEmpty || isFeed || (try? Playlist(TextFile(piece))) != nil else { throw .notAudio }
            bytes += piece
            let maxSize = isFeed ? FeedParser.maxFeedSize : Self.maxSize
            guard bytes.count <= maxSize else {
                throw .limitExceeded("the list is over the limit of \(maxSize >> 20) MB")
            }
            return true
        }
        if isFeed {
            guard let episode = try? FeedParser.parse(bytes, from: baseURL).episodes.first else { throw .notAudio }
            tracks = [Track(streamURL: Path(episode.audioURL), title: episode.title)]
            isHLS = false
            return
        }
        guard !bytes.isEmpty, let playlist = try? Playlist(TextFile(bytes)) else { throw .notAudio }
        isHLS = bytes.indices.contains { bytes.has("#EXT-X-", at: $0) }
        tracks =
            isHLS
            ? [Track(streamURL: Path(url))] : playlist.entries.compactMap { Self.makeTrack(for: $0, baseURL: baseURL) }
    }

    private static func makeTrack(for entry: Playlist.Entry, baseURL: String) -> Track? {
        var entry = entry
        // Any line of a web page is a valid relative URL, so one must have the extension of audio or of a playlist.
        let fileExtension = Path(String(entry.location.prefix { $0 != "?" })).fileExtension
        let isMedia =
            MediaFileNames.audioExtensions.contains(fileExtension) || Playlist.fileExtensions.contains(fileExtension)
        if entry.scheme == nil, isMedia, let url = URI.resolve(entry.location, relativeTo: baseURL) {
            entry.location = url
        }
        return entry.track.flatMap { $0.provider == .radio ? $0 : nil }
    }
}
