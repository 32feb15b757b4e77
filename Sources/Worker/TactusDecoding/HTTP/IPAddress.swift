import Glibc
import TactusCore

/// An IP address, stored as 16 bytes. An IPv4 address is stored in its IPv4-mapped form.
struct IPAddress: Equatable {
    private static let mappedPrefix: [UInt8] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF]
    /// `64:ff9b::/96`, behind which a NAT64 gateway reaches the IPv4 address in the last four bytes.
    private static let nat64Prefix: [UInt8] = [0, 0x64, 0xFF, 0x9B, 0, 0, 0, 0, 0, 0, 0, 0]

    let bytes: [UInt8]

    /// Parses a numeric address of either family.
    init?(_ text: String) {
        var bytes = [UInt8](repeating: 0, count: 16)
        let isIPv6 = text.contains(":")
        guard inet_pton(isIPv6 ? AF_INET6 : AF_INET, text, &bytes) == 1 else { return nil }
        self.bytes = isIPv6 ? bytes : Self.mappedPrefix + bytes.prefix(4)
    }

    /// Reads the `sockaddr_in` or `sockaddr_in6` at `address`. Returns nil for another family.
    init?(socketAddress address: UnsafeRawPointer) {
        switch Int32(address.loadUnaligned(as: sa_family_t.self)) {
        case AF_INET:
            bytes =
                Self.mappedPrefix
                + withUnsafeBytes(of: address.loadUnaligned(as: sockaddr_in.self).sin_addr) { Array($0) }
        case AF_INET6:
            bytes = withUnsafeBytes(of: address.loadUnaligned(as: sockaddr_in6.self).sin6_addr) { Array($0) }
        default: return nil
        }
    }

    /// Whether the address is in a range that the internet does not route, such as loopback, private or link-local.
    var isReserved: Bool {
        guard bytes.starts(with: Self.mappedPrefix) || bytes.starts(with: Self.nat64Prefix) else {
            // Global unicast addresses are in 2000::/3.
            return bytes[0] & 0xE0 != 0x20
        }
        switch (bytes[12], bytes[13]) {
        case (0, _), (10, _), (100, 64...127), (127, _), (169, 254), (172, 16...31), (192, 168), (224..., _):
            return true
        default: return false
        }
    }

    /// Whether the address is the device's own, or on its local network.
    var isLocal: Bool {
        guard !isReserved, let source = findSourceAddress() else { return isReserved }
        // The hosts of an IPv6 network have global addresses, which share their first 64 bits.
        return bytes.starts(with: Self.mappedPrefix) ? source == self : source.bytes.starts(with: bytes.prefix(8))
    }

    /// Returns the device's own address on the route to this one. Connecting a datagram socket sends nothing.
    private func findSourceAddress() -> IPAddress? {
        let type = Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue)
        guard let raw = try? systemCall("create a socket", { socket(AF_INET6, type, 0) }) else { return nil }
        defer { close(raw) }
        var address = sockaddr_in6()
        address.sin6_family = sa_family_t(AF_INET6)
        withUnsafeMutableBytes(of: &address.sin6_addr) { $0.copyBytes(from: bytes) }
        return withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { address in
                var length = socklen_t(MemoryLayout<sockaddr_in6>.size)
                guard connect(raw, address, length) == 0, getsockname(raw, address, &length) == 0 else { return nil }
                return IPAddress(socketAddress: address)
            }
        }
    }
}
