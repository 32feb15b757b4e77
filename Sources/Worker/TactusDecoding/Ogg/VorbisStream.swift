import COgg

/// A Vorbis stream in libvorbisfile.
final class VorbisStream: OggStream {
    static let prerollFrameCount: Int64 = 0

    let format: SourceFormat
    let frameCount: Int64
    private let cursor: FileCursor
    private let handle: UnsafeMutablePointer<OggVorbis_File>
    private let channelMap: [Int]

    init?(_ cursor: FileCursor) {
        let callbacks = ov_callbacks(
            read_func: { buffer, size, count, cursor in
                max(0, unretained(cursor, as: FileCursor.self).read(into: buffer, count: size * count)) / size
            },
            seek_func: { unretained($0, as: FileCursor.self).seek($1, from: $2) < 0 ? -1 : 0 }, close_func: nil,
            tell_func: { Int(unretained($0, as: FileCursor.self).offset) })
        let handle = UnsafeMutablePointer<OggVorbis_File>.allocate(capacity: 1)
        guard ov_open_callbacks(cursor.context, handle, nil, 0, callbacks) == 0, let info = ov_info(handle, 0)?.pointee
        else {
            handle.deallocate()
            return nil
        }
        self.cursor = cursor
        self.handle = handle
        format = SourceFormat(
            codec: "vorbis", rate: info.rate, channels: Int(info.channels), bits: nil,
            bitRate: info.bitrate_nominal > 0 ? info.bitrate_nominal : nil)
        frameCount = ov_pcm_total(handle, -1)
        channelMap = Self.channelOrder(ofChannels: format.channels)
    }

    deinit {
        ov_clear(handle)
        handle.deallocate()
    }

    func read() -> [Float]? {
        var planes: UnsafeMutablePointer<UnsafeMutablePointer<Float>?>?
        let frames = ov_read_float(handle, &planes, 4096, nil)
        if frames == OV_HOLE { return [] }
        guard frames > 0, let planes, Int(ov_info(handle, -1)?.pointee.channels ?? 0) == channelMap.count else {
            return nil
        }
        let plane = { [channelMap] (channel: Int) in UnsafePointer(planes[channelMap[channel]]) }
        return interleave(channels: channelMap.count, frames: frames, plane: plane) { $0 }
    }

    func seek(toFrame frame: Int64) -> Bool { ov_pcm_seek(handle, frame) == 0 }
}
