import CCurl
import Glibc
import TactusCore
import TactusMedia

/// A libcurl request whose response body is read on demand. It follows redirects and verifies certificates.
final class HTTPTransfer {
    /// The parameters of one request.
    struct Request {
        var url: String
        var headers: [String: String] = [:]
        /// The body of a POST request, or nil for a GET request.
        var body: String?
        /// The byte range, such as "100-", or nil to request the whole resource and to accept compression.
        var range: String?
    }

    /// The limit on unread body bytes, which only a compressed response can reach.
    private static let maxBufferSize = 16 << 20

    /// The status code and the headers, by lower-case name, of the latest response.
    private(set) var status = 0
    private(set) var headers: [String: [UInt8]] = [:]
    /// Whether each redirect so far had status 301 or 308.
    private(set) var areRedirectsPermanent = true

    private let session: HTTPSession
    private let handle: UnsafeMutableRawPointer
    private let multi: UnsafeMutableRawPointer?
    private var lists: [UnsafeMutablePointer<curl_slist>?] = []
    private var buffer: ArraySlice<UInt8> = []
    private var expectsStatusLine = true
    private var hasRefusedLocalAddress = false
    /// libcurl's result, once the transfer has ended.
    private var result: CURLcode?

    /// Requests part of an audio file or stream.
    ///
    /// - Parameter end: The offset after the last byte to request, or nil for the rest of the resource.
    convenience init(_ url: String, offset: Int64, end: Int64?, session: HTTPSession) throws(MediaError) {
        let range = "\(offset)-" + (end.map { String($0 - 1) } ?? "")
        try self.init(Request(url: url, headers: ["Icy-MetaData": "1"], range: range), session: session)
    }

    /// Sends `request`, and waits for the first bytes of the body.
    init(_ request: Request, session: HTTPSession) throws(MediaError) {
        guard let handle = session.curl.curl_easy_init() else { throw .exceedsMemoryLimit }
        self.session = session
        self.handle = handle
        multi = session.curl.curl_multi_init()
        configure(request)
        guard session.curl.curl_multi_add_handle(multi, handle) == CURLM_OK else { throw .exceedsMemoryLimit }
        try waitForData()
    }

    deinit {
        _ = session.curl.curl_multi_remove_handle(multi, handle)
        session.curl.curl_easy_cleanup(handle)
        _ = session.curl.curl_multi_cleanup(multi)
        for list in lists { session.curl.curl_slist_free_all(list) }
    }

    /// The URL after redirects.
    var url: String? { tactus_curl_get_string(handle, CURLINFO_EFFECTIVE_URL).map { String(cString: $0) } }

    private var peerAddress: IPAddress? {
        tactus_curl_get_string(handle, CURLINFO_PRIMARY_IP).flatMap { IPAddress(String(cString: $0)) }
    }

    var isPeerThisDevice: Bool {
        let localAddress = tactus_curl_get_string(handle, CURLINFO_LOCAL_IP).flatMap { IPAddress(String(cString: $0)) }
        return localAddress != nil && localAddress == peerAddress
    }

    /// Whether the server has ended a chunked body with its last chunk, and not merely closed the connection.
    var hasLastChunk: Bool { result == CURLE_OK && headers["transfer-encoding"] != nil }

    func getHeader(_ name: String) -> String? { headers[name].map { String(decoding: $0, as: UTF8.self) } }

    /// Returns up to `count` bytes of the body, and none at its end.
    func read(upTo count: Int) throws(MediaError) -> ArraySlice<UInt8> {
        try waitForData()
        defer { buffer = count < buffer.count ? buffer.dropFirst(count) : [] }
        return buffer.prefix(count)
    }

    private func configure(_ request: Request) {
        let strings: [(CURLoption, String?)] = [
            (CURLOPT_URL, request.url.replacing(" ", with: "%20")), (CURLOPT_RANGE, request.range),
            (CURLOPT_PROTOCOLS_STR, "http,https"), (CURLOPT_USERAGENT, "Tactus/\(CurrentProcess.version)"),
            // With either value libcurl decompresses the body. The empty one offers each encoding that it supports.
            (CURLOPT_ACCEPT_ENCODING, request.range == nil ? "" : "identity"),
            // An empty COOKIEFILE enables in-memory cookies. CAPATH is cleared, since it duplicates the CA bundle.
            (CURLOPT_COOKIEFILE, ""), (CURLOPT_CAPATH, nil),
        ]
        let numbers: [(CURLoption, Int)] = [
            (CURLOPT_FOLLOWLOCATION, session.options.followsRedirects ? 1 : 0), (CURLOPT_MAXREDIRS, 8),
            (CURLOPT_FAILONERROR, 1), (CURLOPT_NOSIGNAL, 1),
            (CURLOPT_HTTPAUTH, TACTUS_CURL_PASSWORD_AUTH),
            // HTTP/2 would buffer megabytes that have not been read yet.
            (CURLOPT_HTTP_VERSION, TACTUS_CURL_HTTP_1_1),
        ]
        tactus_curl_set_pointer(handle, CURLOPT_SHARE, session.share)
        for (option, value) in strings { tactus_curl_set_string(handle, option, value) }
        for (option, value) in numbers { tactus_curl_set_long(handle, option, value) }
        session.options.certificateAuthorityFile?.withCString { tactus_curl_set_string(handle, CURLOPT_CAINFO, $0) }
        if let body = request.body { tactus_curl_set_string(handle, CURLOPT_COPYPOSTFIELDS, body) }
        setList(CURLOPT_HTTPHEADER, to: session.makeHeaderLines(for: request))
        // Shoutcast's status line starts with ICY.
        setList(CURLOPT_HTTP200ALIASES, to: ["ICY"])

        for option in [CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_OPENSOCKETDATA] {
            tactus_curl_set_pointer(handle, option, Unmanaged.passUnretained(self).toOpaque())
        }
        tactus_curl_set_socket_callback(handle) { context, _, address in
            address.map { unretained(context, as: HTTPTransfer.self).openSocket(to: $0) } ?? -1
        }
        tactus_curl_set_callback(handle, CURLOPT_HEADERFUNCTION) { bytes, _, count, context in
            let line = Array(UnsafeRawBufferPointer(start: bytes, count: count))
            return unretained(context, as: HTTPTransfer.self).receive(headerLine: line) ? count : 0
        }
        tactus_curl_set_callback(handle, CURLOPT_WRITEFUNCTION) { bytes, _, count, context in
            let transfer = unretained(context, as: HTTPTransfer.self)
            transfer.buffer.append(contentsOf: UnsafeRawBufferPointer(start: bytes, count: count))
            return transfer.buffer.count <= HTTPTransfer.maxBufferSize ? count : 0
        }
    }

