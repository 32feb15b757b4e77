import ProviderTestSupport
import TactusAccess
import TactusCatalogue
import TactusConfig
import TactusCore
import TactusLocalProvider
import TactusMPD
import TactusMedia
import TactusMediaLibrary
import TactusPreviews
import TactusServices
import TactusWorkerProtocol
import TestSupport
import Testing

/// Tests of a provider that the MPD module does not know, with the server in this process.
@MainActor final class MPDProviderTests {
    private let music: TemporaryDirectory
    private let state: TemporaryDirectory
    private let loop: EventLoop
    private let clock = ManualClock()
    private let player = PreviewPlayer()
    private let provider: UnreliableProvider
    private let library: MediaLibrary
    private let policies: AccessPolicyStore
    private let services: MediaServices
    private let server: MPDServer
    private let port: Int
    private var settings = Settings()

    init() async throws {
        music = try TemporaryDirectory()
        state = try TemporaryDirectory()
        loop = try EventLoop()
        port = try LoopbackPort().number
        try music.song("Tern/1.flac", title: "Dawn Chorus", artist: "Tern")
        var options = LibraryOptions(stateDirectory: state.path)
        options.worker = Fixtures.mediaWorker
        let local = LocalProvider(options: options, loop: loop)
        library = MediaLibrary(local: local)
        provider = UnreliableProvider(scheduler: clock, latency: .zero)
        library.register(provider)
        policies = AccessPolicyStore(settings: settings, library: library)
        services = MediaServices(player: player, library: library, policies: policies, preserver: nil)
        server = MPDServer(
            session: services.session(for: .guest), localLibrary: { local.access },
            covers: WorkerCoverProvider(loop: loop, options: .init(cacheDirectory: nil)), loop: loop)
        try set("mpd.listen", to: "127.0.0.1:\(port)")
        player.send(.clearQueue)
        local.add(LibraryRoot(music.path))
        try await loop.waitUntil { !local.status.isScanning }
    }

