import Glibc
import TactusCore
import TactusText
import TactusWorkerProtocol

/// The worker's side of a `FileDownload`. It resumes after a lost connection, as long as each attempt makes progress.
package struct FileDownloader {
    private static let stallTimeout = Duration.seconds(30)
    private static let maxDuration = Duration.seconds(6 * 3600)
    private static let progressInterval = Duration.milliseconds(500)
    /// The number of bytes between flushes. A large backlog of writes would block the player's reads from the card.
    private static let flushInterval: Int64 = 4 << 20

    private let request: FileDownload
    private let send: (FileDownload.Event) -> Void
    private let deadline = Duration.uptime + maxDuration
    private var byteCount: Int64 = 0
    private var nextReportTime = Duration.zero

    /// Performs `request`, and passes each event to `send`, ending with the result.
    package static func run(_ request: FileDownload, send: @escaping (FileDownload.Event) -> Void) {
        var downloader = FileDownloader(request: request, send: send)
        do { send(try downloader.download()) } catch { send(.failed(describe(error))) }
    }

    private init(request: FileDownload, send: @escaping (FileDownload.Event) -> Void) {
        self.request = request
        self.send = send
    }

    private mutating func download() throws -> FileDownload.Event {
        var options = HTTPOptions()
        options.timeout = Self.stallTimeout
        options.followsRedirects = request.scope != nil
        options.scope = request.scope ?? .any
        let session = try HTTPSession(firstURL: request.url, options: options) { [deadline] in .uptime < deadline }
        var stream = try HTTPStream(request.url, session: session)
        guard stream.transfer.status < 300 else { throw MediaError.httpStatus(stream.transfer.status) }
        let validator = makeValidator(of: stream)
        if validator != nil, validator == request.knownValidator { return .unchanged }
        if let size = stream.size, size > request.maxSize { return .tooLarge(size: size) }
        let maxUnstatedSize = stream.size == nil ? request.maxUnstatedSize : nil
        let maxSize = maxUnstatedSize ?? request.maxSize

        let file = try FileDescriptor(opening: request.file, flags: O_WRONLY | O_CREAT | O_TRUNC)
        while true {
            let startOffset = byteCount
            do {
                try copy(stream, to: file, maxSize: maxSize, session: session)
                break
            } catch MediaError.connectionLost where byteCount > startOffset && stream.isSeekable && validator != nil {
                stream = try HTTPStream(request.url, offset: byteCount, session: session)
                guard makeValidator(of: stream) == validator else { throw MediaError.changed }
            }
        }
        guard byteCount <= maxSize else {
            return maxUnstatedSize == nil ? .tooLarge(size: byteCount) : .failed(FileDownload.noRoomError)
        }
        try systemCall("flush \(request.file)") { fsync(file.raw) }
        return .finished(validator: validator)
    }

    /// Appends the rest of `stream` to `file`, stopping once `maxSize` is exceeded.
    private mutating func copy(_ stream: HTTPStream, to file: FileDescriptor, maxSize: Int64, session: HTTPSession)
        throws
    {
        while byteCount <= maxSize, case let bytes = try stream.read(upTo: 1 << 18), !bytes.isEmpty {
            if request.rejectsMarkup, byteCount == 0, Self.isMarkup(startingWith: bytes) {
                throw TactusError(translatable("the server sent a web page, not audio"), code: .invalidData)
            }
            try file.write(Array(bytes))
            let previousCount = byteCount
            byteCount += Int64(bytes.count)
            if byteCount / Self.flushInterval != previousCount / Self.flushInterval { fdatasync(file.raw) }
            session.setDeadline(after: Self.stallTimeout)
            guard .uptime >= nextReportTime else { continue }
            nextReportTime = .uptime + Self.progressInterval
            send(.progress(byteCount: byteCount, size: stream.size))
        }
    }

    /// Whether the first byte after any byte-order mark and white space is `<`, with which no audio format starts.
    private static func isMarkup(startingWith bytes: some Collection<UInt8>) -> Bool {
        bytes.first { !"\u{FEFF} \t\r\n".utf8.contains($0) } == UInt8(ascii: "<")
    }

    /// Returns a digest that changes with the URL or the server's file, or nil if the response has no validator.
    private func makeValidator(of stream: HTTPStream) -> String? {
        let headers = ["etag", "last-modified"].compactMap(stream.transfer.getHeader)
        return headers.isEmpty
            ? nil : ([request.url, String(stream.size ?? -1)] + headers).joined(separator: "\n").sha256
    }

    /// Returns `error` in words that fit a download.
    private static func describe(_ error: any Error) -> TactusError {
        switch error as? MediaError {
        case .timedOut, .interrupted: TactusError(translatable("the download has stalled"), code: .timedOut)
        case .httpStatus(300..<400):
            TactusError(translatable("the server redirects to another address, which is not followed"))
        case .rangeNotSupported: TactusError(MediaError.connectionLost)
        default: TactusError(serverError: error)
        }
    }
}
