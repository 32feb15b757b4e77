import TactusCore

/// One thread's connection to an `HTTPFile`, with a buffer of the latest bytes. Only that thread may use it.
final class HTTPFileReader: @unchecked Sendable {
    /// The address of the file, and the properties that show whether a later response is of the same file.
    struct Resource: Sendable {
        let url: String
        let options: HTTPOptions
        let size: Int64
        let lastModified: String?
        let acceptsRanges: Bool
    }

    private typealias Connection = (session: HTTPSession, stream: HTTPStream)

    /// The number of bytes that are kept for reading again, and that are skipped by reading instead of a new request.
    private static let windowSize = 512 << 10
    private static let retryDelay = Duration.milliseconds(100)
    private static let maxRetryDelay = Duration.seconds(2)

    let resource: Resource

    private let progress: Progress
    private var connection: Connection?
    /// The latest bytes, which end at the position of `connection`.
    private var window: [UInt8] = []
    private var windowStart: Int64 = 0

    private var windowEnd: Int64 { windowStart + Int64(window.count) }

    init(_ resource: Resource, progress: @escaping Progress) {
        self.resource = resource
        self.progress = progress
    }

    /// Makes the first request for `url`. Returns nil if the response has no size.
    convenience init?(opening url: String, options: HTTPOptions, progress: @escaping Progress) throws(MediaError) {
        let timeout = options.retriesFirstRequest ? options.reconnectTimeout : .zero
        let connection = try Self.retry(for: timeout, progress: progress) { () throws(MediaError) in
            try Self.connect(to: url, at: 0, options: options, progress: progress)
        }
        guard let size = connection.stream.size else { return nil }
        let resource = Resource(
            url: url, options: options, size: size, lastModified: connection.stream.transfer.getHeader("last-modified"),
            acceptsRanges: connection.stream.isSeekable)
        self.init(resource, progress: progress)
        self.connection = connection
    }

    /// Copies at least one byte from `offset`, which must be less than the size, and returns their count.
    func readSome(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int {
        if offset < windowStart || resource.acceptsRanges && offset > windowEnd + Int64(Self.windowSize) {
            connection = nil
            window = []
            windowStart = resource.acceptsRanges ? offset : 0
        }
        while windowEnd <= offset {
            try Self.retry(for: resource.options.reconnectTimeout, progress: progress) { () throws(MediaError) in
                try extendWindow()
            }
        }
        return window.read(at: offset - windowStart, into: buffer)
    }

    /// Calls `attempt` until it succeeds, fails for good, or `timeout` has passed.
    private static func retry<Value>(
        for timeout: Duration, progress: Progress, _ attempt: () throws(MediaError) -> Value
    )
        throws(MediaError) -> Value
    {
        let deadline = Duration.uptime + timeout
        var delay = retryDelay
        while true {
            do { return try attempt() } catch {
                guard error.isTransient, .uptime < deadline else { throw error.namingServer }
            }
            try Thread.sleep(for: delay, progress: progress)
            delay = min(delay * 2, maxRetryDelay)
        }
    }

    private func extendWindow() throws(MediaError) {
        // A connection that fails is not put back.
        let current = if let open = connection.take() { open } else { try reconnect() }
        current.session.setDeadline(after: resource.options.timeout)
        let bytes = try current.stream.read(upTo: .max)
        guard !bytes.isEmpty else { throw .connectionLost }
        connection = current
        if window.count > 2 * Self.windowSize {
            windowStart += Int64(window.count - Self.windowSize)
            window.removeFirst(window.count - Self.windowSize)
        }
        window += bytes
    }

    /// Requests the bytes after the window. Without range requests, those before its end are read and dropped.
    private func reconnect() throws(MediaError) -> Connection {
        var position = resource.acceptsRanges ? windowEnd : 0
        let (session, stream) = try Self.connect(
            to: resource.url, at: position, options: resource.options, progress: progress)
        guard stream.size == resource.size, stream.transfer.getHeader("last-modified") == resource.lastModified else {
            throw .unreadable(translatable("the track has changed on the server"))
        }
        while position < windowEnd {
            session.setDeadline(after: resource.options.timeout)
            let count = try stream.read(upTo: Int(windowEnd - position)).count
            guard count > 0 else { throw .connectionLost }
            position += Int64(count)
        }
        return (session, stream)
    }

    private static func connect(to url: String, at offset: Int64, options: HTTPOptions, progress: @escaping Progress)
        throws(MediaError) -> Connection
    {
        let session = try HTTPSession(firstURL: url, options: options, progress: progress)
        let stream = try HTTPStream(url, offset: offset, session: session)
        // A Subsonic server reports an error as a document with status 200.
        let contentType = stream.transfer.getHeader("content-type") ?? ""
        guard !["json", "xml", "html"].contains(where: { contentType.contains($0) }) else {
            throw .unreadable(translatable("the server refuses to send this track"))
        }
        return (session, stream)
    }
}

extension MediaError {
    /// Whether the same request may succeed later.
    fileprivate var isTransient: Bool {
        switch self {
        case .offline, .connectionFailed, .connectionLost, .timedOut, .httpStatus(500...): true
        default: false
        }
    }

    /// The error with a message about a server, since some messages name a radio station.
    fileprivate var namingServer: MediaError {
        self == .interrupted ? self : .unreadable(TactusError(serverError: self).message)
    }
}
