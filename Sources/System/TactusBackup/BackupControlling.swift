import TactusCore
import TactusMounts

/// A file that the user can save to a USB drive.
package enum ExportKind: Sendable { case backup, report, plays }

/// The export, restore and reset operations of the settings pages.
@MainActor
package protocol BackupControlling: DriveProviding {
    /// Writes a new file of `kind` to `drive`, and returns its name.
    func export(_ kind: ExportKind, to drive: Drive) async throws -> String
    /// Restores the file `backup`, after which the program restarts.
    func restore(from backup: Path) async throws
    /// Removes the Wi-Fi networks, shares and Bluetooth pairings with their passwords, which a factory reset keeps.
    func eraseNetworksAndShares() async throws
}
