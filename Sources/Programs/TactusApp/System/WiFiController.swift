import TactusNetwork
import TactusPrivilegedHelper

/// The model of the Wi-Fi page, which runs the blocking calls to NetworkManager on background threads.
@MainActor
final class WiFiController: WiFiControlling {
    func listNetworks(rescan: Bool) async -> WiFiScanResult {
        await runBlocking { () -> WiFiScanResult in
            var result = WiFiScanResult()
            do { result.networks = try NetworkManager().listNetworks(rescan: rescan) } catch {
                result.error = WiFiError(error)
            }
            result.country = NetworkManager().country
            return result
        }
    }

    func join(_ network: WiFiNetwork, password: String?) async throws {
        try await runBlocking { try NetworkManager().join(network, password: password) }
    }

    func forget(_ network: WiFiNetwork) async throws { try await runBlocking { try NetworkManager().forget(network) } }

    func setCountry(_ code: String) async throws { try await PrivilegedHelperClient.send(.setCountry(code)) }
}
