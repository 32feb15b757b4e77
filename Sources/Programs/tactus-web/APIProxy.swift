import TactusControl
import TactusCore
import TactusHTTP

/// The handler of `tactus-web`, which serves the page's files and forwards API requests to the kiosk. Only the kiosk
/// checks credentials.
struct APIProxy: Sendable {
    private static let maxBodySize = 8192
    private static let maxParameterCount = 16
    private static let timeout = Duration.seconds(50)
    /// The idle time after which an event stream sends an SSE comment line, so both ends detect a lost connection.
    private static let heartbeatInterval = Duration.seconds(20)
    private static let headers = [
        "Content-Security-Policy":
            "default-src 'self'; img-src 'self' blob:; connect-src 'self' http:; frame-ancestors 'none'; "
            + "base-uri 'none'; form-action 'none'",
        "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
    ]

    /// The requests that a page at the device's former address makes. They rely on no credential of the browser.
    private static let crossOriginPaths: [[Path]] = [["api", "v1", "identity"], ["api", "v1", "transfer"]]

    let staticFiles: StaticFiles
    let hostValidator: HostValidator
    let kiosk = BrokeredConnections()

    func handle(_ request: HTTPRequest) -> HTTPDisposition {
        let allowsCrossOrigin = Self.crossOriginPaths.contains(request.path)
        guard hostValidator.accepts(request, allowsLocalOrigins: allowsCrossOrigin) else {
            return .respond(makeErrorResponse(403, "this is not the device's own name or page. See web.host"))
        }
        guard request.path.starts(with: ["api", "v1"]) else {
            var file = request.method == "GET" ? staticFiles.response(at: request.path) : nil
            file?.headers.merge(Self.headers) { current, _ in current }
            return .respond(file ?? makeErrorResponse(404, "there is no such page"))
        }
        let path = Array(request.path.dropFirst(2))
        let credential = request.parseCredential()
        guard credential != nil || path == ["pair"] || allowsCrossOrigin else {
            return .respond(makeErrorResponse(401, "a valid token is needed"))
        }
        guard let length = request.bodyLength else {
            return .respond(makeErrorResponse(411, "a Content-Length is needed"))
        }
        func makeHead(body: [UInt8]) -> [Path] {
            var members = credential ?? [:]
            if members["hmac"] != nil {
                members["content"] = .string(request.makeSignedContent(path: path, body: body))
            }
            return [members.jsonText, request[header: "Accept-Language"] ?? "", request.method].map { Path($0) }
        }
        var parameters = request.query.mapValues(JSON.string)
        guard parameters.count <= Self.maxParameterCount else {
            return .respond(makeErrorResponse(400, "the query has more than \(Self.maxParameterCount) parameters"))
        }

        if request.method == "PUT", path.first == "music" || path == ["backup"] || path == ["update"] {
            parameters["length"] = length.json
            return forwardUpload(makeHead(body: []) + [Path(parameters.jsonText)] + path)
        }
        guard length <= Self.maxBodySize else {
            return .respond(makeErrorResponse(413, "the limit is \(Self.maxBodySize) bytes"))
        }
        var body: [UInt8] = []
        let finish = { [parameters] () -> HTTPResponse in
            guard let members = body.isEmpty ? [:] : (try? JSON(parsing: body))?.object else {
                return makeErrorResponse(400, "the body is not a JSON object")
            }
            // The kiosk parses the parameters on its UI thread, so they must be small.
            guard members.count <= Self.maxParameterCount,
                members.values.allSatisfy({ $0.array == nil && $0.object == nil })
            else {
                return makeErrorResponse(400, "the body is nested, or has more than \(Self.maxParameterCount) members")
            }
            let words = ["api"] + makeHead(body: body) + [Path(parameters.merging(members) { $1 }.jsonText)] + path
            var response = forward(words, for: request)
            if allowsCrossOrigin {
                response.headers["Access-Control-Allow-Origin"] = request[header: "Origin"]
                response.headers["Tactus-Page-Version"] = staticFiles.version
            }
            return response
        }
        return .receive(isUntimed: false, consume: { body += $0 }, finish: finish)
    }

