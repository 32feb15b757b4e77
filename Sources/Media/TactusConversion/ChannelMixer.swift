/// A mixing matrix from one channel layout to another. A downmix follows ITU-R BS.775, scaled so that it cannot clip.
struct ChannelMixer {
    private typealias Speaker = ChannelLayout.Speaker

    let source: ChannelLayout
    /// For each output channel, the weight of each input channel.
    private let weights: [[Double]]

    init(from source: ChannelLayout, to target: ChannelLayout) {
        let outputs = target.speakers
        let routes = source.speakers.map { Self.routes(of: $0, among: outputs, isMono: source.count == 1) }
        let rows = outputs.map { output in routes.map { route in output.flatMap { route[$0] } ?? 0 } }
        let maxSum = rows.map { $0.reduce(0, +) }.reduce(1, max)
        self.source = source
        weights = rows.map { row in row.map { $0 / maxSum } }
    }

    func mix(_ input: [Double]) -> [Double] {
        let inputs = source.count
        let frames = input.count / inputs
        var output = [Double](repeating: 0, count: frames * weights.count)
        for (to, row) in weights.enumerated() {
            for (from, weight) in row.enumerated() where weight != 0 {
                for frame in 0..<frames { output[frame * weights.count + to] += weight * input[frame * inputs + from] }
            }
        }
        return output
    }

    /// Returns the output weights for `speaker`: the first candidate whose speakers are all among `outputs`.
    private static func routes(of speaker: Speaker?, among outputs: [Speaker?], isMono: Bool) -> [Speaker: Double] {
        let halfPower = 0.5.squareRoot()
        let candidates: [[Speaker: Double]] =
            switch speaker {
            case _ where isMono: [[.left: 1, .right: 1]]
            case .left, .leftOfCentre: [[.left: 1], [.centre: halfPower]]
            case .right, .rightOfCentre: [[.right: 1], [.centre: halfPower]]
            case .centre: [[.centre: 1], [.left: halfPower, .right: halfPower]]
            case .subwoofer: [[.subwoofer: 1]]
            case .backLeft: [[.backLeft: 1], [.sideLeft: 1], [.left: halfPower], [.centre: 0.5]]
            case .backRight: [[.backRight: 1], [.sideRight: 1], [.right: halfPower], [.centre: 0.5]]
            case .sideLeft: [[.sideLeft: 1], [.backLeft: 1], [.left: halfPower], [.centre: 0.5]]
            case .sideRight: [[.sideRight: 1], [.backRight: 1], [.right: halfPower], [.centre: 0.5]]
            case .back:
                [
                    [.back: 1], [.backLeft: halfPower, .backRight: halfPower], [.left: 0.5, .right: 0.5],
                    [.centre: 0.5],
                ]
            case nil: [[.left: 0.5, .right: 0.5], [.centre: 0.5]]
            }
        return candidates.first { $0.keys.allSatisfy(outputs.contains) } ?? [:]
    }
}
