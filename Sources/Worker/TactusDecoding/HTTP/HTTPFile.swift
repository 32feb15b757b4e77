import Glibc
import Synchronization
import TactusCore

/// A file on an HTTP server, read by offset. After a lost connection it requests the same offset again, so its reader
/// gets each byte exactly once.
final class HTTPFile: Sendable {
    let size: Int64

    /// The connection of each thread, so that a background scan does not move the decoder's.
    private let readers: Mutex<[pthread_t: HTTPFileReader]>
    private let resource: HTTPFileReader.Resource

    /// Requests `url`. Returns nil if the server does not state its size, as when it transcodes.
    ///
    /// - Parameter progress: Called only on the calling thread, while a read on that thread waits.
    init?(_ url: String, options: HTTPOptions, progress: @escaping Progress) throws(MediaError) {
        guard let reader = try HTTPFileReader(opening: url, options: options, progress: progress) else { return nil }
        resource = reader.resource
        size = resource.size
        readers = Mutex([pthread_self(): reader])
    }

    /// Returns the number of bytes read, which is less than `buffer.count` only at the end.
    func read(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int {
        let reader = readers.withLock { readers in
            let reader = readers[pthread_self()] ?? HTTPFileReader(resource) { true }
            readers[pthread_self()] = reader
            return reader
        }
        let count = Int(min(Int64(buffer.count), max(0, size - offset)))
        var filledCount = 0
        while filledCount < count {
            let rest = UnsafeMutableRawBufferPointer(rebasing: buffer[filledCount..<count])
            filledCount += try reader.readSome(at: offset + Int64(filledCount), into: rest)
        }
        return count
    }
}
