import Glibc
import TactusCore
import TactusText

/// An SSDP search for UPnP media servers, on the network of the default route. It announces nothing.
enum SSDPSearch {
    private static let group = "239.255.255.250"
    private static let port: UInt16 = 1900
    /// The time for which answers are awaited after each request. Devices answer within the `MX` header's seconds.
    private static let answerTimeout = Duration.milliseconds(1250)
    /// The request is repeated, since a datagram can be lost.
    private static let requestCount = 2
    private static let maxLocationCount = 16

    private static let request = [
        "M-SEARCH * HTTP/1.1", "HOST: \(group):\(port)", "MAN: \"ssdp:discover\"", "MX: 1",
        "ST: urn:schemas-upnp-org:device:MediaServer:1", "", "",
    ].joined(separator: "\r\n")

    /// Blocks until the search ends, and returns the URLs of the device descriptions.
    static func findLocations() throws -> [String] {
        let type = Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue)
        let socket = FileDescriptor(owning: try systemCall("create a socket") { Glibc.socket(AF_INET, type, 0) })
        var locations: Set<String> = []
        for _ in 0..<requestCount {
            try sendRequest(on: socket)
            let deadline = Duration.uptime + answerTimeout
            while case let remaining = deadline - .uptime, remaining > .zero, locations.count < maxLocationCount,
                socket.waitUntilReadable(timeout: remaining)
            {
                if let location = receiveLocation(on: socket) { locations.insert(location) }
            }
        }
        return locations.sorted()
    }

    /// Returns the `LOCATION` header of `answer` if it is an HTTP URL on `sender`. A device may not point at another
    /// host.
    static func parseLocation(in answer: [UInt8], from sender: String) -> String? {
        let headers = String(decoding: answer, as: UTF8.self).lines.map { String($0).cut(at: ":") }
        let location = headers.first { $0.head.trimmed.lowercased() == "location" }?.tail.trimmed
        guard let location, location.hasPrefix("http://"), URI.getHost(of: location) == sender else { return nil }
        return location
    }

    private static func sendRequest(on socket: FileDescriptor) throws {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = port.bigEndian
        inet_pton(AF_INET, group, &address.sin_addr)
        let sentCount = withUnsafeBytes(of: address) { bytes in
            let target = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return sendto(socket.raw, request, request.utf8.count, 0, target, socklen_t(bytes.count))
        }
        guard sentCount > 0 else {
            throw TactusError(translatable("the device is not connected to a network"), code: .unavailable)
        }
    }

    private static func receiveLocation(on socket: FileDescriptor) -> String? {
        var answer = [UInt8](repeating: 0, count: 4096)
        var sender = sockaddr_in()
        let count = withUnsafeMutableBytes(of: &sender) { bytes in
            var length = socklen_t(bytes.count)
            let source = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return recvfrom(socket.raw, &answer, answer.count, Int32(MSG_DONTWAIT), source, &length)
        }
        let senderText = withUnsafeBytes(of: sender.sin_addr) { $0.map { String($0) }.joined(separator: ".") }
        return count > 0 ? parseLocation(in: Array(answer.prefix(count)), from: senderText) : nil
    }
}
