import Glibc
import TactusCore

/// The state files in one directory, addressed by relative name: the state directory itself, or a copy of it. Every
/// call blocks.
struct StateFiles {
    /// The subdirectories that hold state. The others hold caches, downloads and the copies themselves.
    private static let subdirectories: [Path] = ["attachments", "playlists", "user"]
    /// SQLite's write-ahead log and its index, which must never be paired with another copy of their database.
    private static let databaseSuffixes = ["-wal", "-shm"]

    let directory: Path

    var exists: Bool { Files.isDirectory(directory) }

    func listNames() -> [Path] {
        func list(_ subdirectory: Path?) -> [Path] {
            let names = (try? Files.list(subdirectory.map { directory / $0 } ?? directory)) ?? []
            return names.map { name in subdirectory.map { $0 / name } ?? name }
        }
        return (list(nil) + Self.subdirectories.flatMap(list)).filter { name in
            let path = directory / name
            return (try? Files.info(path))?.kind == .file && path != UpdateRecord.getFile(in: directory)
                && !Self.databaseSuffixes.contains { name.description.hasSuffix(".sqlite" + $0) }
        }
    }

    func measureSize() -> Int64 { listNames().reduce(0) { $0 + ((try? Files.info(directory / $1))?.size ?? 0) } }

    func contains(_ name: Path) -> Bool { Files.exists(directory / name) }

    /// Returns a value that changes whenever the file is written, or nil if there is no such file.
    func getFingerprint(of name: Path) -> String? {
        getStatus(of: name).map { "\($0.st_ino) \($0.st_size) \($0.st_mtim.tv_sec).\($0.st_mtim.tv_nsec)" }
    }

    /// Copies the file `name` durably, with its mode. A file that this user may not read is skipped.
    func copy(_ name: Path, to target: StateFiles) throws {
        guard let input = try? FileDescriptor(opening: directory / name), let status = getStatus(of: name) else {
            return
        }
        let copy = target.directory / name
        try Files.createDirectory(copy.parent)
        try Files.replace(copy, mode: status.st_mode & 0o777) { output throws(SystemError) in
            while case let chunk = try input.read(upTo: 1 << 20), !chunk.isEmpty { try output.write(chunk) }
        }
    }

    /// Renames the file `name` durably, which needs no free space once `target` has its directories.
    func move(_ name: Path, to target: StateFiles) throws {
        let source = directory / name
        let destination = target.directory / name
        try Files.createDirectory(destination.parent)
        for suffix in Self.databaseSuffixes { try Files.removeDurably(destination.appending(suffix: suffix)) }
        try Files.move(source, to: destination)
        Files.syncDirectory(destination.parent)
        Files.syncDirectory(source.parent)
    }

    func createDirectories() throws {
        try Files.createDirectory(directory, mode: 0o700)
        for name in Self.subdirectories { try Files.createDirectory(directory / name) }
    }

    private func getStatus(of name: Path) -> stat? {
        var status = stat()
        return (directory / name).withCString { stat($0, &status) } == 0 ? status : nil
    }
}
