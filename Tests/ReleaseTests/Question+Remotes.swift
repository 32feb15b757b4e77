import TactusCore
import TestSupport
import Testing

extension Question {
    /// Sends `line`, such as `GET status`, to the web API. Returns the reply's `status` and its body as `json`.
    static func sendWebRequest(_ line: String, _ body: JSON, token: String?, to kiosk: RunningKiosk) throws -> JSON {
        let address = try #require(try kiosk.json("config", "get", "web.listen")["value"].string)
        let port = try #require(Int(address.cut(at: ":").tail))
        let token = try #require(try token ?? kiosk.json("web", "token", "script")["token"].string)
        let content = body == .null ? "" : body.description
        let head = [
            line.replacing(" ", with: " /api/v1/") + " HTTP/1.1", "Host: \(address)", "Connection: close",
            "Authorization: Bearer \(token)", "Content-Length: \(content.utf8.count)",
        ]
        let reply = try exchange((head + ["", content]).joined(separator: "\r\n"), on: LoopbackPort.connect(to: port))
        let status = try #require(Int(reply.dropFirst("HTTP/1.1 ".count).prefix(3)))
        let replyBody = reply.split(separator: "\r\n\r\n", maxSplits: 1).dropFirst().joined()
        return ["status": status.json, "json": (try? JSON(parsing: replyBody.utf8)) ?? .null]
    }

    /// Sends `line` to the MPD socket in the kiosk's directory, after the password. Returns the reply as `lines`.
    static func sendMPDCommand(_ line: String, to kiosk: RunningKiosk) throws -> JSON {
        let password = try kiosk.json("config", "get", "mpd.password")["value"].string ?? ""
        let login = password.isEmpty ? "ping" : "password \"\(password.replacing("\"", with: "\\\""))\""
        let reply = try exchange("\(login)\n\(line)\nclose\n", on: UnixSocket.connect(to: kiosk.directory.path / "mpd"))
        // The greeting and the reply to the login come first.
        return ["lines": reply.split(separator: "\n").dropFirst(2).map(String.init).json]
    }

    /// Writes `request`, and reads until the peer closes `socket`.
    private static func exchange(_ request: String, on socket: FileDescriptor) throws -> String {
        try socket.write(Array(request.utf8))
        var reply: [UInt8] = []
        while socket.waitUntilReadable(timeout: .seconds(90)) {
            let bytes = try socket.read(upTo: 1 << 16)
            guard !bytes.isEmpty else { break }
            reply += bytes
        }
        return String(decoding: reply, as: UTF8.self)
    }
}
