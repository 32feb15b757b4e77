import TactusCore
import TactusWorkerProtocol
import TestSupport

/// The bytes that a cover worker sends, including the framing.
struct CoverWorkerTarget: FuzzTarget {
    private static let size = PixelSize(width: 2, height: 2)

    private let loop: EventLoop
    private let worker: FakeWorker

    init(directory: Path) throws {
        loop = try EventLoop()
        worker = try FakeWorker(in: directory)
    }

    var seeds: [[UInt8]] {
        [["four pixels here", "GIF89a"].flatMap { WorkerMessage(kind: 0, payload: $0.bytes).wireBytes }]
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        try worker.setReply("covers", with: input)
        var options = WorkerCoverProvider.Options(cacheDirectory: nil)
        options.program = worker.program
        let covers = WorkerCoverProvider(loop: loop, clock: ManualClock(), options: options)
        var sizes: [PixelSize?] = []
        var mimeTypes: [String?] = []
        let requests = TaskScope()
        requests.start { sizes.append(try await covers.cover(for: .file("/a"), size: Self.size)?.size) }
        requests.start { mimeTypes.append(try await covers.originalPicture(for: "/a", from: .embedded)?.mimeType) }
        defer { requests.cancelAll() }
        try await loop.waitUntil { sizes.count == 1 && mimeTypes.count == 1 }
        return sizes == [Self.size]
    }
}
