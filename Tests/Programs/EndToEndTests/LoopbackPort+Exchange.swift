import TactusCore
import TestSupport

extension LoopbackPort {
    /// Sends `request` to `port`, and returns all that arrives until the server closes the connection.
    static func exchange(_ request: String, with port: Int) throws -> String {
        let socket = try connect(to: port)
        try socket.write(Array(request.utf8))
        var bytes: [UInt8] = []
        while socket.waitUntilReadable(timeout: .seconds(60)), case let chunk = try socket.read(upTo: 1 << 16),
            !chunk.isEmpty
        { bytes += chunk }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Sends `commands` to the MPD server on `port`, and returns the lines of their replies.
    static func runMPDCommands(_ commands: String..., on port: Int) throws -> [String] {
        try exchange((commands + ["close\n"]).joined(separator: "\n"), with: port).split(separator: "\n").dropFirst()
            .map(String.init)
    }
}
