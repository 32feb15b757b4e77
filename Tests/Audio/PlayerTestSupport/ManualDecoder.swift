import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// A `TrackDecoder` without files or a process. Each of its tracks is a ramp of consecutive 32-bit mono samples.
package final class ManualDecoder: TrackDecoder {
    package var onEvent: (PlaybackEvent) -> Void = { _ in }
    package var onSamples: (UnsafeRawBufferPointer) -> Void = { _ in }
    package var isPaused = false

    /// The number of frames that it may still deliver. A test lowers it to simulate a slow drive.
    package var frameBudget = Int.max
    /// The estimated duration to report for every track.
    package var estimatedDuration: Double?
    /// The error with which every track fails while it is set: an open track at its next read, and any other when
    /// opened.
    package var readError: TactusError?
    package private(set) var decodedFrameCount = 0
    /// The location of every track that it was asked to open.
    package private(set) var opened: [PlaybackSource] = []

    private var streams: [Path: (rate: Int, samples: Range<Int32>)] = [:]
    private var events: [PlaybackEvent] = []
    /// The undelivered samples of the open track, or `nil` between tracks.
    private var remaining: Range<Int32>?

    package func track(_ samples: ClosedRange<Int32>, rate: Int = 8000) -> Track {
        let path = Path("/\(samples.lowerBound)-\(samples.upperBound)")
        streams[path] = (rate, Range(samples))
        return Track(path: path, duration: Double(samples.count) / Double(rate))
    }

    package init() {}

    package func play(_ item: PlaybackItem) {
        stop()
        append(item)
    }

    package func append(_ item: PlaybackItem) {
        opened.append(item.location)
        let path =
            switch item.location {
            case .file(let path), .url(let path, _, _), .remoteFile(let path, _): path
            }
        if let readError { return events.append(.ended(error: readError)) }
        guard let (rate, samples) = streams[path] else {
            return events.append(.ended(error: TactusError("no such file")))
        }
        let shape = StreamFormat(rate: rate, channels: 1)
        var decoded = DecodedTrack(
            codec: "pcm", sourceFormat: shape, sourceBits: 32, format: shape, duration: estimatedDuration)
        decoded.isDurationEstimated = estimatedDuration != nil
        events.append(.started(decoded))
        remaining = samples.dropFirst(Int((item.start * Double(rate)).rounded()))
    }

    package func finish() { events.append(.finished) }

    package func stop() {
        events = []
        remaining = nil
        isPaused = false
    }

    package func terminateWorker() { stop() }

    /// Delivers one event or block. Returns false if there is none, or it is paused or out of `frameBudget`.
    package func step() -> Bool {
        guard !isPaused else { return false }
        if !events.isEmpty {
            onEvent(events.removeFirst())
            return true
        }
        if let readError, remaining.take() != nil {
            onEvent(.ended(error: readError))
            return true
        }
        guard let pending = remaining, frameBudget > 0 || pending.isEmpty else { return false }
        let block = pending.prefix(min(frameBudget, PlaybackMessage.sampleLimit / 4))
        remaining = block.isEmpty ? nil : pending.dropFirst(block.count)
        frameBudget -= block.count
        decodedFrameCount += block.count
        if block.isEmpty { onEvent(.ended(error: nil)) } else { Self.samples(block).withUnsafeBytes(onSamples) }
        return true
    }

    /// Returns `range` as an array. It uses a plain loop, since iterating a range is slow in a debug build.
    package static func samples(_ range: Range<Int32>) -> [Int32] {
        [Int32](unsafeUninitializedCapacity: range.count) { buffer, count in
            var sample = range.lowerBound
            var pointer = buffer.baseAddress
            while sample < range.upperBound {
                pointer?.pointee = sample
                pointer = pointer?.successor()
                sample &+= 1
            }
            count = range.count
        }
    }
}
