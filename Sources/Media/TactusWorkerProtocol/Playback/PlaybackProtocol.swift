import TactusCore
import TactusMedia
import TactusText

// The protocol of `tactus-media play`.
//
// Each `play` or `stop` starts a new generation, which every later message carries. Messages of earlier generations are
// dropped. For each track the worker sends `started`, samples and `ended`, or only `ended` if it cannot open the track.
// It then waits for `append` or `finish`. Only then does it send a resampler's last samples, which must not be flushed
// between gapless tracks, and the samples held for a crossfade.

/// A track to decode, with its output parameters.
package struct PlaybackItem: Equatable, Codable, Sendable {
    package var track: Track
    /// The file or URL to open. The worker uses only `span` and `key` of `track`, the latter to look up loudness.
    package var location: PlaybackSource
    /// The chapters that the track's provider states. If there are none, the file's own apply.
    package var chapters: [Chapter] = []
    /// The decoder for chapter names and stream titles.
    package var textDecoder = TextDecoder.standard
    /// The start position in seconds, relative to the track.
    package var start: Double
    /// The formats that the output accepts. An empty list accepts any.
    package var formats: [StreamFormat]
    package var replayGain: ReplayGainOptions
    /// The DSD formats that the output accepts. Other DSD is converted to PCM.
    package var dsdFormats: [AudioFormat] = []
    package var speed = 1.0
    /// The seconds at the end of the track that are held back for a crossfade into the next.
    package var tail = 0.0
    /// Whether this track crossfades with the previous track's held samples, instead of following them.
    package var overlaps = false

    package init(
        track: Track, location: PlaybackSource, start: Double = 0, formats: [StreamFormat] = [],
        replayGain: ReplayGainOptions = .init()
    ) {
        self.track = track
        self.location = location
        self.start = start
        self.formats = formats
        self.replayGain = replayGain
    }
}

/// A message from the player to the worker. The cases match the methods of `TrackDecoder`.
package enum PlaybackRequest: Equatable, Codable, Sendable {
    case play(PlaybackItem)
    case append(PlaybackItem)
    case finish
    case stop
}

/// Whether an input can seek, and whether it is a live broadcast.
package enum Seekability: String, Codable, Sendable {
    /// A file, or an HTTP resource of known length.
    case seekable
    /// An HTTP response of unknown length that is not identified as a broadcast. It can pause, but cannot seek.
    case sequential
    /// A broadcast, which continues during a pause.
    case live
}

/// The properties of an opened track, and of the processing that the worker applies.
package struct DecodedTrack: Equatable, Codable, Sendable {
    package var codec: String
    package var sourceFormat: StreamFormat
    /// The depth of lossless integer samples; nil for lossy and floating-point sources.
    package var sourceBits: Int?
    /// The format of the samples that the worker sends.
    package var format: StreamFormat
    package var gain: Double
    package var duration: Double?
    /// Whether audio may lie beyond `duration`, as in a variable-rate MP3 that has not been scanned yet.
    package var isDurationEstimated = false
    package var chapters: [Chapter]
    package var seekability = Seekability.seekable
    /// The average bit rate, in bits per second.
    package var bitRate: Int?
    /// The packing of the samples if they are DSD, or nil for PCM.
    package var dsdFormat: AudioFormat?
    /// The duration in seconds of the crossfade with the previous track.
    package var overlap = 0.0
    package var speed = 1.0

    package init(
        codec: String, sourceFormat: StreamFormat, sourceBits: Int?, format: StreamFormat, gain: Double = 1,
        duration: Double? = nil, chapters: [Chapter] = []
    ) {
        self.codec = codec
        self.sourceFormat = sourceFormat
        self.sourceBits = sourceBits
        self.format = format
        self.gain = gain
        self.duration = duration
        self.chapters = chapters
    }

    package var encoding: SourceEncoding {
        get { SourceEncoding(codec: codec, format: sourceFormat, bits: sourceBits, bitRate: bitRate) }
        set {
            codec = newValue.codec
            sourceFormat = newValue.format
            sourceBits = newValue.bits
            bitRate = newValue.bitRate
        }
    }

    /// Whether the file holds DSD, converted or not.
    package var isDSDSource: Bool { codec.hasPrefix("dsd") || codec == "dst" }
    /// Whether the samples are bit-identical to those in the file.
    package var isExact: Bool { sourceBits != nil && format == sourceFormat && gain == 1 && speed == 1 }
    /// The number of significant bits in each 32-bit sample.
    package var bits: Int { isExact ? sourceBits ?? 32 : 32 }
}

/// The properties of a source that can change within a track.
package struct SourceEncoding: Equatable, Codable, Sendable {
    package var codec: String
    package var format: StreamFormat
    package var bits: Int?
    package var bitRate: Int?

    package init(codec: String, format: StreamFormat, bits: Int?, bitRate: Int?) {
        self.codec = codec
        self.format = format
        self.bits = bits
        self.bitRate = bitRate
    }
}

/// A message from the worker to the player, other than samples.
package enum PlaybackEvent: Equatable, Codable, Sendable {
    /// A heartbeat during slow work.
    case progress
    case started(DecodedTrack)
    /// The exact duration, which replaces an estimate.
    case duration(Double)
    /// The current stream title of a station. An empty string clears it.
    case liveTitle(String)
    /// A change of the source's encoding. The format of the samples stays the same.
    case encoding(SourceEncoding)
    /// The end of the track, with an error if it was not decoded completely.
    case ended(error: TactusError?)
    /// The reply to `finish`, sent after the last samples.
    case finished
}

/// One message in either direction. On the wire, its payload ends with the generation, in four bytes.
package enum PlaybackMessage {
    /// The maximum number of samples in one message.
    package static let sampleLimit = 16384

    case request(PlaybackRequest)
    case event(PlaybackEvent)
    /// Whole frames of interleaved, left-justified 32-bit samples.
    case samples(ArraySlice<UInt8>)

    package func encoded(generation: UInt32) -> WorkerMessage {
        let trailer = withUnsafeBytes(of: generation, Array.init)
        var message =
            switch self {
            case .request(let request): WorkerMessage(kind: 0, encoding: request)
            case .event(let event): WorkerMessage(kind: 1, encoding: event)
            case .samples(let bytes): WorkerMessage(kind: 2, payload: Array(bytes))
            }
        message.payload += trailer
        return message
    }

    package static func decode(_ message: WorkerMessage) throws(TactusError) -> (generation: UInt32, PlaybackMessage) {
        var malformed: TactusError {
            TactusError(
                "invalid playback message: kind \(message.kind), \(message.payload.count) bytes", code: .invalidData)
        }
        guard message.payload.count >= 4 else { throw malformed }
        let generation = message.payload.suffix(4).withUnsafeBytes { $0.loadUnaligned(as: UInt32.self) }
        let body = message.payload.dropLast(4)
        var text: WorkerMessage { WorkerMessage(kind: message.kind, payload: Array(body)) }
        switch message.kind {
        case 0: return (generation, .request(try text.decode(PlaybackRequest.self)))
        case 1: return (generation, .event(try text.decode(PlaybackEvent.self)))
        case 2 where body.count <= 4 * sampleLimit: return (generation, .samples(body))
        default: throw malformed
        }
    }
}

extension PlaybackItem {
    package func accepts(_ format: StreamFormat) -> Bool { formats.isEmpty || formats.contains(format) }
}
