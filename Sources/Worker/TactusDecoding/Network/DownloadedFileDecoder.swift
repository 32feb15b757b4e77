import CSystem
import Glibc
import TactusConversion
import TactusCore

/// A decoder for a recording that needs random access, from a server without range requests. An MP4 file with its
/// index at the end is one. The recording is first downloaded to an unnamed temporary file.
package final class DownloadedFileDecoder: AudioDecoder {
    private static let maxSize = 200_000_000
    private static let streamableContainers: [Container] = [.ac3, .adts, .flac, .mpeg, .wav]

    private let decoder: any AudioDecoder

    /// Downloads `url`. Returns nil if it is not audio, or if it is Ogg or one of `streamableContainers`.
    init?(_ url: String, options: HTTPOptions, progress: @escaping Progress) throws(MediaError) {
        guard
            let file = try? FileDescriptor(opening: CurrentProcess.temporaryDirectory, flags: O_RDWR | tactus_o_tmpfile)
        else { return nil }
        var size = 0
        var isAudio = false
        do throws(MediaError) {
            try HTTPSession(firstURL: url, options: options, progress: progress).fetch(url) {
                piece throws(MediaError) in
                size += piece.count
                guard size <= Self.maxSize else {
                    throw .limitExceeded(
                        "the server has no range requests, and the recording is over the limit of \(Self.maxSize / 1_000_000) MB"
                    )
                }
                do { try file.write(piece) } catch { throw .unreadable("cannot store the download: \(error)") }
                if !isAudio, let container = try? Container(of: MediaFile(OpenFile(file))) {
                    isAudio = !container.isOgg && !Self.streamableContainers.contains(container)
                }
                return isAudio
            }
        } catch {
            if isAudio || error == .interrupted { throw error }
        }
        guard isAudio else { return nil }
        decoder = NonPCMDetector(try GrowingFileDecoder(OpenFile(file, isWatched: true), progress: progress))
    }

    package var format: SourceFormat { decoder.format }
    package var frameCount: Int64? { decoder.frameCount }
    package func read() throws(MediaError) -> SampleBlock? { try decoder.read() }
    package func seek(toFrame frame: Int64) throws(MediaError) { try decoder.seek(toFrame: frame) }
}
