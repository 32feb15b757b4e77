import CSystem
import Glibc
import TactusCore

/// The watches that a scan adds to the kiosk's inotify descriptor, which is the worker's standard output.
struct InotifyWatches {
    private static let events = UInt32(
        IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ATTRIB | IN_MOVE_SELF | IN_ONLYDIR)
    /// The prefixes of the file system types on which inotify misses changes by other hosts.
    private static let remoteTypes = ["nfs", "cifs", "smb", "fuse.", "9p", "virtiofs", "ceph", "autofs"]

    /// Whether every watch could be added, and no directory is on a remote file system.
    private(set) var reportsAllChanges = true

    /// Returns the watch descriptor of `directory`, which is the same for each call, or nil if it cannot be watched.
    mutating func add(_ directory: Path) -> Int32? {
        let watch = directory.withCString { inotify_add_watch(STDOUT_FILENO, $0, Self.events) }
        if watch < 0 { reportsAllChanges = false }
        return watch < 0 ? nil : watch
    }

    /// Clears `reportsAllChanges` if `directory` is on a remote file system.
    mutating func checkFileSystem(of directory: Path) {
        guard let resolved = try? Files.resolve(directory), let table = Files.text("/proc/self/mounts") else { return }
        let mounts = table.split(separator: "\n").map { $0.split(separator: " ") }.filter { $0.count > 2 }
        let mount = mounts.last { resolved.relative(to: Path($0[1].replacing("\\040", with: " ").description)) != nil }
        if let type = mount?[2], Self.remoteTypes.contains(where: type.hasPrefix) { reportsAllChanges = false }
    }
}
