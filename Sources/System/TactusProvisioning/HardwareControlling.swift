/// The operations of the Hardware page. Each change takes effect at the next boot.
@MainActor
package protocol HardwareControlling: AnyObject {
    func loadHardwareConfiguration() async -> HardwareConfiguration
    /// Applies a packaged profile. A change of panel starts a `PanelTrial`.
    func applyProfile(named name: String) async throws
    func removeProfile(named name: String) async throws
    func setRootProtection(_ isEnabled: Bool) async throws
    /// Reboots the device.
    func restart() async throws
}

/// The packaged board profiles, and the state of root protection.
package struct HardwareConfiguration: Equatable, Sendable {
    /// The summary of a `BoardProfile`.
    package struct Profile: Equatable, Sendable {
        package let name: String
        package let kind: BoardProfile.Kind
        package let title: String
        package var isApplied: Bool

        package init(name: String, kind: BoardProfile.Kind, title: String, isApplied: Bool = false) {
            self.name = name
            self.kind = kind
            self.title = title
            self.isApplied = isApplied
        }
    }

    package var profiles: [Profile] = []
    /// Whether the root will be read-only at the next boot.
    package var protectsRoot = false
    /// Whether `protectsRoot` cannot be changed, as on the card image.
    package var isProtectionFixed = false

    package init() {}
}
