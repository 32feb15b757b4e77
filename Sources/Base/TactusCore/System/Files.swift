import CSystem
import Glibc

/// Whole-file operations. They block, so the UI thread hands them to a `BackgroundQueue`.
package enum Files {
    package enum Kind: Sendable { case file, directory, socket, device, other }

    package struct Info: Equatable, Sendable {
        package let kind: Kind
        package let size: Int64
        package let modifiedSeconds: Int64
    }

    /// Returns the type, size and modification time of `path`, following symbolic links.
    package static func info(_ path: Path) throws(SystemError) -> Info {
        var status = stat()
        try systemCall("find \(path)") { path.withCString { stat($0, &status) } }
        let kind: Kind =
            switch status.st_mode & S_IFMT {
            case S_IFREG: .file
            case S_IFDIR: .directory
            case S_IFSOCK: .socket
            case S_IFCHR, S_IFBLK: .device
            default: .other
            }
        return Info(kind: kind, size: Int64(status.st_size), modifiedSeconds: Int64(status.st_mtim.tv_sec))
    }

    package static func exists(_ path: Path) -> Bool { (try? info(path)) != nil }
    /// Whether `path` and `other` both exist and resolve to the same path.
    package static func areSame(_ path: Path, _ other: Path) -> Bool {
        (try? resolve(path)).map { $0 == (try? resolve(other)) } ?? false
    }

    package static func isDirectory(_ path: Path) -> Bool { (try? info(path))?.kind == .directory }
    package static func isWritable(_ path: Path) -> Bool { path.withCString { access($0, W_OK) } == 0 }

    /// Reads the whole file. Throws `EFBIG` if it exceeds `limit` bytes.
    package static func read(_ path: Path, limit: Int = 16 << 20) throws(SystemError) -> [UInt8] {
        // `O_NONBLOCK` prevents `open` from blocking if `path` is a named pipe.
        let file = try FileDescriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
        var bytes: [UInt8] = []
        let size = Int(clamping: (try? info(path))?.size ?? 0)
        if size <= limit { bytes.reserveCapacity(size) }
        while size <= limit, bytes.count <= limit {
            let chunk: [UInt8]
            do { chunk = try file.read(upTo: 1 << 16) } catch { throw SystemError(error.errorNumber, "read \(path)") }
            if chunk.isEmpty { return bytes }
            bytes += chunk
        }
        throw SystemError(EFBIG, "read \(path), which is over the limit of \(limit) bytes")
    }

    /// The trimmed text of a small file, as in /sys and /proc.
    package static func text(_ path: Path) -> String? {
        (try? read(path)).map { String(decoding: $0, as: UTF8.self).trimmed }
    }

    package static func write(_ bytes: [UInt8], to path: Path, mode: mode_t = 0o644) throws(SystemError) {
        do {
            try FileDescriptor(opening: path, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: mode).write(bytes)
        } catch {
            throw SystemError(error.errorNumber, "write \(path)")
        }
    }

    /// Replaces the file atomically and durably: after a power cut it has either its old or its new contents.
    package static func replace(_ path: Path, with bytes: [UInt8], mode: mode_t = 0o644) throws(SystemError) {
        try replace(path, mode: mode) { file throws(SystemError) in try file.write(bytes) }
    }

    /// Replaces the file atomically with what `fill` writes, for contents that are too large for memory.
    package static func replace(_ path: Path, mode: mode_t = 0o644, fill: (FileDescriptor) throws(SystemError) -> Void)
        throws(SystemError)
    {
        let draft = path.appending(suffix: ".new")
        do {
            let file = try FileDescriptor(opening: draft, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: mode)
            try fill(file)
            try systemCall("flush") { fsync(file.raw) }
            try move(draft, to: path)
        } catch {
            try? remove(draft)
            throw SystemError(error.errorNumber, "write \(path)")
        }
        syncDirectory(path.parent)
    }

    /// Calls `fsync` on `directory`, so that added and removed entries survive a power cut.
    package static func syncDirectory(_ directory: Path) {
        if let descriptor = try? FileDescriptor(opening: directory) { fsync(descriptor.raw) }
    }

    /// Returns an unused name beside `path`, under which to keep a file that cannot be read.
    package static func unusedPath(for path: Path) -> Path {
        let first = path.appending(suffix: ".unreadable")
        return (1...).lazy.map { $0 == 1 ? first : first.appending(suffix: ".\($0)") }.first { !exists($0) } ?? first
    }

    package static func move(_ path: Path, to target: Path) throws(SystemError) {
        try systemCall("move \(path) to \(target)") {
            path.withCString { old in target.withCString { rename(old, $0) } }
        }
    }

    /// Removes a file or an empty directory.
    package static func remove(_ path: Path) throws(SystemError) {
        try systemCall("remove \(path)") { path.withCString { Glibc.remove($0) } }
    }

    /// Removes the file if it exists, and syncs its directory so that the removal survives a power cut.
    package static func removeDurably(_ path: Path) throws(SystemError) {
        guard exists(path) else { return }
        try remove(path)
        syncDirectory(path.parent)
    }

    /// Returns the bytes available to an unprivileged user on the file system of `path`.
    package static func freeSpace(at path: Path) -> Int64? {
        var volume = statvfs()
        guard path.withCString({ statvfs($0, &volume) }) == 0 else { return nil }
        return Int64(clamping: volume.f_bavail.multipliedReportingOverflow(by: volume.f_frsize).partialValue)
    }

    /// Removes `path` recursively, without following symbolic links.
    package static func removeTree(_ path: Path) throws(SystemError) {
        guard target(ofLink: path) == nil else { return try remove(path) }
        if (try? remove(path)) != nil { return }
        for name in try list(path) { try removeTree(path / name) }
        try remove(path)
    }

    /// Creates the directory and its missing ancestors.
    package static func createDirectory(_ path: Path, mode: mode_t = 0o755) throws(SystemError) {
        if isDirectory(path) { return }
        if path.parent != path { try createDirectory(path.parent) }
        do {
            try systemCall("create the folder \(path)") { path.withCString { mkdir($0, mode) } }
        } catch {
            if !isDirectory(path) { throw error }
        }
    }

    /// Creates a directory with mode 0700, whose path is `prefix` and six random characters.
    package static func createTemporaryDirectory(_ prefix: Path) throws(SystemError) -> Path {
        var template = prefix.appending(suffix: "XXXXXX").bytes.map { CChar(truncatingIfNeeded: $0) } + [0]
        guard mkdtemp(&template) != nil else { throw SystemError(errno, "make a folder in \(prefix.parent)") }
        return Path(cString: template)
    }

    /// Returns the entry names in `directory`, without `.` and `..`, in byte order.
    package static func list(_ directory: Path) throws(SystemError) -> [Path] {
        guard let stream = directory.withCString({ opendir($0) }) else { throw SystemError(errno, "list \(directory)") }
        defer { closedir(stream) }
        let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
        var names: [Path] = []
        while let entry = readdir(stream) {
            let name = Path(cString: (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self))
            if name != ".", name != ".." { names.append(name) }
        }
        return names.sorted()
    }

    /// Returns the target of the symbolic link `link` without following it, or nil for any other file.
    package static func target(ofLink link: Path) -> Path? {
        var target = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
        return link.withCString { readlink($0, &target, Int(PATH_MAX)) } > 0 ? Path(cString: target) : nil
    }

    /// Returns the absolute path with every symbolic link resolved.
    package static func resolve(_ path: Path) throws(SystemError) -> Path {
        guard let resolved = path.withCString({ realpath($0, nil) }) else { throw SystemError(errno, "find \(path)") }
        defer { free(resolved) }
        return Path(cString: resolved)
    }
}
