import TactusConversion
import TactusCore
import TactusWorkerProtocol

/// A decoder of one file or stream. Priming and padding are trimmed, so tracks join without a gap.
package protocol AudioDecoder: AnyObject {
    /// The format of the first samples. Rarely, later blocks differ.
    var format: SourceFormat { get }
    /// The format of the latest samples of a station, whose codec and bit rate can change.
    var currentFormat: SourceFormat { get }
    /// The length in frames, if known. An initial estimate is corrected later.
    var frameCount: Int64? { get }
    /// Whether `frameCount` is still an estimate, so that audio may lie beyond it.
    var isFrameCountEstimated: Bool { get }
    /// The title that a radio station currently sends.
    var liveTitle: String? { get }
    var seekability: Seekability { get }

    /// Returns the next samples, or nil at the end. For a damaged file, it throws after the last decodable sample.
    func read() throws(MediaError) -> SampleBlock?
    /// Makes `frame` the next frame to be read. A position past the end is clamped.
    func seek(toFrame frame: Int64) throws(MediaError)
    /// After the end of DSD that is converted to PCM, returns the samples that overlap the start of the next track.
    func readFilterTail() -> SampleBlock?
}

extension AudioDecoder {
    package var currentFormat: SourceFormat { format }
    package var isFrameCountEstimated: Bool { false }
    package var liveTitle: String? { nil }
    package var seekability: Seekability { .seekable }
    package func readFilterTail() -> SampleBlock? { nil }
}

/// The codec and sample format of a file or stream.
package struct SourceFormat: Equatable, Sendable {
    package let codec: String
    package let rate: Int
    package let channels: Int
    /// The depth of lossless integer samples; nil for lossy and floating-point sources.
    package let bits: Int?
    /// The bit rate in bits per second, if the file states it.
    package var bitRate: Int?
    /// The linear gain that the decoder has applied for the output gain in an Opus header.
    package var headerGain = 1.0
}

/// A callback that slow work calls periodically. Returning false cancels the work with `MediaError.interrupted`.
package typealias Progress = () -> Bool

extension Thread {
    /// Sleeps for `duration`, and calls `progress` at least every 100 ms.
    static func sleep(for duration: Duration, progress: Progress) throws(MediaError) {
        let end = Duration.uptime + duration
        while .uptime < end {
            guard progress() else { throw .interrupted }
            sleep(for: min(duration, .milliseconds(100)))
        }
    }
}

/// Returns a decoder for the file's content, whatever its extension. Throws if the file has no samples.
package func openDecoder(at path: Path, progress: @escaping Progress = { true }) throws(MediaError)
    -> any AudioDecoder
{
    NonPCMDetector(try GrowingFileDecoder(OpenFile(path, isWatched: true), progress: progress))
}

/// Returns a decoder for the HTTP URL `address`. A recording that cannot be decoded sequentially is downloaded first.
package func openStream(at address: String, options: StreamDecoder.Options, progress: @escaping Progress)
    throws(MediaError) -> any AudioDecoder
{
    do {
        return NonPCMDetector(try StreamDecoder(address, options: options, progress: progress))
    } catch {
        guard [.notAudio, .noSamples, .connectionLost].contains(error),
            let download = try DownloadedFileDecoder(address, options: options.http, progress: progress)
        else { throw error }
        return download
    }
}
