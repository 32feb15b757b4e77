import Glibc

/// A read position in a file, for a C library with stream callbacks. It stores the error that a callback cannot throw.
final class FileCursor {
    private static let bufferSize = 32 << 10

    private(set) var offset: Int64 = 0
    private let file: MediaFile
    private let progress: Progress
    private var buffer: (start: Int64, bytes: [UInt8]) = (0, [])
    private var pendingError: MediaError?

    init(_ file: MediaFile, progress: @escaping Progress) {
        self.file = file
        self.progress = progress
    }

    /// The context pointer for the library's callbacks.
    var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

    /// Throws the error of a failed read. Call it after each library call, whatever that returned.
    func throwPendingError() throws(MediaError) { if let pendingError { throw pendingError } }

    /// Reads like `read(2)`. After an error, every call returns -1.
    func read(into destination: UnsafeMutableRawPointer?, count: Int) -> Int {
        guard pendingError == nil else { return -1 }
        if offset < buffer.start || offset - buffer.start >= buffer.bytes.count {
            do throws(MediaError) {
                guard progress() else { throw .interrupted }
                buffer = (offset, try file.bytes(at: offset, count: Self.bufferSize))
            } catch {
                pendingError = error
                return -1
            }
        }
        let start = Int(offset - buffer.start)
        let copiedCount = min(count, buffer.bytes.count - start)
        buffer.bytes.withUnsafeBytes { bytes in
            if let source = bytes.baseAddress { destination?.copyMemory(from: source + start, byteCount: copiedCount) }
        }
        offset += Int64(copiedCount)
        return copiedCount
    }

    /// Seeks like `lseek(2)`.
    func seek(_ distance: Int64, from whence: Int32) -> Int64 {
        let target = distance &+ (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset : file.size)
        guard target >= 0 else { return -1 }
        offset = target
        return target
    }
}
