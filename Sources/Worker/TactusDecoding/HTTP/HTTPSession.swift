import CCurl
import CSystem
import Glibc
import TactusCore
import TactusMedia
import TactusText

/// The parameters of HTTP requests.
package struct HTTPOptions: Sendable {
    /// Request headers, which are sent only to the origin of the first URL and to where that redirects.
    package var headers: [String: String] = [:]
    /// The time without received data after which a request fails with `timedOut`.
    package var timeout = Duration.seconds(10)
    /// The time for which an `HTTPFile` retries after its connection is lost.
    package var reconnectTimeout = Duration.seconds(30)
    /// Whether an `HTTPFile` also retries its first request, as for the next track from a server that was just playing.
    package var retriesFirstRequest = false
    package var followsRedirects = true
    package var scope = NetworkScope.any
    /// A PEM file that replaces the system's certificate authorities.
    package var certificateAuthorityFile = CurrentProcess.environment("SSL_CERT_FILE")
    /// The maximum growth of the process's heap during a session, in bytes, or nil for no limit.
    package var memoryLimit: Int?
    package var isClockTrusted: @Sendable () -> Bool = { WallClock.isTrusted }

    package init() {}
}

/// The state that the requests for one stream share: cookies, open connections, a deadline and a memory limit.
final class HTTPSession {
    /// libcurl's functions, loaded by the first session.
    private static let library = Result { () throws(MediaError) -> CurlFunctions in
        let functions = UnsafeMutablePointer<CurlFunctions>.allocate(capacity: 1)
        defer { functions.deallocate() }
        if let reason = tactus_curl_load(functions) {
            throw .unreadable("libcurl cannot be loaded; install libcurl3-gnutls: \(String(cString: reason))")
        }
        return functions.pointee
    }

    let curl: CurlFunctions
    let share: UnsafeMutableRawPointer?
    let options: HTTPOptions
    /// The error that stopped the session. Every later request fails with the same error.
    private(set) var interruption: MediaError?

    /// The hosts that the session may connect to. The first response replaces `.ofFirstHost` by another case.
    var scope: NetworkScope

    let firstURL: String
    private let progress: Progress
    private let initialHeapSize = HTTPSession.heapSize
    private var deadline = Duration.zero
    private var nextMemoryCheck = Duration.zero

    init(firstURL: String, options: HTTPOptions, progress: @escaping Progress) throws(MediaError) {
        curl = try Self.library.get()
        share = curl.curl_share_init()
        self.firstURL = firstURL
        self.options = options
        scope = options.scope
        self.progress = progress
        for data in [CURL_LOCK_DATA_COOKIE, CURL_LOCK_DATA_DNS, CURL_LOCK_DATA_SSL_SESSION, CURL_LOCK_DATA_CONNECT] {
            tactus_curl_share(share, data)
        }
        setDeadline(after: options.timeout)
    }

    deinit { _ = curl.curl_share_cleanup(share) }

    func setDeadline(after timeout: Duration) { deadline = .uptime + timeout }

    /// Returns the header lines of `request`. The session's own headers are added only for the first origin.
    func makeHeaderLines(for request: HTTPTransfer.Request) -> [String] {
        let sessionHeaders = URI.haveSameOrigin(request.url, firstURL) ? options.headers : [:]
        return sessionHeaders.merging(request.headers) { $1 }.map { "\($0.key): \($0.value)" }
            .filter { !$0.utf8.contains { $0 < 0x20 } }
    }

    /// Reports progress, and throws if the work is cancelled, past its deadline, or over the memory limit.
    func checkInterruption() throws(MediaError) {
        if !progress() {
            interruption = .interrupted
        } else if interruption == nil, .uptime > deadline {
            interruption = .timedOut
        } else if interruption == nil, let limit = options.memoryLimit, .uptime > nextMemoryCheck {
            // FFmpeg keeps the whole of a playlist or a header in memory, however long it is.
            nextMemoryCheck = .uptime + .milliseconds(20)
            if Self.heapSize - initialHeapSize > limit {
                interruption = .limitExceeded(
                    "the station's list is too long: it takes more than the limit of \(limit >> 20) MB")
            }
        }
        if let interruption { throw interruption }
    }

    /// Passes the body of `url` to `consume` in pieces of 64 KiB, until the end or until `consume` returns false.
    ///
    /// - Returns: The URL after redirects.
    @discardableResult
    func fetch(_ url: String, consume: ([UInt8]) throws(MediaError) -> Bool) throws(MediaError) -> String {
        setDeadline(after: options.timeout)
        let stream = try HTTPStream(url, session: self)
        while case let piece = try stream.read(exactly: 1 << 16), !piece.isEmpty, try consume(piece) {
            setDeadline(after: options.timeout)
        }
        return stream.url
    }

    private static var heapSize: Int {
        let heap = mallinfo2()
        return heap.uordblks + heap.hblkhd
    }
}
