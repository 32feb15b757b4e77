import TactusCore
import TactusMedia
import TactusText

/// A request for a document, such as a feed or the reply of an API.
package struct HTTPRequest {
    package var url: String
    package var scope: NetworkScope
    package var headers: [String: String] = [:]
    /// The body of a POST request, or nil for a GET request.
    package var body: String?
    /// The limit on the response's body after decompression, in bytes.
    package var maxSize = 8 << 20
    /// The limit on the duration of the whole request.
    package var timeout = Duration.seconds(15)

    package init(url: String, scope: NetworkScope) {
        self.url = url
        self.scope = scope
    }
}

/// A successful response, which is completely in memory.
package struct HTTPResponse {
    /// The URL after redirects.
    package let url: String
    /// Whether `url` replaces the requested one for good, because each redirect was permanent.
    package let isURLPermanent: Bool
    /// The scope of the URLs in `body`. It is never `.ofFirstHost`.
    package let scope: NetworkScope
    /// The headers, by lower-case name.
    package let headers: [String: String]
    package let body: [UInt8]
}

/// A blocking client for documents. It keeps the connections to the latest server open.
package final class HTTPClient {
    /// Whether the latest response came from this device itself.
    package private(set) var isLastServerThisDevice = false

    private var session: HTTPSession?

    package init() {}

    /// Sends `request`, and returns the response. Throws for a status of 300 or more that is not a redirect.
    package func send(_ request: HTTPRequest) throws(TactusError) -> HTTPResponse {
        guard let response = try sendConditional(request) else { throw TactusError(MediaError.httpStatus(304)) }
        return response
    }

    /// Sends `request`, which has `If-None-Match` or `If-Modified-Since`. Returns nil if the document is unchanged.
    package func sendConditional(_ request: HTTPRequest) throws(TactusError) -> HTTPResponse? {
        do {
            return try fetch(request)
        } catch .httpStatus(304) {
            return nil
        } catch {
            session = nil
            throw TactusError(serverError: error)
        }
    }

    private func fetch(_ request: HTTPRequest) throws(MediaError) -> HTTPResponse {
        let session = try getSession(for: request)
        session.setDeadline(after: request.timeout)
        let transfer = try HTTPTransfer(
            HTTPTransfer.Request(url: request.url, headers: request.headers, body: request.body), session: session)
        isLastServerThisDevice = transfer.isPeerThisDevice
        var body: [UInt8] = []
        while case let bytes = try transfer.read(upTo: .max), !bytes.isEmpty {
            body += bytes
            guard body.count <= request.maxSize else {
                throw .limitExceeded(
                    translatable("the server's reply is over the limit of \(request.maxSize >> 20) MB"))
            }
        }
        return HTTPResponse(
            url: transfer.url ?? request.url, isURLPermanent: transfer.areRedirectsPermanent, scope: session.scope,
            headers: transfer.headers.mapValues { String(decoding: $0, as: UTF8.self) }, body: body)
    }

    /// Returns the current session if it has the origin and the scope of `request`, and otherwise a new one.
    private func getSession(for request: HTTPRequest) throws(MediaError) -> HTTPSession {
        if let session, session.options.scope == request.scope, URI.haveSameOrigin(session.firstURL, request.url) {
            return session
        }
        var options = HTTPOptions()
        options.scope = request.scope
        let session = try HTTPSession(firstURL: request.url, options: options) { true }
        self.session = session
        return session
    }
}
