import Glibc
import TactusCore
import TactusMedia

/// The audio files, CUE sheets, playlists and subdirectories in one directory.
struct DirectoryListing {

    let path: Path
    let identity: FileIdentity
    private(set) var files: [MusicFile] = []
    private(set) var directories: [(name: Path, isLink: Bool)] = []
    /// The names for which `stat` failed, such as links to an absent drive.
    private(set) var inaccessibleEntries: [FileError] = []

    /// Lists `path`. Unlike `Files.list`, it throws if `readdir` fails, so that a partial listing never deletes tracks.
    init(_ path: Path) throws(SystemError) {
        self.path = path
        guard let stream = path.withCString({ opendir($0) }) else { throw SystemError(errno, "list \(path)") }
        defer { closedir(stream) }
        var status = stat()
        try systemCall("list \(path)") { fstat(dirfd(stream), &status) }
        identity = FileIdentity(status)
        let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
        while true {
            errno = 0
            guard let entry = readdir(stream) else { break }
            let name = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
            if !MediaFileNames.isHidden(name) { add(name, type: Int(entry.pointee.d_type), in: dirfd(stream)) }
        }
        guard errno == 0 else { throw SystemError(errno, "list \(path)") }
        files.sort { $0.name < $1.name }
        directories.sort { $0.name < $1.name }
    }

    /// The names of the subdirectories that are not symbolic links.
    var realDirectoryNames: [Path] { directories.filter { !$0.isLink }.map(\.name) }
    var cueSheets: [MusicFile] { files.filter { $0.kind == .cueSheet } }

    /// Whether there are no files or subdirectories, as in the mount point of an absent drive.
    var isEmpty: Bool { files.isEmpty && directories.isEmpty }

    /// A hash that changes when a file changes, or an entry is added, removed or renamed.
    var fingerprint: FileFingerprint {
        var fingerprint = FileFingerprint()
        for file in files { fingerprint = fingerprint.mixing(file.name.bytes).mixing(file.fingerprint.value) }
        for directory in directories { fingerprint = fingerprint.mixing(directory.name.bytes) }
        for item in inaccessibleEntries {
            fingerprint = fingerprint.mixing(item.path.bytes).mixing(item.reason.description.utf8)
        }
        return fingerprint
    }

    private mutating func add(_ cName: UnsafePointer<CChar>, type: Int, in directory: Int32) {
        let name = Path(cString: cName)
        if type == DT_DIR { return add(directory: name, isLink: false) }
        let kind = MusicFile.Kind(name)
        guard kind != nil || type == DT_LNK || type == DT_UNKNOWN else { return }
        var status = stat()
        guard fstatat(directory, cName, &status, 0) == 0 else {
            let error = SystemError(errno, "find")
            let reason: Message =
                type == DT_LNK && error.isMissing ? "a link to something that is not there" : error.reason
            return inaccessibleEntries.append(FileError(name, reason))
        }
        if status.st_mode & S_IFMT == S_IFDIR {
            let isLink =
                fstatat(directory, cName, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_mode & S_IFMT == S_IFLNK
            add(directory: name, isLink: isLink)
        } else if let kind {
            files.append(MusicFile(name: name, kind: kind, status: status))
        }
    }

    private mutating func add(directory name: Path, isLink: Bool) {
        if !MediaFileNames.isSystemDirectory(name) { directories.append((name, isLink)) }
    }
}

/// The device and inode numbers of a file.
struct FileIdentity: Hashable {
    let device: UInt64
    let inode: UInt64

    init(_ status: stat) {
        device = UInt64(status.st_dev)
        inode = UInt64(status.st_ino)
    }
}
