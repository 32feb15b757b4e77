import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol

/// A `PlayerItem` in the `DecodeQueue`, with what the decoder has reported about it.
package struct LoadedTrack: Equatable, Sendable {
    /// A `liveTitle` or `encoding` event, which takes effect when the sample at `ringPosition` plays.
    struct PendingEvent: Equatable {
        let event: PlaybackEvent
        let ringPosition: Int
    }

    package internal(set) var item: PlayerItem
    package internal(set) var decoded: DecodedTrack?
    /// The format that the output receives.
    package internal(set) var format: AudioFormat?
    package internal(set) var liveTitle: String?
    /// The error that prevented or ended decoding.
    package internal(set) var error: TactusError?
    /// Whether the decoder has opened the track since it was last loaded.
    package internal(set) var isOpened = false
    package internal(set) var hasSamples = false
    /// The position in seconds at which the samples end, or `nil` until all are decoded.
    package internal(set) var end: Double?

    var pendingEvents: [PendingEvent] = []
    /// Whether `item.start` is a seek target that must be clamped once the exact duration is known.
    var clampsStart = false
    /// The ring buffer position of the first sample.
    var ringStart: Int?
    var isDecoded = false
    /// Whether the decoder was told to hold back the track's end for a crossfade.
    var holdsTail = false
    /// Whether decoding was restarted at the end of the samples already in the ring buffer.
    var isResumed = false
    /// The error of a station's first attempt to open, after which the directory was asked whether it has moved.
    var errorBeforeRelocation: TactusError?

    init(_ item: PlayerItem) { self.item = item }

    package var duration: Double? { decoded?.duration ?? (item.track.kind.hasEnd ? item.track.duration : nil) }
    /// The duration, or `nil` while it is an estimate or comes only from tags.
    package var exactDuration: Double? { decoded.flatMap { $0.isDurationEstimated ? nil : $0.duration } }
    package var speed: Double { decoded?.dsdFormat == nil ? item.speed : 1 }

    /// Whether the track can start at any position. Until it is opened, a start after 0 implies that it can.
    package var isSeekable: Bool {
        decoded.map { $0.seekability == .seekable } ?? (item.track.kind.isSeekable || item.start > 0)
    }

    /// Whether the track is a broadcast, which continues while playback is paused.
    var isLive: Bool { decoded.map { $0.seekability == .live } ?? !item.track.kind.hasEnd }

    /// The processing that the decoder applies.
    package var processingSteps: [ProcessingStep] {
        guard let decoded, let format, format.dsd == nil else { return [] }
        let source = decoded.sourceFormat
        var steps: [ProcessingStep] = decoded.sourceBits == nil ? [.lossyDecoding(codec: decoded.codec)] : []
        if source.rate != format.rate { steps.append(.resampling(from: source.rate, to: format.rate)) }
        if source.channels != format.channels {
            steps.append(.channelMixing(from: source.channels, to: format.channels))
        }
        if let bits = decoded.sourceBits, bits > format.sample.bits {
            steps.append(.bitDepthReduction(from: bits, to: format.sample.bits))
        }
        if decoded.gain != 1 { steps.append(.replayGain) }
        if decoded.speed != 1 { steps.append(.speed(decoded.speed)) }
        return steps
    }

    mutating func apply(_ event: PlaybackEvent) {
        if case .liveTitle(let text) = event { liveTitle = text.isEmpty ? nil : text }
        if case .encoding(let encoding) = event { decoded?.encoding = encoding }
    }

    /// Returns the track position in seconds of the sample at `ringPosition`.
    func time(at ringPosition: Int) -> Double {
        guard let ringStart, let format else { return item.start }
        let frameCount: Int = max(0, ringPosition - ringStart) / format.channels
        return item.start + Double(frameCount) / Double(format.rate) * speed
    }
}
