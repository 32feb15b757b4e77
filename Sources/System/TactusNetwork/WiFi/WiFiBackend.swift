/// The blocking interface to the Wi-Fi device. Every method throws `WiFiError`.
package protocol WiFiBackend: Sendable {
    /// The code of the regulatory domain, which `WiFiCountry` sets.
    var country: String? { get }

    /// Returns one network for each SSID that is in range or saved: the joined one first, and then by signal strength.
    func listNetworks(rescan: Bool) throws -> [WiFiNetwork]
    /// Joins `network`, and returns once the host has an address. A saved network needs no `password`.
    func join(_ network: WiFiNetwork, password: String?) throws
    /// Saves `network` without joining it. It is joined whenever it is in range.
    func save(_ network: WiFiNetwork, password: String?) throws
    /// Deletes the saved profiles of `network`.
    func forget(_ network: WiFiNetwork) throws
}
