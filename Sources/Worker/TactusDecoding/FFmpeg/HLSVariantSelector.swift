import CFFmpeg

/// A selector of the audio stream in an HLS master playlist. FFmpeg's own choice ignores the variants' bandwidth.
struct HLSVariantSelector {
    private struct Candidate {
        let stream: UnsafeMutablePointer<AVStream>
        /// The highest `BANDWIDTH` of the variants that contain the stream.
        let bandwidth: Int
        /// Whether its segments also carry video.
        let isMuxed: Bool

        var parameters: AVCodecParameters { stream.pointee.codecpar.pointee }
        /// A sort key that prefers stereo to surround, then higher bandwidth, then a group's `DEFAULT` rendition.
        var rank: (Int, Int, Int32) {
            let isDefault = stream.pointee.disposition & AV_DISPOSITION_DEFAULT
            return (parameters.ch_layout.nb_channels > 2 ? 0 : 1, bandwidth, isDefault)
        }
    }

    /// The limit in bits per second for a variant with video, which is downloaded whole. Above it the audio rarely
    /// improves.
    private static let maxMuxedBandwidth = 2_000_000

    let context: UnsafeMutablePointer<AVFormatContext>
    let ffmpeg: FFmpeg
    let videoStreamIndexes: Set<Int32>

    /// Returns the best of `audioStreams`. Nil if the input is not HLS or has no decodable audio.
    func selectStream(from audioStreams: [UnsafeMutablePointer<AVStream>]) -> UnsafeMutablePointer<AVStream>? {
        guard String(cString: context.pointee.iformat.pointee.name) == "hls" else { return nil }
        let candidates = audioStreams.map(makeCandidate).filter {
            ffmpeg.avcodec_find_decoder($0.parameters.codec_id) != nil
        }
        if let best = candidates.filter({ !$0.isMuxed }).max(by: { $0.rank < $1.rank }) { return best.stream }
        // Every variant has video. Their audio bit rates are unknown, but rise with the bandwidth.
        let best = candidates.filter { $0.bandwidth <= Self.maxMuxedBandwidth }.max { $0.rank < $1.rank }
        return (best ?? candidates.min { $0.bandwidth < $1.bandwidth })?.stream
    }

    private func makeCandidate(_ stream: UnsafeMutablePointer<AVStream>) -> Candidate {
        let variants = context.programs.filter { $0.streamIndexes.contains(stream.pointee.index) }
        let bandwidths = variants.compactMap {
            ffmpeg.value(of: "variant_bitrate", in: $0.metadata).flatMap { Int($0) }
        }
        // FFmpeg stores the NAME of an `#EXT-X-MEDIA` rendition, which has segments of its own, as `comment`.
        let isRendition = ffmpeg.value(of: "comment", in: stream.pointee.metadata) != nil
        let hasVideo = variants.allSatisfy { !videoStreamIndexes.isDisjoint(with: $0.streamIndexes) }
        return Candidate(stream: stream, bandwidth: bandwidths.max() ?? 0, isMuxed: hasVideo && !isRendition)
    }
}
