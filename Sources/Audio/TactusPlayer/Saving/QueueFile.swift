import Glibc
import TactusCore
import TactusMedia

/// The format of the saved queue. It is binary because JSON takes seconds for a whole library.
///
/// The signature is followed by unsigned LEB128 numbers: the entry count, whether the queue is shuffled, and if so the
/// ids in play order. Each entry is then its id and one value for each of `columns`: 0 for the previous entry's value,
/// 1 for `nil`, or the length plus 2 followed by that many bytes.
enum QueueFile {
    static let fileName: Path = "queue"
    /// The number of `columns` in each version. A new column needs a new version, and a new tag does not.
    private static let columnCounts = [1: 13, 2: 14, 3: 15]
    private static let version = 3

    private static func signature(_ version: Int) -> [UInt8] { Array("tactus queue \(version)\n".utf8) }

    static var columns: [Column] {
        [
            Column(\.storedPath), Column(\.span), Column(\.key), Column(\.book), Column(\.title), Column(\.artist),
            Column(\.album), Column(\.albumArtist), Column(\.genre), Column(\.date), Column(\.number), Column(\.disc),
            Column(\.duration), Column(\.storedTags), Column(\.origin),
        ]
    }

    /// The size of each read and write. The whole file may be larger than the queue is in memory.
    private static let chunkSize = 1 << 16

    static func read(from directory: Path) throws -> PlayQueue {
        let file = try FileDescriptor(opening: directory / fileName, flags: O_RDONLY | O_NONBLOCK)
        return try decode { try file.read(upTo: chunkSize) }
    }

    static func write(_ queue: PlayQueue, to directory: Path) throws {
        try Files.replace(directory / fileName) { file throws(SystemError) in try encode(queue, into: file.write) }
    }

    static func encode<WriteError>(_ queue: PlayQueue, into write: ([UInt8]) throws(WriteError) -> Void)
        throws(WriteError)
    {
        var bytes = signature(version)
        func flushIfFull() throws(WriteError) {
            guard bytes.count >= chunkSize else { return }
            try write(bytes)
            bytes.removeAll(keepingCapacity: true)
        }
        bytes.append(number: queue.entries.count)
        bytes.append(number: queue.isShuffled ? 1 : 0)
        for index in queue.shuffled ?? [] {
            bytes.append(number: queue.entries.ids[Int(index)])
            try flushIfFull()
        }
        let columns = columns
        var previous = Track(path: "")
        for (id, track) in zip(queue.entries.ids, queue.entries.tracks) {
            bytes.append(number: id)
            for column in columns { column.write(track, previous, &bytes) }
            previous = track
            try flushIfFull()
        }
        try write(bytes)
    }

    /// Decodes a queue from the bytes that `readChunk` returns, which are empty at the end of the file.
    static func decode(readChunk: @escaping () throws -> [UInt8]) throws -> PlayQueue {
        var reader = Reader(readChunk: readChunk)
        let length = signature(version).count
        let start = try reader.ensureAvailable(length) ? Array(reader.take(length)) : []
        guard let (fileVersion, columnCount) = columnCounts.first(where: { signature($0.key) == start }) else {
            throw TactusError("the file is damaged, or its format is newer than version \(version)", code: .unsupported)
        }
        let count = try reader.takeNumber()
        guard count <= PlayQueue.maxCount else { throw TactusError.damagedFile }
        let order = try reader.takeNumber() == 0 ? nil : (0..<count).map { _ in try reader.takeNumber() }
        let columns = columns.prefix(columnCount)
        var track = Track(path: "")
        var tracks = TrackList()
        tracks.reserveCapacity(count)
        let ids = try (0..<count).map { _ in
            let id = try reader.takeNumber()
            for column in columns { try column.read(&reader, &track) }
            // Before version 3, only the URL distinguished a station from a file.
            if fileVersion < 3 { track.origin = Track(location: track.path).origin }
            tracks.append(track)
            return id
        }
        guard try !reader.ensureAvailable(1), let queue = PlayQueue(restoring: tracks, ids: ids, shuffledOrder: order)
        else {
            throw TactusError.damagedFile
        }
        return queue
    }

    static func encode(_ queue: PlayQueue) -> [UInt8] {
        var bytes: [UInt8] = []
        encode(queue) { bytes += $0 }
        return bytes
    }

    static func decode(_ bytes: [UInt8]) throws -> PlayQueue {
        var unread: [UInt8]? = bytes
        return try decode { unread.take() ?? [] }
    }

    /// A buffered reader over the chunks of a file.
    fileprivate struct Reader {
        /// The size limit of one value, which exceeds that of any request.
        private static let maxValueLength = 16 << 20

        let readChunk: () throws -> [UInt8]
        var unreadBytes: ArraySlice<UInt8> = []

        /// Reads until `count` bytes are buffered. Returns false if the file ends first.
        mutating func ensureAvailable(_ count: Int) throws -> Bool {
            while unreadBytes.count < count {
                let chunk = try readChunk()
                guard !chunk.isEmpty else { return false }
                unreadBytes = (Array(unreadBytes) + chunk)[...]
            }
            return true
        }

        mutating func takeNumber() throws -> Int {
            _ = try ensureAvailable(8)
            guard let number = unreadBytes.takeNumber() else { throw TactusError.damagedFile }
            return number
        }

        mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
            guard count <= Self.maxValueLength, try ensureAvailable(count) else { throw TactusError.damagedFile }
            defer { unreadBytes = unreadBytes.dropFirst(count) }
            return unreadBytes.prefix(count)
        }
    }

    /// The encoder and decoder of one property of `Track`.
    struct Column {
        fileprivate let write: (Track, _ previous: Track, inout [UInt8]) -> Void
        fileprivate let read: (inout Reader, inout Track) throws -> Void

        fileprivate init<Value: BinaryCodable>(_ property: WritableKeyPath<Track, Value?>) {
            write = { track, previous, bytes in
                let value = track[keyPath: property]
                if value == previous[keyPath: property] {
                    bytes.append(0)
                } else {
                    bytes.append(field: value?.binaryForm)
                }
            }
            read = { reader, track in
                let length = try reader.takeNumber() - 2
                if length >= -1 {
                    track[keyPath: property] = length < 0 ? nil : Value(binaryForm: try reader.take(length))
                }
            }
        }
    }
}

extension TactusError {
    /// The error for a state file whose contents are invalid.
    static let damagedFile = TactusError("the file is damaged", code: .invalidData)
}

extension Track {
    fileprivate var storedPath: Path? {
        get { path }
        set { path = newValue ?? "" }
    }

    fileprivate var storedTags: [Tag: String]? {
        get { otherTags.isEmpty ? nil : otherTags }
        set { otherTags = newValue ?? [:] }
    }
}
