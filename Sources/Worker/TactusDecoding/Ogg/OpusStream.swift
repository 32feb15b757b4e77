import COgg
import Glibc

/// An Opus stream in libopusfile, which applies the header's output gain.
final class OpusStream: OggStream {
    /// A pre-roll of 0.5 s at 48 kHz. After libopusfile's own 80 ms, the decoder has not audibly converged.
    static let prerollFrameCount: Int64 = 24000
    private static let maxPacketFrames = 5760

    let format: SourceFormat
    let frameCount: Int64
    private let cursor: FileCursor
    private let handle: OpaquePointer
    private let channelMap: [Int]

    init?(_ cursor: FileCursor) {
        var callbacks = OpusFileCallbacks(
            read: { Int32(clamping: unretained($0, as: FileCursor.self).read(into: $1, count: Int($2))) },
            seek: { unretained($0, as: FileCursor.self).seek(Int64($1), from: $2) < 0 ? -1 : 0 },
            tell: { opus_int64(unretained($0, as: FileCursor.self).offset) }, close: nil)
        guard let handle = op_open_callbacks(cursor.context, &callbacks, nil, 0, nil) else { return nil }
        self.cursor = cursor
        self.handle = handle
        let bitRate = Int(op_bitrate(handle, -1))
        // The header's gain is in 256ths of a decibel.
        let outputGain = Double(op_head(handle, 0)?.pointee.output_gain ?? 0)
        format = SourceFormat(
            codec: "opus", rate: 48000, channels: Int(op_channel_count(handle, 0)), bits: nil,
            bitRate: bitRate > 0 ? bitRate : nil, headerGain: pow(10, outputGain / 256 / 20))
        frameCount = op_pcm_total(handle, -1)
        channelMap = Self.channelOrder(ofChannels: format.channels)
    }

    deinit { op_free(handle) }

    func read() -> [Float]? {
        let channels = channelMap.count
        let capacity = Self.maxPacketFrames * channelMap.count
        var frames: Int32 = 0
        let samples = [Float](unsafeUninitializedCapacity: capacity) { buffer, count in
            frames = op_read_float(handle, buffer.baseAddress, Int32(capacity), nil)
            count = op_channel_count(handle, -1) == channels ? max(0, Int(frames)) * channels : 0
        }
        if frames == OP_HOLE || frames == OP_EBADPACKET { return [] }
        guard !samples.isEmpty else { return nil }
        return channels <= 2 ? samples : samples.indices.map { samples[$0 - $0 % channels + channelMap[$0 % channels]] }
    }

    func seek(toFrame frame: Int64) -> Bool { op_pcm_seek(handle, frame) == 0 }
}
