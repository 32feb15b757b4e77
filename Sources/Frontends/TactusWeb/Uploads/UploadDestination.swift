import Glibc
import TactusCore
import TactusMedia
import TactusText

/// The validated path of an upload beneath `root`. Every call blocks.
///
/// No symbolic link is followed, so a file cannot be stored outside `root`.
struct UploadDestination: Equatable, Sendable {
    private static let existsError = APIError(409, translatable("a file of that name is there already"))

    let root: Path
    private let names: [Path]

    /// Creates the destination whose path beneath `root` has the components `names`, or throws if one is invalid.
    init(_ names: [Path], in root: Path) throws {
        guard (1...LibraryLimits.directoryDepth).contains(names.count), names.allSatisfy(Self.isValidName) else {
            throw APIError(400, translatable("that is not a name that a file of music can have"))
        }
        self.root = root
        self.names = names
    }

    /// The path, in which an existing entry in another Unicode normalisation form, such as macOS uses, keeps its name.
    var path: Path { PathResolver.resolve(names.reduce(root, /)) }

    /// Throws if something exists at `path`, unless it is a regular file and `replacing` is true.
    func checkVacancy(replacing: Bool) throws {
        let path = path
        guard Files.exists(root), let directory = try openParent(of: path, creating: false) else { return }
        var info = stat()
        let exists = path.name.withCString { fstatat(directory.raw, $0, &info, AT_SYMLINK_NOFOLLOW) } == 0
        guard !exists || replacing && info.st_mode & S_IFMT == S_IFREG else { throw Self.existsError }
    }

    /// Links `file`, which was opened with `O_TMPFILE`, at `path` durably, and returns that path.
    func link(_ file: FileDescriptor, replacing: Bool) throws -> Path {
        let path = path
        guard let directory = try openParent(of: path, creating: true) else { throw Self.existsError }
        // `linkat` cannot overwrite, so a replacement is linked under a temporary name and renamed atomically.
        let linkName: Path = replacing ? ".upload-\(UInt64.random(in: 0...UInt64.max))" : path.name
        do {
            try systemCall("create \(path.name)") {
                linkName.withCString {
                    linkat(AT_FDCWD, "/proc/self/fd/\(file.raw)", directory.raw, $0, AT_SYMLINK_FOLLOW)
                }
            }
        } catch { throw error.errorNumber == EEXIST ? Self.existsError : error }
        if replacing {
            defer { unlinkat(directory.raw, linkName.description, 0) }
            try systemCall("replace \(path.name)") {
                path.name.withCString { renameat(directory.raw, linkName.description, directory.raw, $0) }
            }
        }
        try systemCall("flush \(path.name)") { fsync(directory.raw) }
        return path
    }

    /// Opens the parent directory of `path`. If that does not exist, it is created if `creating`, and otherwise nil is
    /// returned.
    private func openParent(of path: Path, creating: Bool) throws -> FileDescriptor? {
        var directory = try FileDescriptor(opening: root, flags: O_RDONLY | O_DIRECTORY)
        for name in path.parent.components.suffix(names.count - 1) {
            let isNew = creating && name.withCString { mkdirat(directory.raw, $0, 0o775) } == 0
            if isNew { fsync(directory.raw) }
            let raw = name.withCString { openat(directory.raw, $0, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) }
            if raw < 0, errno == ENOENT, !creating { return nil }
            guard raw >= 0 else { throw APIError(400, "'\(name)' is not a folder that can be written to") }
            directory = FileDescriptor(owning: raw)
            if isNew { fchmod(raw, 0o775) }
        }
        return directory
    }

    private static func isValidName(_ name: Path) -> Bool {
        (1...255).contains(name.bytes.count) && name != "." && name != ".."
            && !name.withCString(MediaFileNames.isHidden)
            && name.bytes.allSatisfy { $0 >= 0x20 && $0 != 0x7F && $0 != UInt8(ascii: "/") && $0 != UInt8(ascii: "\\") }
    }
}
