import TactusCore
import TactusWorkerProtocol
import TestSupport
import Testing

@MainActor
struct FileDownloadTests {
    private nonisolated static let contents = (0..<100_000).map { UInt8(truncatingIfNeeded: $0 / 7) }

    /// Downloads from `server` in a real worker, and returns the last event and the file's contents.
    private func download(from server: LoopbackServer, maxSize: Int64 = 1 << 20, knownValidator: String? = nil)
        async throws -> (event: FileDownload.Event?, bytes: [UInt8]?)
    {
        let directory = try TemporaryDirectory()
        let loop = try EventLoop()
        let request = FileDownload(
            url: server.address + "/bundle", file: directory.path / "file", maxSize: maxSize,
            knownValidator: knownValidator)
        var event: FileDownload.Event?
        let task = TaskSlot()
        task.start { event = try await request.run(program: Fixtures.mediaWorker, loop: loop) { _, _ in } }
        try await loop.waitUntil { !task.isRunning }
        return withExtendedLifetime(directory) { (event, try? Files.read(request.file)) }
    }

    @Test func aDownloadResumesAndIsNotRepeated() async throws {
        let server = try LoopbackServer { request, client in
            let size = Self.contents.count
            client.begin(
                "HTTP/1.1 206 Partial Content", "Content-Length: \(size - request.start)", "ETag: \"1\"",
                "Content-Range: bytes \(request.start)-\(size - 1)/\(size)", "Connection: close")
            client.send(Array(Self.contents[request.start...].prefix(40_000)))
        }
        let first = try await download(from: server)
        #expect(first.bytes == Self.contents)
        guard case .finished(let validator?) = first.event else {
            return #expect(first.event == .finished(validator: ""))
        }
        let second = try await download(from: server, knownValidator: validator)
        #expect(second.event == .unchanged)
        #expect(second.bytes == nil)
    }

    @Test(arguments: [true, false])
    func aFileOverTheLimitIsRefused(statesSize: Bool) async throws {
        let server = try LoopbackServer { _, client in
            statesSize ? client.send(Self.contents, from: 0) : client.send(chunk: Self.contents)
        }
        let event = try await download(from: server, maxSize: 99_999).event
        #expect(event == .tooLarge(size: 100_000))
    }

    @Test(arguments: ["", "Moved"])
    func aRedirectIsNotFollowed(body: String) async throws {
        let otherServer = try LoopbackServer { _, client in client.send(Self.contents, from: 0) }
        let server = try LoopbackServer { [address = otherServer.address] _, client in
            client.begin("HTTP/1.1 302 Found", "Location: \(address)/bundle", "Content-Length: \(body.count)")
            client.send(Array(body.utf8))
        }
        let event = try await download(from: server).event
        #expect(event == .failed(TactusError("the server redirects to another address, which is not followed")))
        #expect(otherServer.requests.isEmpty)
    }
}
