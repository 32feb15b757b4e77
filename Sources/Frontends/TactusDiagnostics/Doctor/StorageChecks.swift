import CSystem
import Glibc
import Synchronization
import TactusCore

/// The doctor's checks that the library roots are readable, and that the state directory is writable and persistent.
struct StorageChecks: Sendable {
    private final class Results: Sendable {
        let checks: Mutex<[Check]>

        init(_ checks: [Check]) { self.checks = Mutex(checks) }
    }

    private static let timeout = Duration.seconds(5)

    let account: Account
    var mountTable: Path = "/proc/self/mounts"

    func libraryRoots(_ roots: [Path]) -> [Check] {
        guard !roots.isEmpty else {
            return [.warn("library", "no folder of music is set", fix: "Run 'tactus config set library.roots FOLDER'.")]
        }
        // Accessing a share whose server is gone blocks forever, so each access is on a thread that can be abandoned.
        let results = Results(
            roots.map {
                .fail(
                    "library", "\($0) does not answer", fix: "Check its drive, or the network and server of its share.")
            })
        let queues = (0..<min(roots.count, 32)).map { _ in BackgroundQueue(name: "doctor") }
        for (index, root) in roots.enumerated() {
            queues[index % queues.count].enqueue {
                let check = libraryRoot(root)
                results.checks.withLock { $0[index] = check }
            }
        }
        let deadline = Duration.uptime + Self.timeout
        for queue in queues { queue.drain(timeout: deadline - .uptime) }
        return results.checks.withLock { $0 }
    }

    func stateDirectory(_ directory: Path) -> [Check] {
        // A missing directory will be created in its nearest existing ancestor.
        let existing =
            sequence(first: directory) { $0.parent == $0 ? nil : $0.parent }.first(where: Files.exists) ?? "/"
        var volume = statvfs()
        guard existing.withCString({ statvfs($0, &volume) }) == 0 else { return [] }
        let megabytes = Double(volume.f_bavail) * Double(volume.f_frsize) / 1e6
        return [
            persistence(of: directory, within: existing, isReadOnly: volume.f_flag & UInt(ST_RDONLY) != 0),
            freeSpace(megabytes, for: directory),
        ]
    }

    private func libraryRoot(_ root: Path) -> Check {
        let denied = Check.fail(
            "library", "\(account.name) may not read \(root)",
            fix: "Run 'sudo chmod -R a+rX' on it, and 'chmod a+x' on the folders above.")
        do {
            let isEmpty = try Files.list(root).isEmpty
            guard account.can(.list, root) else { return denied }
            return isEmpty
                ? .warn(
                    "library", "\(root) is empty", fix: "Copy music into it, or mount the drive that belongs there.")
                : .ok("library", "\(root) is readable")
        } catch {
            guard !error.isDenied else {
                return account.can(.list, root) ? .ok("library", "\(root) is for \(account.name) to read") : denied
            }
            return .fail("library", error.description, fix: "Mount its drive, or correct library.roots.")
        }
    }

    private func persistence(of directory: Path, within existing: Path, isReadOnly: Bool) -> Check {
        let name = "state folder"
        let loss = "so the queue, volume and settings are lost at each restart"
        if isReadOnly {
            return .fail(
                name, "\(directory) is on a read-only file system, \(loss)",
                fix: "Remount it writable. If it turned read-only by itself, the card may be failing.")
        }
        guard Files.isDirectory(existing), account.can(.write, existing) else {
            return .fail(
                name, "\(account.name) cannot write in \(directory), \(loss)",
                fix: "Make it a folder that belongs to \(account.name), or choose another with --state-dir.")
        }
        guard !isInRAM((try? Files.resolve(existing)) ?? existing) else {
            return .warn(
                name, "\(directory) lives in RAM, \(loss)",
                fix:
                    "Put it on a disk. To protect the card, use 'sudo tactus setup read-only' rather than a whole-system overlay."
            )
        }
        return .ok(name, "\(directory) is writable")
    }

    private func freeSpace(_ megabytes: Double, for directory: Path) -> Check {
        let detail = "\(megabytes.formatted(decimals: 0)) MB free for \(directory)"
        let fix = "Delete something; 'sudo apt clean' and 'sudo journalctl --vacuum-size=20M' often help."
        return megabytes < 5
            ? .fail("free space", detail, fix: fix)
            : megabytes < 100 ? .warn("free space", detail, fix: fix) : .ok("free space", detail)
    }

    /// Returns whether `path` is on tmpfs or ramfs, or on an overlay whose upper layer is. Raspberry Pi's `/upper` is
    /// not visible in the mount table, and is assumed to be in RAM.
    private func isInRAM(_ path: Path, followingOverlay: Bool = true) -> Bool {
        let mounts = (Files.text(mountTable) ?? "").split(separator: "\n").map {
            $0.split(separator: " ").map { String($0) }
        }
        let containingMounts = mounts.filter { $0.count > 3 && path.relative(to: Path($0[1])) != nil }
        guard let mount = containingMounts.reversed().max(by: { $0[1].count < $1[1].count }) else { return false }
        guard mount[2] == "overlay" else { return ["tmpfs", "ramfs"].contains(mount[2]) }
        guard followingOverlay,
            let upper = mount[3].split(separator: ",").first(where: { $0.hasPrefix("upperdir=") })?.dropFirst(9)
        else { return false }
        return upper.hasPrefix("/upper/") || isInRAM(Path(String(upper)), followingOverlay: false)
    }
}
