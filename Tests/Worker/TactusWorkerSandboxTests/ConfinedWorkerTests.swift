import TactusCore
import TactusMedia
import TactusWorkerProtocol
import TestSupport
import Testing

/// The sandbox as a real playback worker has it.
@Suite struct ConfinedWorkerTests {
    private let directory: TemporaryDirectory
    private let audio = Wave(samples: [Int](repeating: 1000, count: 8000)).bytes

    init() throws { directory = try TemporaryDirectory() }

    /// Writes a script that starts the worker with `state` hidden. `Worker.protect` would affect other tests.
    private func makeProgram() throws -> Path {
        var paths = WorkerPaths()
        paths.stateDirectory = directory.path / "state"
        try Files.createDirectory(directory.path / "state")
        let json = String(decoding: WorkerMessage(kind: 0, encoding: paths).payload, as: UTF8.self)
        let script = "#!/bin/sh\nTACTUS_WORKER_PATHS='\(json)' exec '\(Fixtures.mediaWorker)' \"$@\"\n"
        // Another process writes the program, since a file that is open for writing cannot be executed.
        let program = directory.path / "worker"
        try #require(
            try ChildProcess.run("install", [directory.write(script.utf8, to: "worker.sh"), program]).succeeded)
        return program
    }

    /// Plays `location` to its end, and returns the error.
    private func play(_ location: PlaybackSource, with client: PlaybackClient, loop: EventLoop) throws -> TactusError? {
        var errors: [TactusError?] = []
        client.onEvent = { if case .ended(let error) = $0 { errors.append(error) } }
        client.play(PlaybackItem(track: Track(path: "/a"), location: location))
        try #require(loop.run { !errors.isEmpty })
        return errors[0]
    }

    @Test(.enabled(if: hasLandlock, "needs Landlock, and no sanitizer"))
    func aFileBesideTheStateDirectoryPlaysAndOneInItDoesNot() throws {
        let loop = try EventLoop()
        let client = PlaybackClient(program: try makeProgram(), loop: loop)
        #expect(try play(.file(directory.write(audio, to: "old.wav")), with: client, loop: loop) == nil)
        let firstWorker = client.workerID
        #expect(try play(.file(directory.path / "old.wav"), with: client, loop: loop) == nil)
        #expect(client.workerID == firstWorker)
        #expect(try play(.file(directory.write(audio, to: "new.wav")), with: client, loop: loop) == nil)
        #expect(client.workerID != firstWorker)
        let error = try play(.file(directory.write(audio, to: "state/a.wav")), with: client, loop: loop)
        #expect(error?.description == "permission denied")
    }

    @Test(.enabled(if: hasLandlock, "needs Landlock, and no sanitizer"), arguments: [WorkerMode.play, .covers])
    func aFirstRequestForAFileNewerThanTheSandboxAsksForARestart(mode: WorkerMode) throws {
        let worker = try Worker(program: makeProgram(), mode: mode)
        func countFilters(of process: String) -> Substring? {
            Files.text("/proc/\(process)/status")?.lines.first { $0.hasPrefix("Seccomp_filters:") }
        }
        // The seccomp filter is loaded after the Landlock rules.
        try #require(waitUntil { countFilters(of: "\(worker.process.id)") != countFilters(of: "self") })
        let file = try directory.write(audio, to: "new.wav")
        let playRequest = PlaybackMessage.request(.play(PlaybackItem(track: Track(path: file), location: .file(file))))
        let coverRequest = WorkerMessage(kind: 0, encoding: CoverRequest.original(file, .embedded))
        let channel = WorkerChannel(worker.socket)
        try channel.send(mode == .play ? playRequest.encoded(generation: 1) : coverRequest)
        #expect(try channel.receive(timeout: .seconds(60)) == .restartRequest)
        withExtendedLifetime(worker) {}
    }

    @Test(.enabled(if: Fixtures.hasTool("ffmpeg"), "needs the ffmpeg command"))
    func aRecordingThatNeedsATemporaryFilePlays() throws {
        let file = directory.path / "a.m4a"
        try #require(
            try ChildProcess.run("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=20", file]).succeeded)
        let server = try LoopbackServer { _, client in client.send(file: file) }
        let loop = try EventLoop()
        let client = PlaybackClient(program: try makeProgram(), loop: loop)
        #expect(try play(.url(Path(server.address), headers: [:], scope: .any), with: client, loop: loop) == nil)
        #expect(server.requests.count > 1)
    }

    @Test func libcurlIsLoadedOnlyForAURL() throws {
        let loop = try EventLoop()
        let client = PlaybackClient(program: Fixtures.mediaWorker, loop: loop)
        let server = try LoopbackServer { [audio] request, client in client.send(audio, from: request.start) }
        func hasLibcurl() throws -> Bool {
            let worker = try #require(client.workerID)
            return try #require(Files.text("/proc/\(worker)/maps")).contains("libcurl")
        }
        #expect(try play(.file(directory.write(audio, to: "a.wav")), with: client, loop: loop) == nil)
        #expect(try !hasLibcurl())
        #expect(try play(.url(Path(server.address), headers: [:], scope: .any), with: client, loop: loop) == nil)
        #expect(try hasLibcurl())
        withExtendedLifetime(server) {}
    }

    @Test(.enabled(if: hasSeccomp, "needs seccomp, and no sanitizer"))
    func aWorkerIsFilteredAndItsParentResolvesHostNames() throws {
        let server = try LoopbackServer { [audio] request, client in client.send(audio, from: request.start) }
        let (socket, workerSocket) = try UnixSocket.pair()
        let (resolver, workerResolver) = try UnixSocket.pair()
        let worker = try ChildProcess(
            Fixtures.mediaWorker, arguments: ["play"], environment: [HostResolver.variable: "1", "no_proxy": "*"],
            input: workerSocket, extra: workerResolver)
        let location = PlaybackSource.url("http://radio.invalid:\(server.port)/a.wav", headers: [:], scope: .any)
        let request = PlaybackMessage.request(.play(PlaybackItem(track: Track(path: "/a"), location: location)))
        try WorkerChannel(socket).send(request.encoded(generation: 1))

        try #require(resolver.waitUntilReadable(timeout: .seconds(60)))
        #expect(try resolver.read(upTo: 256) == Array("radio.invalid\n".utf8))
        func countFilters(of process: String) -> Int? {
            let line = Files.text("/proc/\(process)/status")?.lines.first { $0.hasPrefix("Seccomp_filters:") }
            return line.flatMap { Int($0.cut(at: ":").tail) }
        }
        #expect(try countFilters(of: "\(worker.id)") == #require(countFilters(of: "self")) + 1)
        try resolver.write(Array("0 127.0.0.1\n".utf8))
        #expect(waitUntil { server.requests.first == "/a.wav" })
        withExtendedLifetime((socket, worker)) {}
    }
}
