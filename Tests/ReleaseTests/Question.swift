import TactusCore
import TestSupport

/// A request that a script may send to Tactus.
enum Question: CustomStringConvertible {
    case command([String])
    /// A line on the control socket.
    case request(String)
    /// A request to the web API, such as `GET status`. With no `token`, it is sent with a new one of the owner's.
    case web(String, body: JSON, token: String?)
    /// A command of the MPD protocol.
    case mpd(String)

    init(_ pinned: JSON) {
        if let line = pinned["request"].string {
            self = .request(line)
        } else if let line = pinned["web"].string {
            self = .web(line, body: pinned["body"], token: pinned["token"].string)
        } else if let line = pinned["mpd"].string {
            self = .mpd(line)
        } else {
            self = .command(pinned["command"].array?.compactMap(\.string) ?? [])
        }
    }

    var members: [String: JSON] {
        switch self {
        case .command(let words): ["command": words.json]
        case .request(let line): ["request": line.json]
        case .web(let line, let body, let token): ["web": line.json, "body": body, "token": token?.json ?? .null]
        case .mpd(let line): ["mpd": line.json]
        }
    }

    var description: String { JSON.object(members).description }

    /// A command gives its exit status and the JSON that it printed, or the flags that its help names.
    func answer(from kiosk: RunningKiosk) throws -> JSON {
        switch self {
        case .request(let line):
            let socket = try UnixSocket.connect(to: kiosk.socket)
            try socket.write(Array((line + "\n").utf8))
            var reply: [UInt8] = []
            while !reply.contains(10), socket.waitUntilReadable(timeout: .seconds(60)) {
                let bytes = try socket.read(upTo: 1 << 16)
                guard !bytes.isEmpty else { break }
                reply += bytes
            }
            return try JSON(parsing: reply.prefix { $0 != 10 })
        case .web(let line, let body, let token): return try Self.sendWebRequest(line, body, token: token, to: kiosk)
        case .mpd(let line): return try Self.sendMPDCommand(line, to: kiosk)
        case .command(let words):
            let output = try kiosk.attempt(words.map { Path($0) })
            guard case .exited(let status) = output.termination else { throw TactusError("\(self) did not finish") }
            var answer = ["exit": Int(status).json]
            if words.contains("--json") {
                // A command that reports its progress ends with its result.
                answer["json"] = try JSON(parsing: output.bytes.split(separator: 10).last ?? [])
            }
            if words.contains("--help") { answer["flags"] = Self.flags(in: output.text).json }
            if words == ["plays"] { answer["text"] = output.text.json }
            return .object(answer)
        }
    }

    private static func flags(in help: String) -> [String] {
        help.split(separator: "\n").flatMap { line in
            line.split { $0 == " " || $0 == "," }.prefix { $0.hasPrefix("-") }.map(String.init)
        }
    }
}
