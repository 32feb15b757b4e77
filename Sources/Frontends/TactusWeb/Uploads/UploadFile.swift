import CSystem
import Glibc
import Synchronization
import TactusCore

/// An uploaded file, written with `O_TMPFILE` by one connection after another. Every call blocks.
///
/// Neither the file nor its new parent directories exist until it is complete and flushed, so an abandoned upload
/// leaves nothing.
final class UploadFile: Sendable {
    private struct State {
        /// The unlinked file, or nil once it has been stored.
        var output: FileDescriptor?
        var storedPath: Path?
        var byteCount: Int64 = 0
        var unflushedByteCount = 0
        /// The id of the only connection that may write.
        var writerID = 0
    }

    /// The number of bytes between flushes. A large amount of unflushed data would delay every other save.
    private static let flushInterval = 8 << 20
    private static let supersededError = APIError(409, "another connection has resumed this upload")

    private let destination: UploadDestination
    private let state: Mutex<State>

    init(for destination: UploadDestination) throws {
        self.destination = destination
        try Files.createDirectory(destination.root)
        state = Mutex(State(output: try FileDescriptor(opening: destination.root, flags: O_WRONLY | tactus_o_tmpfile)))
    }

    /// The number of bytes received so far.
    var byteCount: Int64 { state.withLock { $0.byteCount } }
    /// The path of the complete file, or nil until `finish` has stored it.
    var storedPath: Path? { state.withLock { $0.storedPath } }

    /// Discards the bytes from `offset` on, and returns a writer id that supersedes every earlier one.
    func startWriting(at offset: Int64) throws -> Int {
        try state.withLock { state in
            guard offset == state.byteCount || offset < state.byteCount && state.storedPath == nil else {
                throw APIError(416, "'offset' is \(offset), but \(state.byteCount) bytes have been received")
            }
            if let output = state.output {
                try systemCall("truncate the upload") { ftruncate(output.raw, off_t(offset)) }
                lseek(output.raw, 0, SEEK_END)
            }
            state.byteCount = offset
            state.writerID += 1
            return state.writerID
        }
    }

    func write(_ bytes: [UInt8], writerID: Int) throws {
        try state.withLock { state in
            guard state.writerID == writerID, let output = state.output else { throw Self.supersededError }
            try output.write(bytes)
            state.byteCount += Int64(bytes.count)
            state.unflushedByteCount += bytes.count
            guard state.unflushedByteCount >= Self.flushInterval else { return }
            try systemCall("flush the upload") { fdatasync(output.raw) }
            // Drops the flushed pages from the page cache, so that they do not evict the playing track.
            posix_fadvise(output.raw, 0, 0, POSIX_FADV_DONTNEED)
            state.unflushedByteCount = 0
        }
    }

    /// Flushes the file, links it at its destination, and returns its path. A second call only returns the path.
    func finish(replacing: Bool, writerID: Int) throws -> Path {
        try state.withLock { state in
            if let storedPath = state.storedPath { return storedPath }
            guard state.writerID == writerID, let output = state.output else { throw Self.supersededError }
            // The file is group-writable, like the rest of the music directory.
            fchmod(output.raw, 0o664)
            try systemCall("flush the upload") { fsync(output.raw) }
            let path = try destination.link(output, replacing: replacing)
            state.storedPath = path
            state.output = nil
            return path
        }
    }
}
