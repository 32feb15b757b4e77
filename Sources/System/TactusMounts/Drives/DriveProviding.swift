import TactusCore

/// A source of the available drives.
@MainActor
package protocol DriveProviding: AnyObject {
    /// The mounted USB drives, and the shares whose servers respond.
    var drives: [Drive] { get }
    /// Emits when `drives` changes, or a property that a refining protocol adds.
    var changes: Signal<Void> { get }

    /// Returns the files with `fileExtension` in the top directories of the USB drives, newest first.
    func listUSBFiles(withExtension fileExtension: String) async -> [Path]
}

extension DriveProviding {
    package var usbDrives: [Drive] { drives.filter { $0.kind == .usb } }

    package func listUSBFiles(withExtension fileExtension: String) async -> [Path] {
        await BackgroundQueue(name: "drives").runToCompletion { [directories = usbDrives.map(\.path)] () -> [Path] in
            var files: [(modifiedSeconds: Int64, file: Path)] = []
            for directory in directories {
                // macOS creates a hidden `._` file with the same extension beside each file that it copies.
                for name in (try? Files.list(directory)) ?? []
                where name.fileExtension == fileExtension && !name.description.hasPrefix(".") {
                    guard let info = try? Files.info(directory / name) else { continue }
                    files.append((info.modifiedSeconds, directory / name))
                }
            }
            return files.sorted(by: >).map(\.file)
        }
    }
}

/// The operations of the Add music page.
@MainActor
package protocol MusicImporting: DriveProviding {
    /// The progress of the running copy, or `nil` if there is none.
    var copyProgress: CopyProgress? { get }

    /// Starts copying `drive` to the music directory. The copy outlives the page, and its result is shown in the HUD.
    func copyMusic(from drive: Drive)
    func cancelCopy()
    /// Generates the demo album and plays it.
    func playDemo()
}

/// The progress of a `MusicCopy`.
package struct CopyProgress: Equatable, Sendable {
    package let drive: Drive
    /// The completed fraction from 0 to 1, or `nil` while the files are being listed.
    package var fraction: Double?

    package init(drive: Drive, fraction: Double? = nil) {
        self.drive = drive
        self.fraction = fraction
    }
}
