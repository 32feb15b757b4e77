import Glibc
import TactusControl
import TactusCore
import TestSupport
import Testing

@MainActor @Suite struct ControlServerTests {
    let directory: TemporaryDirectory
    let loop: EventLoop
    let routes = ControlRoutes()
    let server: ControlServer
    var path: Path { directory.path / "control" }

    init() throws {
        directory = try TemporaryDirectory()
        loop = try EventLoop()
        server = try ControlServer(path: directory.path / "control")
        server.serve(routes, on: loop)
        routes.register("echo") { AttachedReply($0.arguments.count, attachment: $0.arguments.flatMap(\.bytes)) }
    }

    /// Runs `work` with a blocking client on another thread, while the server's loop runs.
    private func runClient<Value: Sendable>(
        _ work: @escaping @Sendable (ControlClient) throws -> Value
    ) async throws -> Value {
        var result: Result<Value, any Error>?
        Task { [path] in
            do {
                result = .success(
                    try await BackgroundQueue.runOnNewThread(named: "client") { try work(ControlClient(socket: path)) })
            } catch { result = .failure(error) }
        }
        try await loop.waitUntil { result != nil }
        return try #require(result).get()
    }

    private func connect() throws -> Connection { Connection(try UnixSocket.connect(to: path), loop: loop) }

    private func readLines(_ client: Connection) -> [String] {
        String(decoding: client.received, as: UTF8.self).split(separator: "\n").map(String.init)
    }

    @Test func anyBytesMakeTheRoundTrip() async throws {
        let words: [Path] = [Path(bytes: 0...255), "", "50% a\nb"]
        let reply = try await runClient { try $0.exchange(["echo"] + words) }
        #expect(reply.result?.int == 3)
        #expect(reply.attachment == words.flatMap(\.bytes))
    }

    @Test func onlyOwnerAndGroupMayConnect() {
        var status = stat()
        stat(path.description, &status)
        #expect(status.st_mode & 0o777 == 0o660)
    }

    @Test func aSecondServerIsRefusedButAStaleSocketIsReplaced() throws {
        #expect { try ControlServer(path: path) } throws: {
            "\($0)".contains("already running")
        }
        let stale = directory.path / "stale"
        _ = try UnixSocket.listen(at: stale)
        #expect(Files.exists(stale))
        _ = try ControlServer(path: stale)
    }

    @Test func aRegularFileAtTheSocketPathIsNotReplaced() throws {
        let file = try directory.write("precious".utf8, to: "file")
        #expect(throws: TactusError.self) { try ControlServer(path: file) }
        #expect(Files.text(file) == "precious")
    }

    @Test func eachLineOfGarbageGetsAnErrorAndTheNextRequestWorks() async throws {
        var random = SeededRandom(seed: 2)
        let garbage = (0..<5000).map { _ in UInt8.random(in: 0...255, using: &random) }
        let expected = garbage.filter { $0 == 10 }.count + 2
        let client = try connect()
        client.send(garbage + "\nversion\r\n".utf8)
        try await loop.waitUntil { readLines(client).count == expected }
        #expect(
            try readLines(client).map { try JSON(parsing: $0.utf8)["ok"].bool } == Array(
                repeating: false, count: expected - 1) + [true])
    }

    @Test func anOversizedRequestIsRefused() async throws {
        let client = try connect()
        client.send([UInt8](repeating: 0x61, count: ControlProtocol.maxRequestSize + 1))
        try await loop.waitUntil { !client.isOpen }
        #expect(readLines(client).first?.contains("over the limit") == true)
    }

    @Test func aClientThatNeverReadsGetsOneReplyAndBlocksNoOtherClient() async throws {
        var servedCount = 0
        routes.register("big") { _ -> AttachedReply<JSON> in
            servedCount += 1
            return AttachedReply(attachment: [UInt8](repeating: 0, count: 4 << 20))
        }
        let stalledClient = try UnixSocket.connect(to: path)
        try stalledClient.write(Array(String(repeating: "big\n", count: 1000).utf8))
        for _ in 0..<5 { #expect(try await runClient { try $0.call(["version"]) }["protocol"].int == 1) }
        withExtendedLifetime(stalledClient) { #expect(servedCount == 1) }
    }

    @Test func aWatcherThatNeverReadsIsDisconnected() async throws {
        var isWatching = true
        routes.register("watch") { request -> Void in
            defer { isWatching = false }
            for _ in 0..<500 { request.stream(String(repeating: "x", count: 10_000)) }
            try await request.waitUntilClosed()
        }
        let stalledClient = try UnixSocket.connect(to: path)
        try stalledClient.write(Array("watch\n".utf8))
        try await loop.waitUntil { !isWatching }
        withExtendedLifetime(stalledClient) {}
    }

    @Test(arguments: [true, false]) func disconnectingCancelsOnlyACancellableRequest(isCancellable: Bool) async throws {
        var isCompleted: Bool?
        var disconnectionCount = 0
        routes.register("slow") { [loop] request -> Void in
            request.isCancellable = isCancellable
            isCompleted = (try? await loop.sleep(for: isCancellable ? .seconds(60) : .milliseconds(20))) != nil
        }
        let subscription = routes.disconnections.observe { _ in disconnectionCount += 1 }
        try UnixSocket.connect(to: path).write(Array("slow\n".utf8))
        try await loop.waitUntil { disconnectionCount > 0 }
        #expect(isCompleted == !isCancellable)
        withExtendedLifetime(subscription) { #expect(disconnectionCount == 1) }
    }

    @Test func anErrorKeepsItsCodeAcrossTheSocket() async throws {
        let error = TactusError("no such share", code: .notFound)
        routes.register("fail") { _ -> Void in throw error }
        await #expect { try await runClient { try $0.call(["fail"]) } } throws: {
            TactusError($0).code == .notFound && "\($0)" == "no such share"
        }
    }

    @Test func aHundredClientsAreAllAnswered() async throws {
        let clients = try (0..<100).map { _ in try connect() }
        for client in clients { client.send(Array("version\n".utf8)) }
        try await loop.waitUntil { clients.allSatisfy { readLines($0).first?.contains("\"ok\":true") == true } }
    }

    @Test func aClientThatHasFinishedSendingStillGetsItsLateReply() async throws {
        routes.register("slow") { [loop] _ -> Void in try await loop.sleep(for: .milliseconds(20)) }
        let socket = try UnixSocket.connect(to: path)
        try socket.write(Array("slow\nslow\n".utf8))
        shutdown(socket.raw, Int32(SHUT_WR))
        let client = Connection(socket, loop: loop)
        try await loop.waitUntil { !client.isOpen }
        #expect(readLines(client).count == 2)
    }

    @Test func aHungKioskAndAnAbsentOneGiveDifferentErrors() throws {
        let client = try ControlClient(socket: path)
        #expect { try client.call(["version"], timeout: .milliseconds(20)) } throws: { "\($0)".contains("hung") }
        #expect { try ControlClient(socket: directory.path / "none") } throws: {
            TactusError($0).code == .kioskNotRunning
        }
    }
}
