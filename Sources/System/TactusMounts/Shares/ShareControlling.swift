/// The operations of the settings page for network shares.
@MainActor
package protocol ShareControlling: DriveProviding {
    func listShares() async -> ShareList
    /// Adds a share, or replaces its rejected login.
    ///
    /// - Returns: The transient error that keeps the share offline, or `nil` if it is mounted.
    func addShare(address: String, user: String?, password: String?) async throws -> ShareError?
    func removeShare(named name: String) async throws
    /// Removes `address` from `ShareList.addressesAwaitingLogin`.
    func removeRestoredShare(address: String) async throws
}

/// The configured shares and their state.
package struct ShareList: Equatable, Sendable {
    package var shares: [Share] = []
    /// The error of each unavailable share, by share name.
    package var errors: [String: ShareError] = [:]
    /// The addresses of restored shares whose passwords must be entered again.
    package var addressesAwaitingLogin: [String] = []

    package init() {}
}
