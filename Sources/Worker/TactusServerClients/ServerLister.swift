import TactusCore
import TactusDecoding
import TactusMedia
import TactusServerProtocol

/// A blocking client that lists the music of one server.
protocol MusicServerClient {
    /// The server's current URL.
    var url: String { get }

    /// Returns a text that changes whenever the tracks do, or nil if the server has none.
    func fetchTracksVersion() throws -> String?
    /// Passes every track to `consume`, a page at a time. A track may be passed several times. Its path is only the
    /// file name extension, with the dot.
    func listTracks(_ consume: ([ListedTrack]) throws -> Void) throws
    /// Returns a text that changes whenever the playlists do, or nil if the server has none.
    func fetchPlaylistsVersion() throws -> String?
    func listPlaylists(_ consume: (_ title: String, _ resources: [String]) throws -> Void) throws
}

/// The worker's side of a `ListingRequest`.
package struct ServerLister {
    private static let maxPlaylistCount = 5000
    /// The limit on the duration of a whole listing, which ends that of a server whose pages never end.
    private static let timeout = Duration.seconds(3 * 3600)

    private let request: ListingRequest
    private let send: (ListingRequest.Event) -> Void
    private let deadline = Duration.uptime + timeout

    package init(_ request: ListingRequest, send: @escaping (ListingRequest.Event) -> Void) {
        self.request = request
        self.send = send
    }

    /// Updates the listing files, and sends the progress and then `finished` or `failed`.
    package func run() {
        do {
            let client: any MusicServerClient =
                switch request.endpoint {
                case .subsonic(let account): SubsonicClient(account, http: HTTPClient())
                case .dlna(let url, let deviceID):
                    DLNALister(try DLNAClient(findingDevice: deviceID, at: url, http: HTTPClient()))
                }
            let trackCount = try updateTracks(from: client)
            try updatePlaylists(from: client, trackCount: trackCount)
            send(.finished(url: client.url))
        } catch {
            send(.failed(TactusError(error)))
        }
    }

    /// Returns the number of tracks that were read, which is 0 if the file was up to date.
    private func updateTracks(from client: any MusicServerClient) throws -> Int {
        var paths = VirtualPaths()
        var resourceHashes: Set<UInt64> = []
        try update(ListingFile(tracksIn: request.directory), version: client.fetchTracksVersion()) { append in
            try client.listTracks { page in
                let newTracks = page.filter { resourceHashes.insert($0.ids.resource.utf8.stableHash).inserted }
                guard resourceHashes.count <= LibraryLimits.tracks else {
                    throw TactusError(
                        "the server has more than the limit of \(LibraryLimits.tracks) tracks", code: .limitExceeded)
                }
                try append(newTracks.map { paths.assignPath(to: $0) })
                try reportProgress(trackCount: resourceHashes.count)
            }
        }
        return resourceHashes.count
    }

    private func updatePlaylists(from client: any MusicServerClient, trackCount: Int) throws {
        var paths = VirtualPaths()
        var count = 0
        try update(ListingFile(playlistsIn: request.directory), version: client.fetchPlaylistsVersion()) { append in
            try client.listPlaylists { title, resources in
                count += 1
                guard count <= Self.maxPlaylistCount else {
                    throw TactusError(
                        "the server has more than the limit of \(Self.maxPlaylistCount) playlists", code: .limitExceeded
                    )
                }
                try append([ListedPlaylist(name: paths.makePlaylistName(title), title: title, resources: resources)])
                try reportProgress(trackCount: trackCount)
            }
        }
    }

    /// Replaces `file` unless it has `version`. A list without a version is replaced once a day.
    private func update<Record>(
        _ file: ListingFile<Record>, version: String?, fill: (([Record]) throws -> Void) throws -> Void
    ) throws {
        let text = version ?? "day \(Int(rounding: WallClock.now) / 86_400)"
        let hash = String(text.utf8.stableHash, radix: 16)
        if request.isForced || file.readVersion() != hash { try file.replace(version: hash, fill: fill) }
    }

    private func reportProgress(trackCount: Int) throws {
        guard .uptime < deadline else {
            throw TactusError(translatable("the server does not answer in time"), code: .timedOut)
        }
        send(.progress(trackCount: trackCount))
    }
}

extension TactusError {
    /// The error for a reply that does not follow the server's protocol.
    static let invalidServerReply = TactusError(
        translatable("the server's reply cannot be read"), code: .invalidData)
}
