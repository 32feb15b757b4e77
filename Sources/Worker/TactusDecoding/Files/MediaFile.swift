import TactusCore

/// Fills the start of `buffer` with the bytes from `offset`, and returns their count, which is 0 at the end.
typealias ByteReader = (_ offset: Int64, _ buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int

/// A view of a file for decoders and tag readers, in which byte ranges may be replaced.
final class MediaFile: Sendable {
    /// A byte range of the file, and its replacement.
    struct Edit {
        var range: Range<Int64>
        var bytes: [UInt8] = []
        /// How many zeros follow `bytes`.
        var padding: Int64 = 0

        var length: Int64 { Int64(bytes.count) + padding }
    }

    let source: OpenFile
    /// The replacements, sorted and disjoint.
    private let edits: [Edit]
    private let sizeDelta: Int64
    /// The range of the edited file that is visible, or nil for all of it.
    private let window: Range<Int64>?

    convenience init(_ path: Path) throws(MediaError) { self.init(try OpenFile(path)) }

    init(_ source: OpenFile, edits: [Edit] = [], window: Range<Int64>? = nil) {
        self.source = source
        self.edits = edits
        self.window = window
        sizeDelta = edits.reduce(0) { $0 + $1.length - Int64($1.range.count) }
    }

    var size: Int64 { window.map { Int64($0.count) } ?? source.size + sizeDelta }

    /// Returns a view of `range`, in which offset 0 is `range.lowerBound`.
    func slice(_ range: Range<Int64>) -> MediaFile {
        let kept = range.clamped(to: 0..<size)
        let start = window?.lowerBound ?? 0
        return MediaFile(source, edits: edits, window: start + kept.lowerBound..<start + kept.upperBound)
    }

    /// Returns the number of bytes read, which is less than `buffer.count` only at the end.
    func read(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int {
        guard offset >= 0, offset < 1 << 60 else { return 0 }
        guard let window else { return try readEdited(at: offset, into: buffer) }
        let destination = buffer.prefix(Int(clamping: max(0, size - offset)))
        return try readEdited(at: window.lowerBound + offset, into: .init(rebasing: destination))
    }

    private func readEdited(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) throws(MediaError) -> Int {
        var filled = 0
        var shift = Int64(0)
        func slice(upTo end: Int64) -> UnsafeMutableRawBufferPointer {
            .init(rebasing: buffer.dropFirst(filled).prefix(Int(clamping: max(0, end - offset - Int64(filled)))))
        }
        for edit in edits {
            let start = edit.range.lowerBound + shift
            let before = slice(upTo: start)
            let count = before.isEmpty ? 0 : try source.read(at: offset + Int64(filled) - shift, into: before)
            filled += count
            guard count == before.count, filled < buffer.count else { return filled }

            let within = slice(upTo: start + edit.length)
            within.initializeMemory(as: UInt8.self, repeating: 0)
            within.copyBytes(from: edit.bytes.dropFirst(Int(offset + Int64(filled) - start)).prefix(within.count))
            filled += within.count
            shift += edit.length - Int64(edit.range.count)
        }
        return filled + (try source.read(at: offset + Int64(filled) - shift, into: slice(upTo: 1 << 61)))
    }

    func bytes(at offset: Int64, count: Int) throws(MediaError) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: Int(max(0, min(Int64(count), size - offset))))
        let read = bytes.withUnsafeMutableBytes { buffer in
            Result { () throws(MediaError) in try self.read(at: offset, into: buffer) }
        }
        bytes.removeLast(bytes.count - (try read.get()))
        return bytes
    }
}

extension [UInt8] {
    init(littleEndian number: Int64, size: Int) {
        self = (0..<size).map { UInt8(truncatingIfNeeded: number >> (8 * $0)) }
    }

    init(bigEndian number: Int64, size: Int) { self = Self(littleEndian: number, size: size).reversed() }

    /// Reads from this array as a `ByteReader`.
    func read(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) -> Int {
        let bytes = dropFirst(Int(offset)).prefix(buffer.count)
        bytes.withUnsafeBytes(buffer.copyMemory)
        return bytes.count
    }

    func has(_ text: StaticString, at offset: Int = 0) -> Bool {
        text.withUTF8Buffer { dropFirst(offset).starts(with: $0) }
    }

    /// Returns the unsigned integer at `offset`, clamped to `Int64`. Bytes beyond the end are omitted.
    func bigEndian(at offset: Int, size: Int) -> Int64 {
        Int64(clamping: dropFirst(offset).prefix(size).reduce(UInt64(0)) { $0 << 8 | UInt64($1) })
    }

    /// Returns the ID3v2 integer at `offset`: four bytes of seven bits each.
    func syncsafeInteger(at offset: Int) -> Int64 {
        dropFirst(offset).prefix(4).reduce(0) { $0 << 7 | Int64($1 & 0x7F) }
    }

    func littleEndian(at offset: Int, size: Int) -> Int64 {
        Array(dropFirst(offset).prefix(size).reversed()).bigEndian(at: 0, size: size)
    }
}
