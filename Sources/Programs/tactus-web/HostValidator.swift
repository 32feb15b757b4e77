import Glibc
import TactusHTTP

/// A check of the `Host` and `Origin` headers, against DNS rebinding and cross-site requests.
///
/// It accepts only names that no public DNS server resolves, IP addresses, and `configuredHost`.
struct HostValidator {
    private static let homeSuffixes = [
        ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box",
    ]

    /// The value of `web.host`.
    let configuredHost: String?

    /// Whether `Host` names this device, and any `Origin` is the same site.
    ///
    /// - Parameter allowsLocalOrigins: Whether `Origin` may also be another host of the local network.
    func accepts(_ request: HTTPRequest, allowsLocalOrigins: Bool) -> Bool {
        guard let host = request[header: "Host"]?.lowercased(), isLocalName(Self.removePort(from: host)) else {
            return false
        }
        guard let origin = request[header: "Origin"]?.lowercased() else { return true }
        let originHost = origin.trimmingPrefix("http://").trimmingPrefix("https://")
        let originName = Self.removePort(from: originHost)
        return originHost == host || originName == configuredHost?.lowercased()
            || allowsLocalOrigins && origin.hasPrefix("http://") && isLocalName(originName)
    }

    private func isLocalName(_ hostName: String) -> Bool {
        var address = in_addr()
        return !hostName.contains(".") || hostName.hasPrefix("[") || inet_pton(AF_INET, hostName, &address) == 1
            || hostName == configuredHost?.lowercased() || Self.homeSuffixes.contains(where: hostName.hasSuffix)
    }

    private static func removePort(from host: some StringProtocol) -> String { String(host.prefix { $0 != ":" }) }
}
