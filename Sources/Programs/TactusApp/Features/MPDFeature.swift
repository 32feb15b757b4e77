import TactusConfig
import TactusCore
import TactusMPD
import TactusNetwork
import TactusPrivilegedHelper

/// The feature that runs the MPD server and advertises it through Zeroconf.
final class MPDFeature: Feature {
    private let server: MPDServer
    private var advertisement: ZeroconfService?

    init(_ server: MPDServer) { self.server = server }

    override var errors: [TactusError] { server.error.map { [$0] } ?? [] }

    override func apply(_ settings: Settings) {
        server.apply(settings)
        // Only the installed service, which can reach the root helper, is advertised.
        let port = PrivilegedHelperClient.isAvailable ? server.publicPort : nil
        if port != advertisement?.port {
            advertisement = port.flatMap { try? ZeroconfService(of: "_mpd._tcp", port: $0) }
        }
    }

    override func stop() { server.stop() }
}
