import Glibc
import TactusAccess
import TactusAutomation
import TactusConfig
import TactusKiosk
import TactusMediaLibrary
import TactusPlayerAPI
import TactusPreviews
import TactusRootUI
import TactusServices
import TactusSettingsForms
import TactusUIComponents
import TactusUserData
import TestSupport

@testable import TactusAudioEngine
@testable import TactusCatalogue
@testable import TactusLocalProvider
@testable import TactusMedia
@testable import TactusPlayer
@testable import TactusScanning
@testable import TactusWorkerProtocol

/// The real player, library and screens in this process, with a fake worker and no devices.
@MainActor final class FuzzFixture {
    let loop: EventLoop
    let clock = ManualClock()
    let worker: FakeWorker
    let runtime: SingleLoopRuntime
    let settings: Settings
    let player: Player
    let library: LocalProvider
    let services: MediaServices
    let covers: WorkerCoverProvider
    let kiosk: Kiosk
    let stateDirectory: Path
    private let screens: RootController

    init(directory: Path) throws {
        loop = try EventLoop()
        worker = try FakeWorker(in: directory)
        stateDirectory = directory / "state"
        var settings = Settings()
        settings.audioDevice = "none"
        self.settings = settings
        runtime = SingleLoopRuntime(loop: loop, clock: clock, worker: worker.program)
        player = try Player(settings: settings, stateDirectory: stateDirectory, runtime: runtime)
        var libraryOptions = LibraryOptions(stateDirectory: stateDirectory)
        libraryOptions.worker = worker.program
        library = LocalProvider(options: libraryOptions, loop: loop)
        var coverOptions = WorkerCoverProvider.Options(cacheDirectory: nil)
        coverOptions.program = worker.program
        covers = WorkerCoverProvider(loop: loop, options: coverOptions)
        kiosk = Kiosk(options: .init(display: .memory(PixelSize(width: 320, height: 240))), loop: loop, clock: clock)

        let allMedia = MediaLibrary(local: library)
        let documents = DocumentCache(store: nil)
        let clocks = AutomationClocks(screen: clock, real: clock, day: DayClock(scheduler: clock))
        let automation = AutomationCoordinator(
            settings: settings, player: player, library: allMedia, documents: documents, clocks: clocks)
        let policies = AccessPolicyStore(settings: settings, library: allMedia)
        services = MediaServices(
            player: player, library: allMedia, policies: policies, preserver: automation.queueStash)
        let visitor = services.session(for: .visitor)
        let hud = PlayerHUD(window: kiosk.window, player: visitor.queue)
        let dependencies = SettingsDependencies(
            settings: PreviewSettings(), session: services.session(for: .owner), automation: automation,
            rfid: RFIDController(settings: settings, player: visitor.queue, library: allMedia, documents: documents),
            pairedClients: PairedClientStore(documents: documents, scheduler: clock),
            pinLockout: PINLockout(documents: documents, scheduler: clock),
            system: PreviewSystem(scheduler: clock).controls, scheduler: clock)
        screens = RootController(
            context: ScreenContext(session: visitor, covers: NoCovers(), window: kiosk.window, hud: hud),
            window: kiosk.window, dependencies: dependencies)

        try worker.setReply("scan", with: [LibraryReply.finished(.watched)])
        var samples = ResolvedTracks(tracks: TrackList(Track.samples))
        samples.trackEntries = Track.samples.indices.map { Int32($0) }
        for mode in ["expand", "fetch"] {
            try worker.setReply(mode, with: [LibraryReply.found(samples), .finished(nil)])
        }
        try worker.setReply("covers", with: WorkerMessage(kind: 0, payload: "GIF89a, or so it says".bytes).wireBytes)
        try Files.createDirectory(directory / "music/Tern")
        for (number, title) in ["Open Water", "Größe", "It's \"Deep\""].enumerated() {
            let tags = ["TITLE": title, "ARTIST": "Tern; Wren", "ALBUM": "Salt", "TRACKNUMBER": "\(number + 1)"]
            try Files.write(TaggedAudio.flac(tags), to: directory / "music/Tern/\(number + 1).flac")
        }
        library.add(LibraryRoot(directory / "music"))
    }

