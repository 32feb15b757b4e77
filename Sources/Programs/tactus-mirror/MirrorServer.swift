import TactusControl
import TactusCore
import TactusHTTP

/// The handler of `tactus-mirror`, which forwards screenshot and touch requests to the kiosk. It connects for each
/// request, and so survives a restart of the kiosk.
struct MirrorServer: Sendable {
    private static let headers = [
        "Cache-Control": "no-store",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy":
            "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    ]

    let connections = BrokeredConnections()
    let token = (0..<16).map { _ in UInt8.random(in: 0...255).hexDigits }.joined()
    private let page: [UInt8]
    private let script: [UInt8]

    /// Reads the page's files, which must happen before the seccomp filter forbids opening files.
    init() throws {
        let directory = WebAssets.findDirectories().pages
        page = try Files.read(directory / "mirror.html")
        script = try Files.read(directory / "mirror.js")
    }

    func respond(to request: HTTPRequest) -> HTTPResponse {
        var response: HTTPResponse
        do {
            response =
                try checkAccess(of: request) ?? route(request.method, request.path.dropFirst().map(\.description))
        } catch {
            response = .text("\(error)", status: TactusError(error).code == .usage ? 400 : 503)
        }
        response.headers.merge(Self.headers) { current, _ in current }
        return response
    }

    /// Returns an error response unless `Host`, `Origin` and the token are valid. Any web page can send requests to
    /// loopback, directly or by DNS rebinding.
    private func checkAccess(of request: HTTPRequest) -> HTTPResponse? {
        // Any port is accepted in `Host`, since an SSH tunnel may forward from a different one.
        let parts = (request[header: "Host"] ?? "").lowercased().replacing("[::1]", with: "localhost")
            .split(separator: ":", omittingEmptySubsequences: false)
        guard let host = request[header: "Host"], parts.first == "127.0.0.1" || parts.first == "localhost",
            parts.count == 1 || parts.count == 2 && UInt16(parts[1]) != nil
        else { return .text("The mirror answers only to localhost.", status: 403) }
        guard [nil, "http://\(host)"].contains(request[header: "Origin"]) else {
            return .text("The mirror answers only its own page.", status: 403)
        }
        guard request.path.first?.description.matches(secret: token) == true else {
            return .text("Open the whole URL that 'tactus mirror' printed.", status: 403)
        }
        return nil
    }

    private func route(_ method: String, _ path: [String]) throws -> HTTPResponse {
        switch (method, path.first) {
        case ("GET", nil):
            return HTTPResponse(status: 307, headers: ["Location": "/\(token)/"], body: [])
        case ("GET", ""):
            return HTTPResponse(headers: ["Content-Type": "text/html; charset=utf-8"], body: page)
        case ("GET", "mirror.js"):
            return HTTPResponse(headers: ["Content-Type": "text/javascript"], body: script)
        case ("GET", "screen"):
            return try fetchScreenshot(after: path.dropFirst().first.flatMap { Int($0) })
        case ("POST", "touch"):
            try connections.connect().call(path.map { Path($0) })
            return .text("")
        default:
            return .text("There is no such page.", status: 404)
        }
    }

    /// Returns a PNG of the screen. The kiosk delays its reply while its frame count equals `frame`, so polling a
    /// static screen is cheap.
    private func fetchScreenshot(after frame: Int?) throws -> HTTPResponse {
        let wait: [Path] = frame.map { ["after", "\($0)"] } ?? []
        let reply = try connections.connect().exchange(
            ["screenshot"] + wait, for: ScreenshotReply.self, timeout: .seconds(15))
        let headers = ["Content-Type": "image/png", "Tactus-Frame": String(reply.result?.frames ?? 0)]
        return HTTPResponse(headers: headers, body: reply.attachment)
    }
}
