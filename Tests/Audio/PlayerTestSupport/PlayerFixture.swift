import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayer
import TactusPlayerAPI
import TestSupport

/// A real `Player` that records its output to a WAV file at full volume.
@MainActor package final class PlayerFixture {
    /// The clock and the decoder that the player runs on.
    package enum Engine {
        /// A manual clock, and the real worker on real files.
        case worker
        /// A manual clock, and a decoder that the test controls.
        case manualDecoder(ManualDecoder)
        /// Threads and the real clock, as in the product.
        case realTime
    }

    package let directory: TemporaryDirectory
    /// The manual runtime. With `Engine.realTime`, only its event loop is used.
    package let manual: ManualRuntime
    package let runtime: any AudioRuntime
    package private(set) var settings = Settings()
    package private(set) var player: Player
    package private(set) var events: [PlayerEvent] = []
    /// Returns whether something other than the player awaits a background thread.
    package var isBusyElsewhere: () -> Bool = { false }
    private let stateDirectory: Path?

    package init(
        _ engine: Engine = .worker, worker: Path = Fixtures.mediaWorker, keepsState: Bool = false,
        adjust: (inout Settings, _ directory: Path) -> Void = { _, _ in }
    ) throws {
        directory = try TemporaryDirectory()
        let decoder: ManualDecoder? = if case .manualDecoder(let decoder) = engine { decoder } else { nil }
        manual = try ManualRuntime(worker: worker, decoder: decoder)
        runtime = if case .realTime = engine { ThreadedRuntime(loop: manual.loop, worker: worker) } else { manual }
        stateDirectory = keepsState ? directory.path / "state" : nil
        settings.audioDevice = "wav:\(directory.path)/recording.wav"
        settings.volumeInitial = 100
        adjust(&settings, directory.path)
        player = try Player(settings: settings, stateDirectory: stateDirectory, runtime: runtime)
        observeEvents()
        manual.isUIWaiting = { [weak self] in self.map { $0.player.hasBackgroundWork || $0.isBusyElsewhere() } ?? false
        }
    }

    deinit {
        // Swift Testing releases a suite's properties on another thread.
        Task { @MainActor [player, manual] in withExtendedLifetime((player, manual)) {} }
    }

    package var status: Status { player.status }
    package var recordingFile: Path { directory.path / "recording.wav" }
    package var recording: Wave { get throws { try Wave(reading: recordingFile) } }
    /// The bytes of the recording after its header.
    package var recordedBytes: [UInt8] { Array(((try? Files.read(recordingFile, limit: 1 << 30)) ?? []).dropFirst(44)) }
    package var titles: [String] { player.queue.map(\.track.displayTitle) }
    package var skipReasons: [String] {
        events.compactMap { if case .skipped(_, let error) = $0 { error.message.description } else { nil } }
    }

    /// Writes `wave` to a file called `name`, and returns its track.
    package func track(_ name: Path, _ wave: Wave) throws -> Track {
        Track(path: try directory.write(wave.bytes, to: name.appending(suffix: ".wav")))
    }

    /// Returns tracks with `titles`, which all refer to one silent file of 120 s.
    package func longTracks(_ titles: String...) throws -> TrackList {
        let path = try track("long", Wave(rate: 1000, samples: Array(repeating: 0, count: 120_000))).path
        return TrackList(titles.map { Track(path: path, title: $0, duration: 120) })
    }

    /// Runs `command` to completion, and returns its error.
    package func errorFromSending(_ command: Command) async throws -> TactusError? {
        let outcome = player.submit(command)
        try await wait { outcome.isSettled }
        do { try await outcome.value } catch { return TactusError(error) }
        return nil
    }

    /// Runs each of `commands` to completion, and throws the first error.
    package func send(_ commands: Command...) async throws {
        for command in commands { if let error = try await errorFromSending(command) { throw error } }
    }

    package func play(_ tracks: Track...) async throws {
        try await send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
    }

    /// Advances the time in steps of 10 ms until `isDone`, which is first checked with no time passed. Throws after 60 s.
    package func wait(file: String = #fileID, line: Int = #line, until isDone: () -> Bool) async throws {
        if runtime is ThreadedRuntime { return try await runtime.loop.waitUntil { isDone() } }
        await manual.settle()
        for _ in 0..<6000 where !manual.hasTimedOut {
            if isDone() { return }
            await manual.advance(by: .milliseconds(10))
        }
        throw TactusError(Message(verbatim: "the wait at \(file):\(line) timed out with \(status)"), code: .timedOut)
    }

    package func waitUntilStopped(file: String = #fileID, line: Int = #line) async throws {
        try await wait(file: file, line: line) { status.state == .stopped }
    }

    package func advance(_ seconds: Double) async { await manual.advance(by: Duration(clampingSeconds: seconds)) }

    /// Shuts the player down, and returns the whole recording.
    package func finish() throws -> Wave {
        player.shutDown()
        return try recording
    }

    package func updateSettings(_ adjust: (inout Settings) -> Void) {
        adjust(&settings)
        player.apply(settings)
    }

    /// Simulates a power cut: a new player starts from whatever the old one had saved.
    ///
    /// - Parameter settles: Whether to run the event loop afterwards. The application does not until all its parts exist.
    package func restart(settles: Bool = true, _ adjust: (inout Settings) -> Void = { _ in }) async throws {
        await manual.settle()
        adjust(&settings)
        player = try Player(settings: settings, stateDirectory: stateDirectory, runtime: runtime)
        observeEvents()
        if settles { await manual.settle() }
    }

    private func observeEvents() {
        player.events.observe(self) { [weak player] this, event in
            if this.player === player { this.events.append(event) }
        }
    }
}