    /// Returns a new socket for a connection to `target`, or -1 if the session's scope does not include that address.
    /// libcurl calls it after name resolution, so neither a host name nor a redirect can evade it.
    private func openSocket(to target: UnsafeMutablePointer<curl_sockaddr>) -> Int32 {
        // The address is longer than the declared type of `addr`, so it is read in place.
        let address = target.pointer(to: \.addr).flatMap { IPAddress(socketAddress: $0) }
        guard session.scope != .internet || address?.isLocal == false else {
            hasRefusedLocalAddress = true
            return -1
        }
        return socket(target.pointee.family, target.pointee.socktype, target.pointee.protocol)
    }

    private func setList(_ option: CURLoption, to strings: [String]) {
        var list: UnsafeMutablePointer<curl_slist>?
        for string in strings { list = session.curl.curl_slist_append(list, string) }
        lists.append(list)
        tactus_curl_set_pointer(handle, option, list)
    }

    /// Parses `headerLine` into `status` or `headers`. Returns false to abort the transfer.
    private func receive(headerLine: [UInt8]) -> Bool {
        let line = headerLine.prefix { $0 != 0x0D && $0 != 0x0A }
        defer { expectsStatusLine = line.isEmpty }
        if expectsStatusLine {
            status =
                String(decoding: line, as: UTF8.self).split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0
            headers = [:]
            if [302, 303, 307].contains(status) { areRedirectsPermanent = false }
            if session.scope == .ofFirstHost { session.scope = peerAddress?.isLocal == true ? .any : .internet }
            // libcurl reports every ICY status as 200.
            return status < 300 || !headerLine.has("ICY")
        }
        if let colon = line.firstIndex(of: UInt8(ascii: ":")), headers.count < 100 {
            let name = String(decoding: line[..<colon], as: UTF8.self).lowercased()
            headers[name] = Array(line[(colon + 1)...].drop { $0 == 0x20 })
        }
        return true
    }

    /// Runs the transfer until `buffer` has bytes or the transfer ends. An error is thrown only after the last byte.
    private func waitForData() throws(MediaError) {
        while buffer.isEmpty, result == nil {
            try session.checkInterruption()
            var count: Int32 = 0
            guard session.curl.curl_multi_perform(multi, &count) == CURLM_OK else { throw .connectionLost }
            result = session.curl.curl_multi_info_read(multi, &count)?.pointee.data.result
            if buffer.isEmpty, result == nil { _ = session.curl.curl_multi_poll(multi, nil, 0, 100, nil) }
        }
        if buffer.isEmpty, let error = result.flatMap(makeError) { throw error }
    }

    private func makeError(for code: CURLcode) -> MediaError? {
        switch code {
        case CURLE_OK: return status < 300 ? nil : .httpStatus(status)
        case CURLE_HTTP_RETURNED_ERROR: return .httpStatus(status)
        case CURLE_WRITE_ERROR where status >= 300: return .httpStatus(status)
        case CURLE_TOO_MANY_REDIRECTS: return .tooManyRedirects
        case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY: return .offline
        case CURLE_COULDNT_CONNECT where hasRefusedLocalAddress: return .localAddressRefused
        case CURLE_COULDNT_CONNECT where tactus_curl_get_long(handle, CURLINFO_OS_ERRNO) == Int(ENETUNREACH):
            return .offline
        case CURLE_PEER_FAILED_VERIFICATION:
            // The result is 0 if only the host name is wrong, which the clock cannot cause.
            let isChainInvalid = tactus_curl_get_long(handle, CURLINFO_SSL_VERIFYRESULT) != 0
            return isChainInvalid && !session.options.isClockTrusted() ? .clockNotSet : .untrustedCertificate
        case CURLE_RECV_ERROR
        where status == 200 && headers["content-length"] == nil && headers["transfer-encoding"] == nil:
            // A body with no stated length ends with the connection, and many servers omit TLS's `close_notify`.
            return nil
        case CURLE_PARTIAL_FILE, CURLE_RECV_ERROR, CURLE_SEND_ERROR, CURLE_GOT_NOTHING: return .connectionLost
        default: return .connectionFailed(session.curl.curl_easy_strerror(code).map { String(cString: $0) } ?? "")
        }
    }
}
