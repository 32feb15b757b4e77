import TactusMedia
import TactusPlayerAPI

/// An audio output that consumes samples in real time. Only the audio thread uses it.
///
/// No method waits for playback, and none allocates after `configure`.
protocol Sink: AnyObject {
    var support: FormatSupport { get }
    /// The formats that can carry DSD unchanged. Whether the DAC decodes them is undetectable, so it is a user setting.
    var dsdFormats: [AudioFormat] { get }
    /// The processing that samples may undergo after they are written, or `nil` if the sink is bit-perfect.
    var processingStep: ProcessingStep? { get }

    /// Sets the format, and leaves the sink stopped and empty. Returns the actual buffer size in frames.
    func configure(_ format: AudioFormat, bufferFrames: Int) throws(SinkError) -> Int
    func level() throws(SinkError) -> SinkLevel
    /// Writes at most `SampleBuffer.chunkSize` left-justified samples. The sink must have space for `frames`.
    func write(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError)
    /// Writes silence that only keeps the stream running. A recording omits it.
    func pad(_ silence: UnsafePointer<Int32>, frames: Int) throws(SinkError)
    func start() throws(SinkError)
    /// Discards the queued frames and prepares to restart. It also recovers from an underrun or a suspend.
    func stop() throws(SinkError)
}

extension Sink {
    var dsdFormats: [AudioFormat] { [] }
    var processingStep: ProcessingStep? { nil }
    func pad(_ silence: UnsafePointer<Int32>, frames: Int) throws(SinkError) { try write(silence, frames: frames) }
}

/// The fill level of a sink's buffer, in frames.
struct SinkLevel {
    var availableFrames: Int
    /// The number of frames that have been written and not yet played.
    var delay: Int
}

/// An error of a sink that has been opened.
enum SinkError: Error, Equatable {
    case underrun
    /// The system was suspended.
    case suspended
    /// The running sink has stopped consuming samples.
    case stalled
    case failed(code: Int32)
}
