/// Converts planar samples to interleaved frames.
func interleave<Input, Output: Numeric>(
    channels: Int, frames: Int, plane: (_ channel: Int) -> UnsafePointer<Input>?, convert: (Input) -> Output
) -> [Output] {
    var samples = [Output](repeating: 0, count: channels * frames)
    samples.withUnsafeMutableBufferPointer { samples in
        for channel in 0..<channels {
            guard var input = plane(channel), var output = samples.baseAddress?.advanced(by: channel) else { continue }
            let end = input + frames
            while input != end {
                output.pointee = convert(input.pointee)
                input += 1
                output += channels
            }
        }
    }
    return samples
}
