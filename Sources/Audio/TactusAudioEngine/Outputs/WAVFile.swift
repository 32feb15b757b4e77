import Glibc
import TactusCore
import TactusMedia

/// A WAV file writer that updates the header after every append, so that the file can be read while it grows.
final class WAVFile {
    private let file: FileDescriptor
    private let packed = SampleBuffer(capacity: SampleBuffer.chunkSize)
    private var format: AudioFormat?
    private var headerLength = 0
    private var dataLength = 0

    init(_ path: Path) throws(SystemError) {
        // Non-blocking, so that a named pipe with no reader cannot block the caller.
        file = try FileDescriptor(opening: path, flags: O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK)
    }

    /// Writes the header for `format`. Later calls do nothing.
    func begin(_ format: AudioFormat) throws(SinkError) {
        guard self.format == nil else { return }
        self.format = format
        let header = Self.header(for: format)
        headerLength = header.count
        try write(header, count: header.count, at: 0)
        try updateLengths()
    }

    /// Appends at most `SampleBuffer.chunkSize` left-justified samples.
    func append(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError) {
        guard let format else { return }
        format.sample.pack(samples, count: frames * format.channels, into: packed.samples)
        try write(packed.samples, count: frames * format.bytesPerFrame, at: headerLength + dataLength)
        dataLength += frames * format.bytesPerFrame
        try updateLengths()
    }

    /// Rewrites the RIFF and data lengths. Above 4 GB they are `UInt32.max`, which readers treat as "to end of file".
    private func updateLengths() throws(SinkError) {
        let padding = dataLength % 2
        var zero: UInt8 = 0
        var riffLength = UInt32(clamping: headerLength - 8 + dataLength + padding).littleEndian
        var length = UInt32(clamping: dataLength).littleEndian
        try write(&zero, count: padding, at: headerLength + dataLength)
        try write(&riffLength, count: 4, at: 4)
        try write(&length, count: 4, at: headerLength - 4)
    }

    private func write(_ bytes: UnsafeRawPointer, count: Int, at offset: Int) throws(SinkError) {
        var writtenCount = 0
        while writtenCount < count {
            let written = pwrite(file.raw, bytes + writtenCount, count - writtenCount, off_t(offset + writtenCount))
            guard written > 0 else { throw .failed(code: written == 0 ? ENOSPC : errno) }
            writtenCount += written
        }
    }

    /// Returns a plain PCM header for any format, since more programs read that than `WAVE_FORMAT_EXTENSIBLE`.
    private static func header(for format: AudioFormat) -> [UInt8] {
        func number(_ value: Int, bytes: Int) -> [UInt8] {
            (0..<bytes).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
        }
        let parts: [[UInt8]] = [
            Array("RIFF".utf8), number(0, bytes: 4), Array("WAVEfmt ".utf8), number(16, bytes: 4),
            number(1, bytes: 2), number(format.channels, bytes: 2), number(format.rate, bytes: 4),
            number(format.rate * format.bytesPerFrame, bytes: 4), number(format.bytesPerFrame, bytes: 2),
            number(format.sample.bits, bytes: 2), Array("data".utf8), number(0, bytes: 4),
        ]
        return Array(parts.joined())
    }
}