    deinit { MainActor.assumeIsolated { [player] in player.shutDown() } }

    /// Resets most of the state that the last input changed, so that a finding can be reproduced from its input alone.
    func reset() async throws {
        let commands: [Command] = [
            .clearQueue, .setShuffle(false), .setRepeat(.off), .setConsume(false), .setSleepTimer(nil),
            .add(TrackList(Track.samples), .end),
        ]
        for command in commands { player.send(command) }
        for name: Path in ["playlists", "stations.m3u8"] { try? Files.removeTree(stateDirectory / name) }
        try await wait { !library.status.isScanning }
        if try library.access.read({ try $0.catalogue.readStatus().tracks }) == 0 { try await scan() }
    }

    /// Runs the loop until `isDone`, and meanwhile reports for the playback worker that each track has opened.
    func wait(until isDone: @MainActor () -> Bool) async throws {
        try await loop.waitUntil {
            clock.advance(by: .zero)
            let gaplessPlayer = player.queueSource.gaplessPlayer
            if gaplessPlayer.isPlaying, runtime.client.isBusy, gaplessPlayer.current?.isOpened == false {
                runtime.receive(.event(.started(.sample)))
            }
            return isDone()
        }
    }

    /// Passes `message` to the player as if the playback worker had sent it.
    func deliver(_ message: PlaybackMessage) async {
        runtime.receive(message)
        await runPendingTasks()
    }

    /// Sends `input` to the server that `serve` starts on a socket, and returns its output.
    func exchange(
        _ input: [UInt8], closingAfter terminator: String? = nil, serve: (FileDescriptor) throws -> Void
    ) async throws -> [UInt8] {
        let client: Connection
        do {
            let (clientEnd, serverEnd) = try UnixSocket.pair()
            try clientEnd.write(input)
            shutdown(clientEnd.raw, Int32(SHUT_WR))
            client = Connection(clientEnd, loop: loop)
            try serve(serverEnd)
        }
        defer { client.close() }
        try await wait { !client.isOpen || terminator.map { client.received.contains($0.bytes) } == true }
        return client.received
    }

    /// Scans the music directory on a background thread, since a scan permanently lowers its thread's priority.
    private func scan() async throws {
        _ = try await library.perform { access in
            let job = LibraryJob(
                operation: .resolveTracks([]), roots: access.roots, catalogue: try access.catalogue.path())
            let context = JobContext(job: job) { _ in }
            return try RootScanner(access.roots[0], context: context, removesMissing: false).run(changedWatches: nil)
        }
    }
}

/// An audio runtime whose decoder runs on the UI loop, so that a target can inject worker messages.
final class SingleLoopRuntime: AudioRuntime {
    let loop: EventLoop
    let clock: any Scheduler
    let client: PlaybackClient
    private var decoderThread: DecoderThread?

    init(loop: EventLoop, clock: any Scheduler, worker: Path) {
        self.loop = loop
        self.clock = clock
        client = PlaybackClient(program: worker, loop: loop)
    }

    func receive(_ message: PlaybackMessage) {
        client.receive(message.encoded(generation: client.generation))
        loop.runIteration(until: loop.now)
    }

    func start(_ audio: AudioThread.Link) { ThreadedRuntime(loop: loop).start(audio) }

    func start(_ link: DecoderThread.Link) throws(SystemError) {
        decoderThread = try DecoderThread(link, decoder: client, loop: loop) {}
    }

    func wait(timeout limit: Duration, until isDone: () -> Bool) {
        ThreadedRuntime(loop: loop).wait(timeout: limit, until: isDone)
    }
}

/// A cover provider that has no covers.
private final class NoCovers: CoverProviding {
    func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? { nil }
}