    private func set(_ name: String, to value: String) throws {
        try settings.set(try #require(Settings.table.first { $0.name == name }), to: value, from: .builtIn)
        policies.apply(settings)
        server.apply(settings)
    }

    /// Sends `command` on a new connection, which the server closes after its reply.
    private func send(_ command: String) throws -> FileDescriptor {
        let socket = try LoopbackPort.connect(to: port)
        try socket.write(Array("\(command)\nclose\n".utf8))
        return socket
    }

    /// Returns the lines that follow the greeting on `socket`.
    private func readReply(from socket: FileDescriptor) async throws -> [String] {
        var bytes: [UInt8] = []
        try await loop.waitUntil {
            guard socket.waitUntilReadable(timeout: .zero) else { return false }
            let chunk = try socket.read(upTo: 1 << 16)
            bytes += chunk
            return chunk.isEmpty
        }
        return String(decoding: bytes, as: UTF8.self).split(separator: "\n").dropFirst().map(String.init)
    }

    private func execute(_ command: String) async throws -> [String] { try await readReply(from: send(command)) }

    private func values(_ key: String, in command: String) async throws -> [String] {
        let lines = try await execute(command)
        #expect(lines.last == "OK", "\(command)")
        return lines.filter { $0.hasPrefix(key + ": ") }.map { String($0.dropFirst(key.count + 2)) }
    }

    @Test func aProviderIsBrowsedByTitles() async throws {
        #expect(try await values("directory", in: "lsinfo") == ["Tern", "[Server]"])
        #expect(
            try await values("directory", in: "lsinfo [Server]") == ["[Server]/Harbour Lights", "[Server]/Night Ferry"])
        #expect(try await values("Title", in: "lsinfo \"[Server]/Night Ferry\"") == ["Departure", "Crossing"])
        #expect(
            try await execute("lsinfo remote://track/1") == [
                "file: remote://track/1", "Artist: Petrel", "Album: Harbour Lights", "Title: Dawn", "Time: 180",
                "duration: 180.000", "OK",
            ])
        #expect(try await values("file", in: "listall [Server]").count == 5)
        #expect(try await execute("lsinfo [Server]/Absent") == ["ACK [50@0] {lsinfo} No such directory"])
        #expect(try await execute("add remote://track/9") == ["ACK [50@0] {add} No such song"])
        #expect(try await execute("add other://track/1") == ["ACK [2@0] {add} Unsupported URI scheme"])
        #expect(try await execute("albumart remote://track/1 0") == ["ACK [50@0] {albumart} No file exists"])
    }

    @Test func searchCoversTheProviderAndFindDoesNot() async throws {
        #expect(try await values("file", in: "search title dawn") == ["Tern/1.flac", "remote://track/1"])
        #expect(try await values("Title", in: "search title dawn sort Title window 0:1") == ["Dawn"])
        #expect(try await values("Title", in: "search album ferry") == ["Departure", "Crossing"])
        #expect(try await values("file", in: "search title petrel") == [])
        #expect(try await values("file", in: "find title Dawn") == [])
    }

    @Test func aProvidersTracksAreQueuedAndSavedWithoutTheirCredentials() async throws {
        provider.playbackSource = .url(
            "http://music.example/stream?token=hunter", headers: ["Authorization": "hunter"], scope: .any)
        for command in ["add \"[Server]/Night Ferry\"", "addid remote://track/2", "searchadd title dusk", "save Mine"] {
            #expect(try await execute(command).last == "OK", "\(command)")
        }
        let uris = [4, 5, 2, 3].map { "remote://track/\($0)" }
        #expect(try await values("file", in: "playlistinfo") == uris)
        #expect(try await values("Title", in: "playlistinfo") == ["Departure", "Crossing", "Noon", "Dusk"])
        #expect(try await values("file", in: "clear\nload Mine\nplaylistinfo") == uris)
        #expect(player.queue.tracks.allSatisfy { $0.provider == provider.id })
        #expect(try await !execute("play 0\nstatus\ncurrentsong\nlistplaylistinfo Mine").joined().contains("hunter"))
    }

    @Test func aProvidersFavouritesAreInThePlaylist() async throws {
        try await library.apply(.favourites([.opens(.node(UnreliableProvider.makeID("album/2")))], isOn: true))
        #expect(try await values("playlist", in: "listplaylists") == ["[Favourites]"])
        #expect(try await values("Title", in: "listplaylistinfo [Favourites]") == ["Departure", "Crossing"])
    }

    @Test func aFailureIsAnErrorButDoesNotHideLocalMusic() async throws {
        provider.isFailing = true
        for command in ["lsinfo [Server]", "add remote://track/1", "search title noon"] {
            let reply = try await execute(command)
            #expect(
                reply.count == 1 && reply[0].hasPrefix("ACK [52@0]") && reply[0].hasSuffix("did not respond"),
                "\(reply)")
        }
        #expect(try await values("file", in: "search title dawn") == ["Tern/1.flac"])
        provider.isFailing = false
        #expect(try await values("file", in: "search title dawn").count == 2)
    }

    @Test func aSlowProviderDelaysOnlyItsOwnClient() async throws {
        provider.latency = .seconds(2)
        let socket = try send("lsinfo [Server]")
        try await loop.waitUntil { provider.pendingRequestCount == 1 }
        #expect(try await values("file", in: "lsinfo Tern") == ["Tern/1.flac"])
        await clock.run(for: .seconds(2))
        #expect(try await readReply(from: socket).count == 3)

        let abandonedSocket = try send("lsinfo [Server]")
        try await loop.waitUntil { provider.pendingRequestCount == 1 }
        server.stop()
        try await loop.waitUntil { provider.cancelledRequestCount == 1 }
        #expect(try await readReply(from: abandonedSocket) == [])
    }

    @Test func aClientInVisitorModeSeesAServerOnlyWithItsPermission() async throws {
        let tracks = try await library.tracks(in: .node(UnreliableProvider.makeID("album/1")))
        try await library.apply(.playlist("Mixed", .replace(tracks)))
        try await library.apply(.favourite(.plays(tracks[0]), isOn: true))
        try set("ui.visitor_network_may", to: "browse, search, queue")
        try set("ui.visitor", to: "on")
        #expect(try await values("directory", in: "lsinfo") == ["Tern"])
        #expect(try await values("file", in: "search title dawn") == ["Tern/1.flac"])
        #expect(try await values("file", in: "listplaylist Mixed").isEmpty)
        #expect(try await values("file", in: "listplaylist [Favourites]").isEmpty)
        #expect(try await execute("add remote://track/1") == execute("add other://track/1"))
        let visitor = services.session(for: .visitor).library
        let playlist = try #require(try await visitor.items(of: .playlists, in: 0..<1).first?.query)
        #expect(try await Set(visitor.items(of: playlist, in: 0..<10).map(\.title)) == ["Not available"])
        #expect(try await visitor.tracks(in: playlist).isEmpty)

        try set("ui.visitor_network_may", to: "browse, search, servers")
        #expect(try await values("file", in: "search title dawn") == ["Tern/1.flac", "remote://track/1"])
        #expect(try await values("file", in: "listplaylist Mixed").count == 3)
        #expect(try await values("file", in: "listplaylist [Favourites]") == ["remote://track/1"])
    }

    @Test func aClientWithAScopeSeesNoProvider() async throws {
        try set("ui.visitor_folder", to: (music.path / "Tern").description)
        try set("ui.visitor_network_may", to: "all")
        try set("ui.visitor_holds_network", to: "on")
        try set("ui.visitor", to: "on")
        #expect(try await values("directory", in: "lsinfo") == ["Tern"])
        #expect(try await values("file", in: "search title dawn") == ["Tern/1.flac"])
        #expect(try await execute("lsinfo [Server]") == execute("lsinfo [Absent]"))
        #expect(try await execute("add remote://track/1") == execute("add other://track/1"))
    }
}
