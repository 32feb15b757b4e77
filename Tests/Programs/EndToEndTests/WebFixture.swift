import TactusCore
import TestSupport
import Testing

/// A running kiosk with a small library, serving the web remote on loopback.
final class WebFixture {
    /// The status and the body of an HTTP response.
    struct Response {
        let status: Int
        let body: [UInt8]

        var json: JSON { (try? JSON(parsing: body)) ?? .null }
        var titles: [String] { json["items"].array?.compactMap { $0["title"].string } ?? [] }
    }

    /// A track title that the page must show as text.
    static let markup = "<img src=x onerror=alert(1)>"

    let music: TemporaryDirectory
    let kiosk: RunningKiosk
    let port: Int
    private(set) var token = ""

    init(settings: [String] = [], options: [Path] = []) throws {
        music = try TemporaryDirectory()
        port = Int(try LoopbackServer.freePort())
        for (number, title) in zip(1..., ["Open Water", "Slack Tide", Self.markup]) {
            try music.song(
                "Tern/Salt/\(number).flac", title: title, artist: "Tern", album: "Salt", track: number, seconds: 300)
        }
        try music.song("Wren/1.flac", title: "Größe", artist: "Wren", album: "Birds", seconds: 200)
        kiosk = try RunningKiosk(
            [music.path] + options + (["web.listen=127.0.0.1:\(port)"] + settings).flatMap { ["--set", Path($0)] })
        try kiosk.run("library", "scan")
        token = try makeToken("test")
    }

    func makeToken(_ name: Path, asGuest: Bool = false) throws -> String {
        try #require(
            try (asGuest ? kiosk.json("web", "token", name, "--guest") : kiosk.json("web", "token", name))["token"]
                .string)
    }

    /// Sends the request `line` and its headers, and returns the socket. A nil `token` means the owner's, and an empty
    /// one means none.
    func sendHead(
        _ line: String, as token: String? = nil, headers: [String: String] = [:], length: Int = 0,
        version: String = "1.1"
    ) throws
        -> FileDescriptor
    {
        var allHeaders = ["Host": "127.0.0.1:\(port)", "Connection": "close", "Content-Length": "\(length)"]
        allHeaders["Authorization"] = token == "" ? nil : "Bearer " + (token ?? self.token)
        let head = allHeaders.merging(headers) { $1 }.map { "\($0): \($1)\r\n" }.joined()
        let method = line.prefix { $0 != " " }
        let path = line.after(" ")
        let socket = try LoopbackPort.connect(to: port)
        try socket.write(
            Array("\(method) \(path.hasPrefix("/") ? "" : "/api/v1/")\(path) HTTP/\(version)\r\n\(head)\r\n".utf8))
        return socket
    }

    @discardableResult
    func send(_ line: String, as token: String? = nil, headers: [String: String] = [:], body: [UInt8] = []) throws
        -> Response
    {
        let socket = try sendHead(line, as: token, headers: headers, length: body.count)
        try? socket.write(body)
        var bytes: [UInt8] = []
        while socket.waitUntilReadable(timeout: .seconds(90)), let chunk = try? socket.read(upTo: 1 << 16),
            !chunk.isEmpty
        { bytes += chunk }
        let start = bytes.indices.first { bytes[$0...].starts(with: "\r\n\r\n".utf8) }.map { $0 + 4 } ?? bytes.count
        return Response(
            status: Int(String(decoding: bytes.dropFirst(9).prefix(3), as: UTF8.self)) ?? 0,
            body: Array(bytes[start...]))
    }

    @discardableResult
    func post(_ path: String, _ body: JSON, as token: String? = nil) throws -> Response {
        try send("POST " + path, as: token, body: Array(body.description.utf8))
    }

    func fetchList(_ id: JSON, as token: String? = nil) throws -> Response {
        try send("GET library", as: token, body: Array((["list": id] as JSON).description.utf8))
    }

    /// Sends `parameters` with a `GET` of `path`, and returns the body.
    func get(_ path: String, _ parameters: JSON = [:], as token: String? = nil) throws -> JSON {
        try send("GET " + path, as: token, body: Array(parameters.description.utf8)).json
    }

    /// Returns the id of the list that the album or book `title` in `list` opens.
    func findList(_ title: String, in list: String = "albums") throws -> JSON {
        let items = try get("library", ["list": list])["items"].array
        return try #require(items?.first { $0["title"].string == title }?["list"])
    }

    /// Adds the audiobook "Tale", which has two chapters of 200 s.
    func addBook() throws {
        for (number, title) in zip(1..., ["Harbour", "Storm"]) {
            try music.song("Audiobooks/Tale/\(number).flac", title: title, album: "Tale", track: number, seconds: 200)
        }
        try kiosk.run("library", "scan")
    }

    /// Starts a radio station on loopback that calls itself "Harbour FM" and has no other path than `/live…`.
    static func startStation() throws -> LoopbackServer {
        try LoopbackServer { request, client in
            guard request.path.hasPrefix("/live") else { return client.begin("HTTP/1.0 404 Not Found") }
            client.begin("HTTP/1.0 200 OK", "Content-Type: audio/flac", "icy-name: Harbour FM")
            client.send(TaggedAudio.flac([:], seconds: 200))
        }
    }

    /// The sorted relative paths of everything in the music directory.
    var files: [String] {
        get throws {
            try ChildProcess.run("find", [music.path, "-mindepth", "1", "-printf", "%P\\n"]).text.split(separator: "\n")
                .map(String.init).sorted()
        }
    }
}

extension RunningKiosk {
    /// Returns the id of the kiosk's running `tactus-web`.
    func findWebServerProcess() throws -> Int32? {
        Int32(try ChildProcess.run("pgrep", ["-P", "\(process.id)", "-r", "R,S,D", "-x", "tactus-web"]).text.trimmed)
    }
}

extension FileDescriptor {
    /// Reads until `text` has arrived. Returns false if the peer closes the connection first.
    func readUntil(_ text: String) throws -> Bool {
        var received = ""
        while !received.contains(text) {
            guard waitUntilReadable(timeout: .seconds(90)), let chunk = try? read(upTo: 1 << 16), !chunk.isEmpty else {
                return false
            }
            received += String(decoding: chunk, as: UTF8.self)
        }
        return true
    }
}

extension String {
    func after(_ separator: Character) -> String { String(drop { $0 != separator }.dropFirst()) }
}
