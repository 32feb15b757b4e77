import Glibc
import TactusKiosk

/// The client of a home hub on loopback. Both sides send one `NAME VALUE` line for each change.
@MainActor final class Hub {
    @Observed private(set) var values: [String: Double] = [:]
    @Observed private(set) var isConnected = false
    private var descriptor: Int32 = -1
    private var watch: Subscription?
    private var received: [UInt8] = []

    /// Connects to `port`, and tries again each second while there is no connection.
    func stayConnected(port: UInt16, on loop: EventLoop) async throws {
        while true {
            if watch == nil { try connect(port: port, on: loop) }
            try await Task.sleep(for: .seconds(1))
        }
    }

    func setValue(_ value: Double, for name: String) {
        values[name] = value
        let line = "\(name) \(value)\n"
        if send(descriptor, line, line.utf8.count, Int32(MSG_NOSIGNAL)) != line.utf8.count { disconnect() }
    }

    private func connect(port: UInt16, on loop: EventLoop) throws {
        descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue), 0)
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = port.bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        var generic = unsafeBitCast(address, to: sockaddr.self)
        _ = Glibc.connect(descriptor, &generic, socklen_t(MemoryLayout<sockaddr>.size))  // A failure reaches `receive`.
        watch = try loop.watch(descriptor: descriptor) { [unowned self] _ in receive() }
    }

    private func receive() {
        var buffer = [UInt8](repeating: 0, count: 4096)
        let count = read(descriptor, &buffer, buffer.count)
        guard count > 0, received.count < buffer.count else { return disconnect() }
        isConnected = true
        let lines = (received + buffer[..<count]).split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
        received = Array(lines.last ?? [])
        for words in lines.dropLast().map({ String(decoding: $0, as: UTF8.self).split(separator: " ") }) {
            if words.count == 2, let value = Double(words[1]), abs(value) < 1e9 { values[String(words[0])] = value }
        }
    }

    private func disconnect() {
        watch = nil
        close(descriptor)
        descriptor = -1
        received = []
        isConnected = false
    }
}
