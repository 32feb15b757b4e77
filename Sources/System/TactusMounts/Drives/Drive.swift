import TactusCore
import TactusHost
import TactusText

/// A mounted USB drive or network share. System services mount it, and the player only observes the mount table.
package struct Drive: Hashable, Sendable {
    package enum Kind: Sendable { case usb, share }

    /// The parent of each USB drive's mount point, `UUID/LABEL`. `Board/root/usr/lib/tactus/drive` mounts them.
    static let usbDirectory: Path = "/run/media/tactus"
    static let sharesDirectory: Path = "/srv/shares"

    package let kind: Kind
    /// The mount point, which is the same each time that the drive is mounted.
    package let path: Path

    /// The drive's label, or the share's name.
    package var name: String { TextDecoder.standard.decode(path.name.bytes).printable }

    /// The file system UUID of a USB drive, which survives a change of label, or `nil` for a share.
    package var volume: String? { kind == .usb ? path.parent.name.description : nil }

    package init?(mountedAt path: Path) {
        if path.relative(to: Self.usbDirectory)?.components.count == 2 {
            kind = .usb
        } else if path.relative(to: Self.sharesDirectory)?.components.count == 1 {
            kind = .share
        } else {
            return nil
        }
        self.path = path
    }

    /// Returns whether the server responds, blocking for up to 10 s. A share stays mounted while its server is down,
    /// and `statfs` can then hang, so the probe runs in a child process.
    func isReachable(on machine: Machine) -> Bool {
        (try? machine.run("timeout", "--signal=KILL", "10", "stat", "--file-system", path)) != nil
    }
}
