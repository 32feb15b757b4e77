import TactusCore
import TestSupport
import Testing

/// A running kiosk with a small library, which serves MPD clients on the loopback interface.
final class MPDFixture {
    /// Bytes with a PNG signature, long enough to need several chunks.
    static let cover: [UInt8] = [0x89] + Array("PNG".utf8) + (0..<20_000).map { UInt8($0 % 251) }

    let music: TemporaryDirectory
    let kiosk: RunningKiosk
    let port: Int

    init(settings: [String] = [], addingMusic addMusic: (TemporaryDirectory) throws -> Void = { _ in }) throws {
        (music, port) = (try TemporaryDirectory(), try LoopbackPort().number)
        for (number, title) in ["Open Water", "Slack Tide", "It's \"Deep\""].enumerated() {
            try music.song(
                "Tern/Salt/\(number + 1).flac", title: title, artist: "Tern", album: "Salt", track: number + 1,
                seconds: 300,
                ["GENRE": "Folk", "DATE": "2019"])
        }
        try music.write(Self.cover, to: "Tern/Salt/cover.png")
        let tags = [
            "TITLE": "Größe", "ARTIST": "Wren", "ALBUMARTIST": "Various", "ALBUM": "Birds", "COMPOSER": "Tern",
            "DISCNUMBER": "2",
        ]
        try music.write(TaggedAudio.flac(tags, seconds: 200, picture: Self.cover), to: "Mixed Bag/wren.flac")
        try music.song("loose.flac", title: "Loose", seconds: 100)
        try addMusic(music)
        kiosk = try RunningKiosk(
            [music.path] + (["mpd.listen=127.0.0.1:\(port)"] + settings).flatMap { ["--set", Path($0)] })
        try kiosk.run("library", "scan")
    }

    func connect() throws -> MPDTestClient { try MPDTestClient(port: port) }
}

/// A minimal blocking MPD client.
final class MPDTestClient {
    let socket: FileDescriptor
    private var received: ArraySlice<UInt8> = []

    init(port: Int) throws {
        socket = try LoopbackPort.connect(to: port)
        guard try readLine()?.hasPrefix("OK MPD ") == true else {
            throw TactusError("port \(port) sent no MPD greeting")
        }
    }

    func send(_ text: String) throws { try socket.write(Array((text + "\n").utf8)) }

    /// Returns the next line, or nil if the server has closed the connection.
    func readLine() throws -> String? {
        while !received.contains(0x0A) {
            guard socket.waitUntilReadable(timeout: .seconds(50)) else {
                throw TactusError("the MPD server sent nothing for 50 s")
            }
            guard let bytes = try? socket.read(upTo: 1 << 16), !bytes.isEmpty else { return nil }
            received += bytes
        }
        let readLine = received.prefix { $0 != 0x0A }
        received = received.dropFirst(readLine.count + 1)
        return String(decoding: readLine, as: UTF8.self)
    }

    /// Returns the lines up to and including `OK` or `ACK`.
    func readReply() throws -> [String] {
        var lines: [String] = []
        while lines.last != "OK", lines.last?.hasPrefix("ACK ") != true, let readLine = try readLine() {
            lines.append(readLine)
        }
        return lines
    }

    @discardableResult
    func execute(_ command: String) throws -> [String] {
        try send(command)
        return try readReply()
    }

    func values(_ key: String, in command: String) throws -> [String] {
        let lines = try execute(command)
        #expect(lines.last == "OK", "\(command)")
        return lines.filter { $0.hasPrefix(key + ": ") }.map { String($0.dropFirst(key.count + 2)) }
    }

    /// Runs `command`, and returns the code of its `ACK`, 0 for `OK`, or nil if the server closes the connection.
    func errorCode(of command: String) throws -> Int? {
        try execute(command).last.flatMap {
            $0 == "OK" ? 0 : Int($0.dropFirst("ACK [".count).prefix(while: \.isNumber))
        }
    }
}
