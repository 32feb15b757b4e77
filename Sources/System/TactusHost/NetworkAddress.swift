import Glibc
import TactusCore

/// The addresses and the SSH account at which other computers reach this host.
package struct NetworkAddress: Equatable, Sendable {
    /// The IPv4 addresses of the running interfaces, excluding loopback.
    package let addresses: [String]
    /// The first member of the group `tactus`, which can write to the music directory.
    package let user: String?
    package var isSSHEnabled = true

    package static var current: NetworkAddress {
        NetworkAddress(
            addresses: readInterfaceAddresses(), user: Files.text("/etc/group").flatMap(firstMember),
            isSSHEnabled: detectSSHServer(on: .local))
    }

    /// The SSH destination, such as `pi@192.168.1.20`, or `nil` without an address or an SSH server.
    package var login: String? { isSSHEnabled ? addresses.first.map { "\(user ?? "USER")@\($0)" } : nil }

    /// Returns whether OpenSSH is running or enabled.
    static func detectSSHServer(on machine: Machine) -> Bool {
        let paths: [Path] = [
            "/run/sshd.pid", "/etc/systemd/system/multi-user.target.wants/ssh.service",
            "/etc/systemd/system/sockets.target.wants/ssh.socket",
        ]
        return paths.contains { Files.exists(machine.resolve($0)) }
    }

    static func firstMember(inGroupFile text: String) -> String? {
        let entries = text.split(separator: "\n").map { $0.split(separator: ":", omittingEmptySubsequences: false) }
        return entries.first { $0.first == "tactus" }?.last?.split(separator: ",").first.map(String.init)
    }

    private static func readInterfaceAddresses() -> [String] {
        var first: UnsafeMutablePointer<ifaddrs>?
        guard getifaddrs(&first) == 0, let first else { return [] }
        defer { freeifaddrs(first) }
        return sequence(first: first) { $0.pointee.ifa_next }.compactMap { entry in
            let state = Int(entry.pointee.ifa_flags) & (Int(IFF_RUNNING) | Int(IFF_LOOPBACK))
            guard state == Int(IFF_RUNNING), let address = entry.pointee.ifa_addr,
                address.pointee.sa_family == sa_family_t(AF_INET)
            else { return nil }
            let number = UnsafeRawPointer(address).loadUnaligned(as: sockaddr_in.self).sin_addr
            return withUnsafeBytes(of: number) { $0.map { String($0) }.joined(separator: ".") }
        }
    }
}
