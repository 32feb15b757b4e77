import Glibc
import Synchronization
import TactusCore

/// Receives each media file that cannot be opened because of `EACCES`, on the thread that tried. A worker sets it
/// before it starts any thread, to detect an outdated sandbox.
nonisolated(unsafe) package var accessDeniedHandler: (Path) -> Void = { _ in }

/// An open regular file, or a file on a server, read by offset so that threads can share it.
///
/// The file may grow while it is open. After any other change, as when a tag editor moves the audio, a read throws
/// `changed` instead of returning bytes from a shifted position.
final class OpenFile: Sendable {
    struct Version: Equatable {
        let size: Int64
        let seconds: Int
        let nanoseconds: Int
    }

    private enum Storage {
        case local(FileDescriptor)
        case remote(HTTPFile)
    }

    /// Bytes of the file and their offset, which are compared later to detect a rewrite.
    private typealias Excerpt = (offset: Int64, bytes: [UInt8])

    private struct State {
        var version: Version
        var tail: Excerpt = (0, [])
        /// The last `excerptLength` bytes that each thread has read.
        var lastReads: [pthread_t: Excerpt] = [:]
    }

    private static let excerptLength = 64

    /// The size and change time when the file was opened.
    let version: Version
    private let storage: Storage
    /// A cache of the file's first bytes, which serves the many small reads of headers and tags.
    private let head: [UInt8]
    /// The state of change detection, or nil if it is off, as in a scan.
    private let watch: Mutex<State?>

    convenience init(_ path: Path, isWatched: Bool = false) throws(MediaError) {
        let descriptor: FileDescriptor
        do {
            // Without `O_NONBLOCK`, opening a named pipe would wait for a writer.
            descriptor = try FileDescriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
        } catch {
            if error.errorNumber == EACCES { accessDeniedHandler(path) }
            throw error.isMissing ? .notFound : .unreadable(Message(key: error.reason.description.lowercased()))
        }
        try self.init(descriptor, isWatched: isWatched)
    }

    init(_ descriptor: FileDescriptor, isWatched: Bool = false) throws(MediaError) {
        storage = .local(descriptor)
        version = try Self.version(of: descriptor)
        guard version.size > 0 else { throw .empty }
        head = Self.readExcerpt(in: descriptor, at: 0, count: 16 * 1024).bytes
        watch = Mutex(isWatched ? State(version: version, tail: Self.tail(of: descriptor, size: version.size)) : nil)
    }

    init(_ file: HTTPFile) throws(MediaError) {
        guard file.size > 0 else { throw .empty }
        storage = .remote(file)
        version = Version(size: file.size, seconds: 0, nanoseconds: 0)
        head = []
        watch = Mutex(nil)
    }

    var size: Int64 { watch.withLock { $0?.version.size } ?? version.size }
    var currentVersion: Version? {
        guard case .local(let descriptor) = storage else { return version }
        return try? Self.version(of: descriptor)
    }

    /// Returns the same file with its current size and contents, even if it has been renamed.
    func reopened() throws(MediaError) -> OpenFile {
        guard case .local(let descriptor) = storage else { return self }
        return try OpenFile(descriptor, isWatched: true)
    }

    /// Returns the number of bytes read, which is less than `buffer.count` only at the end.
    func read(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int {
        guard offset >= 0 else { return 0 }
        switch storage {
        case .local(let descriptor): return try read(descriptor, at: offset, into: buffer)
        case .remote(let file): return try file.read(at: offset, into: buffer)
        }
    }

    private func read(_ descriptor: FileDescriptor, at offset: Int64, into buffer: UnsafeMutableRawBufferPointer)
        throws(MediaError) -> Int
    {
        guard let start = buffer.baseAddress else { return 0 }
        if offset <= head.count - buffer.count {
            head.withUnsafeBytes {
                buffer.copyMemory(from: .init(rebasing: $0.dropFirst(Int(offset)).prefix(buffer.count)))
            }
            return buffer.count
        }
        var filled = 0
        while filled < buffer.count, offset < .max - Int64(buffer.count) {
            let read = pread(descriptor.raw, start + filled, buffer.count - filled, off_t(offset) + off_t(filled))
            if read == 0 { break }
            if read < 0, errno != EINTR { throw .unreadable(SystemError(errno, "read").message) }
            filled += max(read, 0)
        }
        let end = buffer[..<filled].suffix(Self.excerptLength)
        let isConsistent = watch.withLock {
            $0 == nil || hasOnlyGrown(&$0, having: (offset + Int64(end.startIndex), Array(end)))
        }
        guard isConsistent else { throw .changed }
        return filled
    }

    /// Returns whether all excerpts are unchanged, and records `read`. An editor that moves the audio works from the
    /// head or the tail, so it overwrites an excerpt before it reaches the next bytes to be read.
    private func hasOnlyGrown(_ state: inout State?, having read: Excerpt) -> Bool {
        guard var known = state, case .local(let descriptor) = storage, let now = currentVersion else { return true }
        if now != known.version {
            let excerpts: [Excerpt] = [(0, head), known.tail] + Array(known.lastReads.values)
            guard now.size >= known.version.size,
                excerpts.allSatisfy({
                    Self.readExcerpt(in: descriptor, at: $0.offset, count: $0.bytes.count).bytes == $0.bytes
                })
            else { return false }
            if now.size > known.version.size { known.tail = Self.tail(of: descriptor, size: now.size) }
            known.version = now
        }
        known.lastReads[pthread_self()] = read
        state = known
        return true
    }

    private static func tail(of descriptor: FileDescriptor, size: Int64) -> Excerpt {
        readExcerpt(in: descriptor, at: max(0, size - 4096), count: Int(min(size, 4096)))
    }

    private static func readExcerpt(in descriptor: FileDescriptor, at offset: Int64, count: Int) -> Excerpt {
        let bytes = [UInt8](unsafeUninitializedCapacity: count) {
            $1 = max(0, pread(descriptor.raw, $0.baseAddress, count, off_t(offset)))
        }
        return (offset, bytes)
    }

    private static func version(of descriptor: FileDescriptor) throws(MediaError) -> Version {
        var status = stat()
        guard fstat(descriptor.raw, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            throw .unreadable(status.st_mode & S_IFMT == S_IFDIR ? "it is a folder" : "not a regular file")
        }
        // This uses ctime, since editors may preserve mtime.
        return Version(size: Int64(status.st_size), seconds: status.st_ctim.tv_sec, nanoseconds: status.st_ctim.tv_nsec)
    }
}
