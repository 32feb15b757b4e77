import CFFmpeg
import Glibc
import TactusCore

/// A demuxer's input from an open file. No protocol is allowed, so the file cannot refer to another file or to a URL.
final class FileInput: DemuxerInput {
    let address = ""
    fileprivate(set) var options = [
        "protocol_whitelist": "none",
        "format_whitelist": Set(Container.allCases.map(\.demuxerName)).joined(separator: ","),
    ]

    private let io: FFmpegIO

    init(_ file: MediaFile) throws(MediaError) { io = try FFmpegIO(getSize: { file.size }, reader: file.read) }

    func prepare(_ context: UnsafeMutablePointer<AVFormatContext>) { context.pointee.pb = io.context }

    func makeError(for status: Int32) -> MediaError? {
        io.readError.take() ?? (status == -ENOMEM ? .exceedsMemoryLimit : nil)
    }
}

extension Demuxer {
    convenience init(_ file: MediaFile, container: Container) throws(MediaError) {
        let input = try FileInput(file)
        if container == .mp4, let packetCount = try MP4Movie(file)?.packetCount() {
            // FFmpeg's index takes 28 bytes for each packet, and the rest of the worker up to 56 MB.
            guard packetCount * 28 < Memory.workerLimit - (56 << 20) else { throw .exceedsMemoryLimit }
            // Full edit list support copies the index. An audiobook has one edit, which FFmpeg applies without it.
            if packetCount > 500_000 { input.options["advanced_editlist"] = "0" }
        }
        try self.init(input, format: container.demuxerName)
    }
}