    /// Sends `words` to the kiosk, and returns its reply as a response or as an event stream.
    private func forward(_ words: [Path], for request: HTTPRequest) -> HTTPResponse {
        respondOrFail {
            let client = try kiosk.connect()
            try client.send(words)
            let reply = try waitForReply(from: client, to: request)
            guard reply.continues else { return makeResponse(to: reply) }
            func encodeEvent(_ reply: ControlReply<WebReply>?) -> [UInt8] {
                Array((reply?.result?.json.map { "data: \($0)\n\n" } ?? ":\n\n").utf8)
            }
            var stream = HTTPResponse(headers: Self.headers, body: encodeEvent(reply))
            stream.headers["Content-Type"] = "text/event-stream"
            // This header stops a reverse proxy from buffering the events.
            stream.headers["X-Accel-Buffering"] = "no"
            stream.nextChunk = {
                do {
                    let next = try client.nextReply(for: WebReply.self, timeout: Self.heartbeatInterval)
                    // A final reply means that the client's token was revoked.
                    return next?.continues == false ? nil : encodeEvent(next)
                } catch { return nil }
            }
            return stream
        }
    }

    /// Returns the kiosk's first reply. If the client of a `GET` disconnects, it throws, which closes the connection to
    /// the kiosk and so cancels the request there.
    private func waitForReply(from client: ControlClient, to request: HTTPRequest) throws -> ControlReply<WebReply> {
        let deadline = Duration.uptime + Self.timeout
        while Duration.uptime < deadline {
            if let reply = try client.nextReply(for: WebReply.self, timeout: .seconds(1)) { return reply }
            if request.method == "GET", request.isClientDisconnected { throw CancellationError() }
        }
        throw TactusError("the kiosk did not reply within \(Self.timeout)", code: .timedOut)
    }

    /// Sends `words` on a bulk connection, and relays the body if the kiosk accepts it.
    private func forwardUpload(_ words: [Path]) -> HTTPDisposition {
        do {
            let client = try kiosk.connect(forBulk: true)
            let first = try client.exchange(words, for: WebReply.self, timeout: Self.timeout)
            guard first.result?.status == WebReply.continueUpload.status else {
                return .respond(makeResponse(to: first))
            }
            func finish() -> HTTPResponse {
                respondOrFail {
                    let last = try client.nextReply(for: WebReply.self, timeout: .seconds(600))
                    return last.map(makeResponse) ?? makeErrorResponse(504, "the device is still writing")
                }
            }
            return .receive(isUntimed: true, consume: { try client.send(bytes: $0) }, finish: finish)
        } catch {
            return .respond(busyResponse)
        }
    }

    private var busyResponse: HTTPResponse { makeErrorResponse(503, "the device is busy. Try again") }

    /// Returns the result of `work`, or `busyResponse` if it throws.
    private func respondOrFail(_ work: () throws -> HTTPResponse) -> HTTPResponse { (try? work()) ?? busyResponse }

    private func makeErrorResponse(_ status: Int, _ reason: String) -> HTTPResponse {
        makeResponse(WebReply(status: status, WebErrorReply(error: reason, message: reason)))
    }

    private func makeResponse(to reply: ControlReply<WebReply>) -> HTTPResponse {
        // Delaying each failed authentication limits the rate of guesses.
        if [401, 429].contains(reply.result?.status) { Thread.sleep(for: .milliseconds(250)) }
        return makeResponse(reply.result ?? WebReply(status: 502), attachment: reply.attachment)
    }

    private func makeResponse(_ reply: WebReply, attachment: [UInt8] = []) -> HTTPResponse {
        var headers = Self.headers
        headers["Content-Type"] = reply.contentType ?? "application/json"
        if reply.status == 401 { headers["WWW-Authenticate"] = "Bearer" }
        if reply.contentType == "image/jpeg" {
            headers["Cache-Control"] = "private, max-age=3600"
            headers["Vary"] = "Authorization"
        }
        return HTTPResponse(
            status: UInt32(clamping: reply.status), headers: headers,
            body: reply.json.map { Array($0.utf8) } ?? attachment)
    }
}
