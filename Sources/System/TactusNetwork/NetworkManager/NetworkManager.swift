/// The `WiFiBackend` that uses NetworkManager. Each call opens its own D-Bus connection.
package struct NetworkManager: WiFiBackend {
    package init() {}

    package var country: String? { WiFiCountry().current }

    package func listNetworks(rescan: Bool) throws -> [WiFiNetwork] {
        try withSession { try (rescan ? $0.scan() : $0.readDevice()).networks(savedProfiles: $0.listProfiles()) }
    }

    package func join(_ network: WiFiNetwork, password: String?) throws {
        try withSession { try $0.join(network, password: password) }
    }

    package func save(_ network: WiFiNetwork, password: String?) throws {
        try withSession { try $0.save(network, password: password) }
    }

    package func forget(_ network: WiFiNetwork) throws {
        try withSession { try $0.delete($0.listProfiles(of: network)) }
    }

    private func withSession<Value>(_ body: (NetworkManagerSession) throws -> Value) throws(WiFiError) -> Value {
        do { return try body(NetworkManagerSession()) } catch { throw WiFiError(error) }
    }
}
