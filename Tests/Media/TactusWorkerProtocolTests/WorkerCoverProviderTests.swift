import Glibc
import TactusCore
import TactusMedia
import TactusWorkerProtocol
import TestSupport
import Testing

@MainActor @Suite struct WorkerCoversTests {
    private static let size = PixelSize(width: 8, height: 8)
    /// A BMP of one orange pixel.
    private static let picture: [UInt8] =
        Array("BM".utf8)
        + [UInt32]([58, 0, 54, 40, 1, 1, 0x18_0001, 0, 4, 0, 0, 0, 0, 0xFF8000]).flatMap { word in
            withUnsafeBytes(of: word) { [UInt8]($0) }
        }

    private let directory: TemporaryDirectory
    private let loop: EventLoop
    private let clock = ManualClock()
    private let covers: WorkerCoverProvider

    init() throws {
        directory = try TemporaryDirectory()
        loop = try EventLoop()
        covers = WorkerCoverProvider(loop: loop, clock: clock, options: .init(cacheDirectory: directory.path / "cache"))
        covers.options.program = Fixtures.mediaWorker
        try directory.write(Self.picture, to: "cover.bmp")
    }

    /// Requests a cover, and calls `meanwhile` with the worker's process id once the request has been sent.
    private func fetch(_ art: CoverArt? = nil, meanwhile: (Int32) -> Void = { _ in }) async throws -> Picture? {
        var replies: [Picture?] = []
        let request = TaskSlot()
        request.start {
            replies.append(try await covers.cover(for: art ?? .file(directory.path / "a.flac"), size: Self.size))
        }
        await runPendingTasks()
        covers.workerID.map(meanwhile)
        try await loop.waitUntil { replies.count == 1 }
        withExtendedLifetime(request) {}
        return replies[0]
    }

    @Test func aCoverArrivesAndItsWorkerLeavesWhenIdle() async throws {
        #expect(try await fetch()?.pixels == Array(repeating: 0xFFFF_8000, count: 64))
        let worker = try #require(covers.workerID)
        clock.advance(by: WorkerCoverProvider.idleTimeout)
        #expect(waitUntil { kill(worker, 0) != 0 })
        #expect(try await fetch() != nil)
    }

    @Test(.disabled(if: Fixtures.isSanitized, "a sanitized worker has no memory limit"))
    func theWorkerIsConfined() async throws {
        _ = try await fetch()
        let worker = try #require(covers.workerID)
        #expect(Files.text("/proc/\(worker)/status")?.contains("NoNewPrivs:\t1") == true)
        let limits = Files.text("/proc/\(worker)/limits")?.split(separator: "\n") ?? []
        #expect(limits.contains { $0.hasPrefix("Max data size") && !$0.contains("unlimited") })
    }

    @Test func cancelledRequestsNeverReachTheWorker() async throws {
        var repliedRows: [Int] = []
        let request = TaskSlot()
        for row in 0..<500 {
            request.start {
                _ = try await covers.cover(for: .file(directory.path / "\(row).flac"), size: Self.size)
                repliedRows.append(row)
            }
            await runPendingTasks()
        }
        try await loop.waitUntil { !repliedRows.isEmpty }
        #expect(repliedRows == [499])
        // The first request was sent before it was cancelled.
        #expect(try Files.list(directory.path / "cache").count == 2)
        withExtendedLifetime(request) {}
    }

    @Test func aURLIsFetchedWithItsHeadersAndCached() async throws {
        let server = try LoopbackServer { [picture = Self.picture] request, client in
            request.head.contains("X-Token: a") ? client.send(chunk: picture) : client.begin("HTTP/1.0 403 Forbidden")
        }
        let url = Path(server.address + "/cover")
        #expect(try await fetch(.url(url, headers: [:], scope: .any)) == nil)
        for _ in 0..<2 { #expect(try await fetch(.url(url, headers: ["X-Token": "a"], scope: .any)) != nil) }
        #expect(server.requests.count == 2)
        #expect(covers.workerID == nil, "the worker for local files has no network, and is not used")
    }

    @Test func aWorkerThatHangsOrDiesCostsOneCover() async throws {
        let stuck = try directory.write("#!/bin/sh\nexec sleep 600\n".utf8, to: "stuck")
        _ = stuck.withCString { chmod($0, 0o755) }
        covers.options.program = stuck
        #expect(try await fetch { _ in clock.advance(by: WorkerCoverProvider.timeout) } == nil)
        #expect(try await fetch { kill($0, SIGKILL) } == nil)
        covers.options.program = directory.path / "absent"
        #expect(try await fetch() == nil)
        covers.options.program = Fixtures.mediaWorker
        #expect(try await fetch() != nil)
    }

    @Test func originalsComeAsStored() async throws {
        var replies: [OriginalPicture?] = []
        let request = TaskSlot()
        request.start {
            for source in [CoverSource.embedded, .directory] {
                replies.append(try await covers.originalPicture(for: directory.path / "a.flac", from: source))
            }
        }
        try await loop.waitUntil { replies.count == 2 }
        #expect(replies.map { $0?.bytes } == [nil, Self.picture])
        #expect(replies.map { $0?.mimeType } == [nil, "image/bmp"])
        withExtendedLifetime(request) {}
    }
}
