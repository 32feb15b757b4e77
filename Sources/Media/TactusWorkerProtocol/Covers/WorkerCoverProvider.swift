import TactusCore
import TactusMedia

/// A cover provider that decodes in worker processes: one for local files, and one with network access for URLs.
///
/// Its methods throw only `CancellationError`. A request that is cancelled while queued is never sent to a worker.
@MainActor package final class WorkerCoverProvider: CoverProviding {
    package struct Options {
        package var program = Worker.defaultProgram
        /// The directory of the thumbnail cache, or nil for no cache.
        package var cacheDirectory: Path?
        /// The maximum size of the cache in bytes.
        package var cacheLimit: Int64

        package init(cacheDirectory: Path?, cacheLimit: Int64 = 128 << 20) {
            self.cacheDirectory = cacheDirectory
            self.cacheLimit = cacheLimit
        }
    }

    /// The time without a request after which a worker is terminated.
    package static let idleTimeout = Duration.seconds(10)
    /// The time limit for one request, after which the worker is terminated.
    package static let timeout = Duration.seconds(20)
    private static let sideRange = 1...2560

    /// The options for new workers. A change does not affect a running worker.
    package var options: Options {
        didSet { for queue in [local, remote] { queue.options = options } }
    }

    private let local: CoverRequestQueue
    private let remote: CoverRequestQueue

    package init(loop: EventLoop, clock: (any Scheduler)? = nil, options: Options) {
        self.options = options
        local = CoverRequestQueue(mode: .covers, loop: loop, clock: clock ?? loop, options: options)
        remote = CoverRequestQueue(mode: .remoteCovers, loop: loop, clock: clock ?? loop, options: options)
    }

    package var isBusy: Bool { local.isBusy || remote.isBusy }
    /// The process id of the worker for local files, while it runs.
    package var workerID: Int32? { local.workerID }

    package func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        let width = size.width.clamped(to: Self.sideRange)
        let height = size.height.clamped(to: Self.sideRange)
        let bytes = try await selectQueue(for: art).perform(.scaled(art, width: width, height: height))
        let pixels = [UInt32](unsafeUninitializedCapacity: bytes.count / 4) { pixels, count in
            count = bytes.count / 4
            bytes.prefix(count * 4).withUnsafeBytes(UnsafeMutableRawBufferPointer(pixels).copyMemory)
        }
        return Picture(size: PixelSize(width: width, height: height), pixels: pixels)
    }

    /// Returns the cover as a JPEG file of `side` by `side` pixels, or an empty array if there is no cover.
    package func jpeg(of art: CoverArt, side: Int) async throws -> [UInt8] {
        try await selectQueue(for: art).perform(.jpeg(art, side: side.clamped(to: Self.sideRange)))
    }

    /// Returns the picture in or beside `file` as it is stored, or nil if there is none.
    package func originalPicture(for file: Path, from source: CoverSource) async throws -> OriginalPicture? {
        let bytes = try await local.perform(.original(file, source))
        return bytes.isEmpty ? nil : OriginalPicture(bytes: bytes)
    }

    private func selectQueue(for art: CoverArt) -> CoverRequestQueue { if case .url = art { remote } else { local } }
}
