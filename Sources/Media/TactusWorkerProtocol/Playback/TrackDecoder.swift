/// A decoder of consecutive tracks into one stream of samples. PlaybackProtocol.swift gives the order of its events.
///
/// No callback runs during a method call, or for a job that has been cancelled.
package protocol TrackDecoder: AnyObject {
    var onEvent: (PlaybackEvent) -> Void { get set }
    /// Receives whole frames of interleaved, left-justified 32-bit samples.
    var onSamples: (UnsafeRawBufferPointer) -> Void { get set }
    /// Whether delivery is suspended. Up to twice `PlaybackMessage.sampleLimit` samples may still arrive.
    var isPaused: Bool { get set }

    /// Cancels the current job and decodes `item`.
    func play(_ item: PlaybackItem)
    /// Decodes `item` after the previous track, without a gap. Call it after `ended`.
    func append(_ item: PlaybackItem)
    /// Requests the samples that are still buffered. Call it after `ended`.
    func finish()
    func stop()
    /// Stops, and ends the worker process to free its memory.
    func terminateWorker()
}
