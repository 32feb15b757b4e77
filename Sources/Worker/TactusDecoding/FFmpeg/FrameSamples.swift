import CFFmpeg
import TactusConversion

/// The sample type of an FFmpeg frame.
enum SampleType {
    case unsigned8, signed16, signed32, float, double

    init?(of frame: AVFrame) {
        switch AVSampleFormat(frame.format) {
        case AV_SAMPLE_FMT_U8, AV_SAMPLE_FMT_U8P: self = .unsigned8
        case AV_SAMPLE_FMT_S16, AV_SAMPLE_FMT_S16P: self = .signed16
        case AV_SAMPLE_FMT_S32, AV_SAMPLE_FMT_S32P: self = .signed32
        case AV_SAMPLE_FMT_FLT, AV_SAMPLE_FMT_FLTP: self = .float
        case AV_SAMPLE_FMT_DBL, AV_SAMPLE_FMT_DBLP: self = .double
        default: return nil
        }
    }

    var integerBits: Int? {
        switch self {
        case .unsigned8: 8
        case .signed16: 16
        case .signed32: 32
        case .float, .double: nil
        }
    }
}

extension SampleBlock {
    init(_ frame: AVFrame) throws(MediaError) {
        let rate = Int(frame.sample_rate)
        let channels = Int(frame.ch_layout.nb_channels)
        try Self.validate(rate: rate, channels: channels)
        let samples: Samples =
            switch SampleType(of: frame) {
            case .unsigned8: .integers(frame.interleaved { (sample: UInt8) in (Int32(sample) - 128) &<< 24 })
            case .signed16: .integers(frame.interleaved { (sample: Int16) in Int32(sample) &<< 16 })
            case .signed32: .integers(frame.interleaved { (sample: Int32) in sample })
            case .float: .floats(frame.interleaved { (sample: Float) in sample })
            case .double: .floats(frame.interleaved { (sample: Double) in Float(sample) })
            case nil: throw .unsupported("64-bit integer audio")
            }
        let stated = ChannelLayout(mask: frame.ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? frame.ch_layout.u.mask : 0)
        self.init(
            rate: rate, layout: stated.count == channels ? stated : ChannelLayout(channels: channels), samples: samples)
    }
}

extension AVFrame {
    fileprivate func interleaved<Input, Output: Numeric>(_ convert: (Input) -> Output) -> [Output] {
        let channels = Int(ch_layout.nb_channels)
        let frames = Int(nb_samples)
        let isPlanar = format >= AV_SAMPLE_FMT_U8P.rawValue
        return interleave(
            channels: isPlanar ? channels : 1, frames: isPlanar ? frames : frames * channels,
            plane: { UnsafeRawPointer(extended_data[$0])?.assumingMemoryBound(to: Input.self) }, convert: convert)
    }
}
