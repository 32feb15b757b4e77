import TactusCatalogue
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusServerProtocol

/// The operations on a server's tracks, each of which maps a virtual path to the server's own ids.
extension ServerLibrary {
    /// Returns the input from which the track at the virtual `path` plays. It contains credentials.
    package func resolvePlayback(at path: Path) async throws -> PlaybackSource {
        guard let (server, ids) = try await findTrack(at: path) else {
            throw TactusError(translatable("the server has no such track"), code: .notFound)
        }
        lastPlayedPath = path
        return try await getEndpoint(of: server).makeSource(for: ids)
    }

    /// Returns the cover of the track at the virtual `path`, or nil if it has none.
    package func resolveCover(at path: Path) async throws -> CoverArt? {
        guard let (server, ids) = try await findTrack(at: path) else { return nil }
        return try? await getEndpoint(of: server).makeCover(for: ids)
    }

    /// Starts a sync of the server whose track was opened last, since it may have gone offline, moved or changed its
    /// ids. Call it after a track fails. It does nothing if a sync is running, or is scheduled after a failure.
    package func checkLastPlayedServer() {
        guard let server = lastPlayedPath.take().flatMap({ findServer(containing: $0) }),
            case let sync = getSync(of: server), !sync.isRunning, sync.error == nil
        else { return }
        sync.start()
    }

    /// Stars or unstars those of `targets` that are tracks or albums of a Subsonic server.
    package func reportFavourites(_ targets: [LibraryItem.Target], isOn: Bool) async {
        guard servers.contains(where: { $0.user != nil }) else { return }
        for target in targets {
            switch target {
            case .plays(let track):
                await report(onTrackAt: track.path) { .starSong(id: $0.resource, isStarred: isOn) }
            case .opens(let query):
                guard case .album = query, let path = try? await local.browse(query, in: 0..<1).first?.track?.path
                else { continue }
                await report(onTrackAt: path) { $0.album.map { .starAlbum(id: $0, isStarred: isOn) } }
            }
        }
    }

    /// Tells a Subsonic server that its `track` has been played.
    package func reportPlay(of track: Track) async {
        await report(onTrackAt: track.path) { .scrobble(id: $0.resource, seconds: Int(rounding: WallClock.now)) }
    }

    func sendReports(to server: MusicServer) async {
        guard case .subsonic(let account) = try? await getEndpoint(of: server) else { return }
        await outbox.flush(to: server) { _ = try await jobs.run(SendReport($0, to: account)) }
    }

    /// Queues the result of `makeReport`, and does not wait for the server.
    private func report(onTrackAt path: Path, _ makeReport: (ServerTrackIDs) -> ServerReport?) async {
        guard let (server, ids) = try? await findTrack(at: path), server.user != nil, let report = makeReport(ids)
        else { return }
        outbox.append(report, for: server)
        guard getSync(of: server).error == nil else { return outbox.save() }
        tasks.start { [self] in await sendReports(to: server) }
    }

    private func findServer(containing path: Path) -> MusicServer? {
        guard path.isOnServer, let name = local.status.roots.filter(\.isServer).locate(path)?.root.name else {
            return nil
        }
        return servers.first { $0.name == name }
    }

    private func findTrack(at path: Path) async throws -> (server: MusicServer, ids: ServerTrackIDs)? {
        try await startup.value
        guard let server = findServer(containing: path) else { return nil }
        return try await local.query { try $0.catalogue.findServerIDs(ofTrackAt: path) }.map { (server, $0) }
    }
}
