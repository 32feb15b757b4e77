/// The Wi-Fi operations of the settings pages: the asynchronous form of `WiFiBackend`.
@MainActor
package protocol WiFiControlling: AnyObject {
    func listNetworks(rescan: Bool) async -> WiFiScanResult
    /// - Throws: `WiFiError`.
    func join(_ network: WiFiNetwork, password: String?) async throws
    func forget(_ network: WiFiNetwork) async throws
    /// Sets the regulatory domain to the ISO 3166 `code`, and enables the radio.
    func setCountry(_ code: String) async throws
}

/// The available networks, or the error that prevented listing them.
package struct WiFiScanResult: Equatable, Sendable {
    package var networks: [WiFiNetwork] = []
    package var error: WiFiError?
    /// The code of the regulatory domain, which is known even after an error.
    package var country: String?

    package init() {}
}
