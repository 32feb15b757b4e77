import TactusCore

/// A monitor of the network shares that hold music files.
@MainActor package protocol ShareMonitoring: AnyObject {
    func isOnShare(_ path: Path) -> Bool

    /// Probes the share that holds `path` until it responds.
    ///
    /// - Returns: Whether the share was offline, which is false if it responded to the first probe.
    func waitUntilOnline(shareOf path: Path) async throws -> Bool
}
