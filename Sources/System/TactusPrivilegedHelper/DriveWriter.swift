import Glibc
import TactusCore
import TactusHost
import TactusMounts

/// A writer of one new file to a USB drive, which is mounted read-write only for that operation. Requires root.
struct DriveWriter {
    /// The temporary mount point for NTFS. Only root can enter its parent directory.
    private static let privateMount: Path = "/run/tactus-saving/drive"
    private static let temporaryName: Path = ".tactus-draft"
    private static let readOnlyError = TactusError(
        translatable("the drive cannot be written to. It may be locked, or was not ejected safely"))

    private let machine: Machine
    private let mount: MountEntry

    init(_ drive: Path, on machine: Machine) throws(TactusError) {
        guard Drive(mountedAt: drive)?.kind == .usb,
            let mount = MountEntry.readAll(on: machine).last(where: { $0.path == drive })
        else { throw TactusError(translatable("the drive is not plugged in")) }
        self.machine = machine
        self.mount = mount
    }

    /// Writes `contents` to the drive's root directory, and returns the file name: `name`, with a number added if that
    /// exists.
    func save(_ contents: [UInt8], as name: String) throws -> String {
        guard (1...200).contains(name.utf8.count), name == name.printable.trimmed, name.utf8.first != UInt8(ascii: "."),
            !name.hasSuffix("."), !name.utf8.contains(where: #"/\:*?"<>|"#.utf8.contains)
        else { throw TactusError.usage("'\(name.printable)' cannot name a file on a drive") }

        func write(in directory: Path) throws -> String {
            try Self.write(contents, as: Path(name), in: machine.resolve(directory))
        }
        switch mount.type {
        case "vfat", "exfat", "ext2": return try writeWithRemount(write)
        case "ext3", "ext4":
            // The drive was mounted without replaying its journal, so writing is safe only if no recovery is pending.
            guard try !machine.run("dumpe2fs", "-h", findDevice()).contains("needs_recovery") else {
                throw Self.readOnlyError
            }
            return try writeWithRemount(write)
        case "fuseblk": return try writeWithPrivateMount(write)
        default:
            throw TactusError(
                translatable("Tactus cannot write to a drive that is \(mount.type). Use one that is exFAT or FAT32"))
        }
    }

    private func findDevice() throws -> Path {
        Path(try machine.run("findmnt", "--noheadings", "--output", "SOURCE", "--mountpoint", mount.path).trimmed)
    }

    /// Calls `write` with the drive remounted read-write. Playback from the drive is not interrupted.
    private func writeWithRemount(_ write: (Path) throws -> String) throws -> String {
        guard (try? machine.run("mount", "-o", "remount,rw", mount.path)) != nil else { throw Self.readOnlyError }
        let result = Result { try write(mount.path) }
        try machine.run("mount", "-o", "remount,ro", mount.path)
        return try result.get()
    }

    /// Calls `write` with the drive mounted at `privateMount`. ntfs-3g cannot remount, so the drive is briefly offline.
    private func writeWithPrivateMount(_ write: (Path) throws -> String) throws -> String {
        let device = try findDevice()
        try Files.createDirectory(machine.resolve(Self.privateMount.parent), mode: 0o700)
        try Files.createDirectory(machine.resolve(Self.privateMount))
        guard (try? machine.run("umount", mount.path)) != nil else {
            throw TactusError(
                translatable("this NTFS drive is in use. Play something that is not on it, and try again"))
        }
        defer {
            for directory in [mount.path, mount.path.parent] { try? Files.remove(machine.resolve(directory)) }
            _ = try? machine.run("systemctl", "restart", "tactus-drive@\(device.name).service")
        }
        let options: Path = "nosuid,nodev,noexec,norecover"
        guard (try? machine.run("mount", "-t", "ntfs-3g", "-o", options, device, Self.privateMount)) != nil else {
            throw Self.readOnlyError
        }
        let result = Result { try write(Self.privateMount) }
        try machine.run("umount", Self.privateMount)
        return try result.get()
    }

    /// Writes a temporary file and renames it, so that no partial file is left. Symbolic links are never followed.
    private static func write(_ contents: [UInt8], as name: Path, in directory: Path) throws -> String {
        var unusedName = name
        var number = 1
        while Files.exists(directory / unusedName) || Files.target(ofLink: directory / unusedName) != nil {
            number += 1
            unusedName = Path(bytes: name.stem.bytes + "-\(number)".utf8 + name.bytes.dropFirst(name.stem.bytes.count))
        }

        let temporaryFile = directory / temporaryName
        try? Files.remove(temporaryFile)
        do throws(SystemError) {
            let file = try FileDescriptor(opening: temporaryFile, flags: O_WRONLY | O_CREAT | O_EXCL)
            try file.write(contents)
            try systemCall("flush") { fsync(file.raw) }
            try Files.move(temporaryFile, to: directory / unusedName)
            let directoryDescriptor = try FileDescriptor(opening: directory)
            try systemCall("flush") { fsync(directoryDescriptor.raw) }
        } catch {
            try? Files.remove(temporaryFile)
            switch error.errorNumber {
            case ENOSPC: throw TactusError(translatable("the drive is full"))
            case EROFS: throw readOnlyError
            default: throw TactusError(translatable("the file could not be saved: \(error.reason)"))
            }
        }
        return unusedName.description
    }
}
