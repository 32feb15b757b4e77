/// A channel layout, as the channel mask of WAV and FFmpeg, whose bits are in channel order.
package struct ChannelLayout: Equatable, Sendable {
    enum Speaker: Int {
        case left, right, centre, subwoofer, backLeft, backRight, leftOfCentre, rightOfCentre, back, sideLeft, sideRight
    }

    let mask: UInt64

    package init(mask: UInt64) { self.mask = mask }

    /// Creates the default layout of FLAC and WAV for `channels`.
    package init(channels: Int) {
        let defaultMasks: [UInt64] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F]
        mask = defaultMasks.indices.contains(channels - 1) ? defaultMasks[channels - 1] : ~(.max << channels)
    }

    package var count: Int { mask.nonzeroBitCount }

    /// The speaker of each channel, or `nil` for height and other rare positions.
    var speakers: [Speaker?] { (0..<64).filter { mask >> $0 & 1 == 1 }.map(Speaker.init) }
}
