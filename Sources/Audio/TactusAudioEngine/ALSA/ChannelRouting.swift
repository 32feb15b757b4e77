import CALSA

/// A speaker position. The cases are in WAV channel order, which the worker delivers.
enum Speaker: Int {
    case frontLeft, frontRight, centre, subwoofer, rearLeft, rearRight, sideLeft, sideRight

    init?(alsaPosition: UInt32) {
        let positions = [
            SND_CHMAP_FL, SND_CHMAP_FR, SND_CHMAP_FC, SND_CHMAP_LFE, SND_CHMAP_RL, SND_CHMAP_RR, SND_CHMAP_SL,
            SND_CHMAP_SR,
        ]
        guard let index = positions.firstIndex(where: { $0.rawValue == alsaPosition & 0xFFFF }) else { return nil }
        self.init(rawValue: index)
    }
}

/// The mapping from a stream's channels to a device's.
enum ChannelRouting {
    /// ALSA's channel order for 5.1 and 7.1, for drivers that report no channel map.
    private static let defaultSpeakers: [Speaker] = [
        .frontLeft, .frontRight, .rearLeft, .rearRight, .centre, .subwoofer, .sideLeft, .sideRight,
    ]

    /// Returns whether `channels` can be routed without mixing. Layouts other than mono, stereo, 5.1 and 7.1 are
    /// ambiguous.
    static func canRoute(_ channels: Int, toCardWith cardChannels: Int) -> Bool {
        channels <= 2 ? cardChannels >= channels : channels == cardChannels && (channels == 6 || channels == 8)
    }

    /// Returns the stream channel for each device channel, or -1 for silence. Mono goes to both front speakers.
    static func sources(for channels: Int, cardChannels: Int, speakers: [Speaker?]?) -> [Int] {
        if channels <= 2 { return (0..<cardChannels).map { $0 < 2 ? min($0, channels - 1) : -1 } }
        // A 5.1 card may label its surround pair as rear or side, so side (6, 7) is mapped to rear (4, 5).
        let named = speakers?.compactMap { $0?.rawValue }.map { $0 >= channels ? $0 - 2 : $0 }
        if let named, named.sorted() == Array(0..<channels) { return named }
        return defaultSpeakers.prefix(channels).map(\.rawValue)
    }
}
