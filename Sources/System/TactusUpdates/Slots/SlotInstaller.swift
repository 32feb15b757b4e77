import TactusCore

/// The signed description of an update bundle.
package struct BundleManifest: Equatable, Sendable {
    package static let fileExtension = "raucb"
    /// The largest bundle that is downloaded or uploaded, in bytes. It is also the limit of a FAT32 drive.
    package static let maxBundleSize: Int64 = 4 << 30

    package let release: SystemRelease
    /// What is new, as plain text.
    package let notes: String
    /// The kind of device that the bundle is for.
    var compatible = ""
    /// The hash of the manifest, which detects a file that is replaced between its inspection and its installation.
    var hash: String?

    package init(release: SystemRelease, notes: String) {
        self.release = release
        self.notes = notes
    }
}

/// A change to the state of a slot.
package enum SlotMark: Sendable {
    /// Makes the running slot the default one.
    case commitBooted
    /// Makes the next restart a trial boot of the other slot.
    case activateOther
    /// Makes the other slot unbootable, which also cancels its trial boot.
    case invalidateOther
}

/// The privileged service that verifies bundles, and writes the slot that is not running.
@MainActor
package protocol SlotInstaller {
    /// Verifies the signature of the bundle `file`, and returns its manifest.
    func inspect(_ file: Path) async throws -> BundleManifest
    /// Writes the bundle `file` to the other slot, and activates that slot.
    func install(_ file: Path, manifest: BundleManifest, onProgress: @MainActor (_ percent: Int) -> Void) async throws
    func mark(_ mark: SlotMark) async throws
}
