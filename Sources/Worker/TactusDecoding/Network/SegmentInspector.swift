import CFFmpeg
import Glibc
import TactusCore
import TactusText

/// A reader of the HLS titles that FFmpeg does not report: `#EXTINF` titles, and the ID3 tags of all but the first
/// segment.
struct SegmentInspector {
    /// The most bytes to inspect. It is less than the I/O buffer, so rewinding needs no second request.
    private static let maxPeekLength = 24 << 10

    let textDecoder: TextDecoder
    /// The artist and title of the latest segment or timed tag, until `StreamTitleTracker` consumes them.
    var pendingNames: [String]?
    /// The `#EXTINF` titles of the latest playlist that had any, by the segment's file name and query.
    private var segmentTitles: [Substring: String] = [:]

    init(textDecoder: TextDecoder) { self.textDecoder = textDecoder }

    /// Sets `pendingNames` from the in-band tag `bytes`, if that has an artist or a title.
    mutating func readTags(in bytes: [UInt8]) {
        let names = InBandTags.parseNames(in: bytes, textDecoder: textDecoder)
        if !names.isEmpty { pendingNames = names }
    }

    /// Reads the start of the resource that FFmpeg has just opened from `address`, and rewinds `io`.
    ///
    /// - Parameter isSegment: False for the stream's own address, whose tags FFmpeg reads.
    mutating func inspect(_ io: UnsafeMutablePointer<AVIOContext>?, address: String, isSegment: Bool, ffmpeg: FFmpeg) {
        var bytes: [UInt8] = []
        func read(upTo length: Int) {
            var buffer = [UInt8](repeating: 0, count: max(0, min(length, Self.maxPeekLength) - bytes.count))
            guard !buffer.isEmpty else { return }
            let count = ffmpeg.avio_read(io, &buffer, Int32(buffer.count))
            bytes += buffer.prefix(max(0, Int(count)))
        }
        read(upTo: 10)
        guard !bytes.isEmpty else { return }
        defer { _ = ffmpeg.avio_seek(io, 0, SEEK_SET) }
        if bytes.has("#EXTM3U") {
            read(upTo: Self.maxPeekLength)
            return parsePlaylist(textDecoder.decode(bytes))
        }
        guard isSegment else { return }
        var tagsLength = 0
        while let length = bytes.getID3Length(at: tagsLength) {
            tagsLength += length
            read(upTo: tagsLength + 10)
        }
        if tagsLength > 0, case let names = InBandTags.parseNames(in: bytes, textDecoder: textDecoder), !names.isEmpty {
            pendingNames = names
        } else if let title = segmentTitles[Self.getFileName(of: address)] {
            pendingNames = [title]
        }
    }

    private mutating func parsePlaylist(_ text: String) {
        var titles: [Substring: String] = [:]
        var title: String?
        for line in text.lines.map(\.trimmed) where !line.isEmpty {
            if line.hasPrefix("#EXTINF:") {
                // Packagers fill this field with placeholders such as `no desc`, so it must look like a song title.
                let field = line.cut(at: ",").tail
                title = field.contains(" - ") || field.contains("title=\"") ? field : nil
            } else if !line.hasPrefix("#") {
                titles[Self.getFileName(of: line)] = title.take()
            }
        }
        if !titles.isEmpty { segmentTitles = titles }
    }

    private static func getFileName(of address: String) -> Substring { address.split(separator: "/").last ?? "" }
}
