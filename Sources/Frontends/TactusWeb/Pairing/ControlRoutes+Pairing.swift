import TactusAccess
import TactusControl
import TactusCore

extension ControlRoutes {
    /// Adds `web token`, `web pair`, `web revoke` and `web list`.
    ///
    /// - Parameter pageURL: Returns the URL of the web page, or throws if the page is not being served.
    package func addPairingRoutes(clients: PairedClientStore, pageURL: @escaping @MainActor () throws -> String) {
        register("web token") { request in
            TokenReply(token: try await clients.add(request.parseClientName(), as: request.parseRole(at: 1)))
        }
        register("web pair") { request -> PairingReply in
            let url = try pageURL()
            let code = clients.makeCode(for: try request.parseRole(at: 0))
            return PairingReply(url: url + "#pair=" + code.link, code: code.short)
        }
        register("web revoke") { request -> Void in try await clients.revoke(request.parseClientName()) }
        register("web list") { _ in
            PairedClientListReply(devices: clients.all.map { PairedClientReply(name: $0.name, role: $0.role.rawValue) })
        }
    }
}

extension ControlRequest {
    fileprivate func parseRole(at index: Int) throws -> PairedClient.Role {
        try argument(index, expected: "owner or guest", PairedClient.Role.init)
    }

    fileprivate func parseClientName() throws -> String {
        try argument(0, expected: "a name of up to 60 characters") {
            (1...60).contains($0.count) && $0.printable == $0 ? $0 : nil
        }
    }
}
