import TactusMedia
import TactusWorkerProtocol

extension MPDCommand {
    /// The commands that download cover art.
    static let pictures: [MPDCommand] = [
        MPDCommand("albumart", .listen, 2...2) { session, arguments in
            guard try session.writePicture(arguments, from: .directory) else {
                throw MPDError(.notFound, "No file exists")
            }
        },
        MPDCommand("readpicture", .listen, 2...2) { _ = try $0.writePicture($1, from: .embedded) },
    ]
}

extension MPDServer {
    /// The edge length of the artwork of a provider or a music server, in pixels.
    private static let remoteArtworkSize = 600

    fileprivate func loadRemotePicture(_ art: CoverArt) async throws -> OriginalPicture? {
        guard let artwork = try await library.resolveArtwork(art) else { return nil }
        let bytes = try await covers.jpeg(of: artwork, side: Self.remoteArtworkSize)
        return bytes.isEmpty ? nil : OriginalPicture(bytes: bytes)
    }
}

extension MPDSession {
    /// Writes one chunk for the arguments `URI OFFSET`. Returns false if the song has no picture.
    fileprivate func writePicture(_ arguments: [String], from source: CoverSource) throws -> Bool {
        let uri = arguments[0]
        let offset = try arguments[1].parseUnsigned()
        let isCached = offset > 0 && lastPicture?.uri == uri && lastPicture?.source == source
        guard let picture = isCached ? lastPicture?.picture : try loadPicture(of: uri, from: source) else {
            return false
        }
        guard offset <= picture.bytes.count else { throw MPDError(.argument, "Offset too large") }
        try connection.write("size", picture.bytes.count)
        if source == .embedded { try connection.write("type", picture.mimeType) }
        try connection.write(binary: picture.bytes[offset...].prefix(binaryLimit))
        lastPicture = offset + binaryLimit < picture.bytes.count ? (uri, source, picture) : nil
        return true
    }

    private func loadPicture(of uri: String, from source: CoverSource) throws -> OriginalPicture? {
        let nowPlaying = try client.callServer { $0.player.status.nowPlaying }
        if nowPlaying.source.isReceiver, uri == nowPlaying.source.mpdURI {
            return nowPlaying.picture.map { OriginalPicture(bytes: Array($0)) }
        }
        if let id = try callProviders(for: uri, { $0.parseID(uri) }) {
            return try client.callServer { try await $0.loadRemotePicture(.provider(id)) }
        }
        // As in MPD, `albumart` ignores the last component of the URI, which need not exist.
        let directory = source == .directory ? uri.lastIndex(of: "/").map { String(uri[..<$0]) } : nil
        guard let track = try read({ try $0.song(uri) ?? directory.flatMap($0.firstSong) })?.track else {
            throw MPDError.noSuchSong
        }
        guard track.isLocalFile else { return nil }
        return try client.callServer { server in
            // A hidden song is reported as a missing one, so that the reply does not reveal which files exist.
            guard server.library.isCoverVisible(.file(track.path)) else { throw MPDError.noSuchSong }
            if track.path.isOnServer { return try await server.loadRemotePicture(.file(track.path)) }
            return try await server.covers.originalPicture(for: track.path, from: source)
        }
    }
}
