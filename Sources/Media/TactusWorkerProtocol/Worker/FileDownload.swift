import TactusCore
import TactusMedia

/// A request to a worker in `download` mode, which stores one URL as a file.
package struct FileDownload: Codable, Equatable, Sendable {
    /// A message from the worker.
    package enum Event: Codable, Equatable, Sendable {
        case progress(byteCount: Int64, size: Int64?)
        /// The file is complete and flushed. `validator` is nil if the server does not identify its version.
        case finished(validator: String?)
        /// The server's file still matches `knownValidator`, and was not downloaded.
        case unchanged
        /// The file has at least `size` bytes, which exceeds `maxSize`.
        case tooLarge(size: Int64)
        case failed(TactusError)
    }

    package static let noRoomError = TactusError(
        translatable("there is no room for the download"), code: .limitExceeded)

    package let url: String
    /// The file to write. The worker may write in its directory, and nowhere else.
    package let file: Path
    package let maxSize: Int64
    package let knownValidator: String?
    /// The hosts to which the URL and its redirects may lead. With nil, no redirect is followed.
    package var scope: NetworkScope?
    /// The limit that replaces `maxSize` if the server states no length. Exceeding it gives `failed`, not `tooLarge`.
    package var maxUnstatedSize: Int64?
    /// Whether a web page or other markup gives `failed`, as when a captive portal answers in the server's place.
    package var rejectsMarkup = false

    package init(url: String, file: Path, maxSize: Int64, knownValidator: String?) {
        self.url = url
        self.file = file
        self.maxSize = maxSize
        self.knownValidator = knownValidator
    }

    /// Runs a worker, and returns its last event. Cancelling the task kills the worker.
    @MainActor
    package func run(
        program: Path = Worker.defaultProgram, loop: EventLoop,
        onProgress: @escaping @MainActor (_ byteCount: Int64, _ size: Int64?) -> Void
    ) async throws -> Event {
        try await Worker(program: program, mode: .download, arguments: [file.parent]).run(
            self, loop: loop, timeoutMessage: translatable("the download has stalled")
        ) { (event: Event) -> Event? in
            guard case .progress(let byteCount, let size) = event else { return event }
            onProgress(byteCount, size)
            return nil
        }
    }
}
