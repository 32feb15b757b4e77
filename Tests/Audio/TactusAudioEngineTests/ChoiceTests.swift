import TactusCore
import TactusMedia
import TactusWorkerProtocol
import Testing

@testable import TactusAudioEngine

@Suite struct CardChoiceTests {
    private let cards = [
        ALSACard(number: 0, id: "Headphones", name: "Jack", kind: .jack),
        ALSACard(number: 1, id: "vc4hdmi0", name: "HDMI 0", kind: .hdmi, isConnected: false),
        ALSACard(number: 2, id: "vc4hdmi1", name: "HDMI 1", kind: .hdmi),
        ALSACard(number: 3, id: "DAC", name: "USB DAC", kind: .usb),
        ALSACard(number: 4, id: "sndrpihifiberry", name: "HAT", kind: .hat),
    ]

    private func device(_ choice: Path, remembered: String? = nil, among cards: [ALSACard]) throws -> String {
        try OutputDevice(OutputSpec(choice), remembered: remembered) { cards }.identifier
    }

    @Test func autoPrefersAHATThenUSBThenConnectedHDMIThenTheJack() throws {
        let chosen = try (2...5).reversed().map { try device("auto", among: cards.prefix($0).shuffled()) }
        #expect(
            chosen == [
                "hw:CARD=sndrpihifiberry,DEV=0", "hw:CARD=DAC,DEV=0", "hdmi:CARD=vc4hdmi1,DEV=0",
                "hw:CARD=Headphones,DEV=0",
            ])
    }

    @Test(arguments: ["auto", "hw:3", "hw:CARD=DAC,DEV=0"] as [Path])
    func aCardIsFoundByItsIDAndNeverReplacedByAnother(choice: Path) throws {
        var shuffled = cards
        shuffled[3].number = 0
        shuffled[0].number = 3
        #expect(OutputDevice.cardID(in: try device(choice, remembered: "DAC", among: shuffled)) == "DAC")
        shuffled.remove(at: 3)
        #expect { try device(choice, remembered: "DAC", among: shuffled) } throws: {
            "\($0)".hasPrefix("The sound card DAC is not connected")
        }
    }

    @Test(
        arguments: [
            ("DAC", "hw:CARD=DAC,DEV=0"), ("plughw:3,1", "plughw:DAC,1"), ("hw:2", "hdmi:CARD=vc4hdmi1,DEV=0"),
            ("default", "default"), ("file:FILE=/tmp/a", "file:FILE=/tmp/a"), ("wav:a", "wav:a"), ("none", "none"),
        ] as [(Path, String)])
    func namesLeadToDevices(choice: Path, expected: String) throws {
        #expect(try device(choice, among: cards) == expected)
    }

    @Test func cardsAreToldApartByBusAndName() {
        #expect(ALSACard.kind(id: "vc4hdmi0", deviceName: "MAI PCM i2s-hifi-0", bus: "platform") == .hdmi)
        #expect(ALSACard.kind(id: "Headphones", deviceName: "bcm2835 Headphones", bus: "platform") == .jack)
        #expect(ALSACard.kind(id: "IQaudIODAC", deviceName: "IQaudIO DAC HiFi", bus: "platform") == .hat)
        #expect(ALSACard.kind(id: "Loopback", deviceName: "Loopback PCM", bus: "platform") == .virtual)
        #expect(ALSACard.kind(id: "Intel", deviceName: "Generic Analog", bus: "pci") == .jack)
    }
}

@Suite struct FormatChoiceTests {
    @Test(arguments: [(44100, 44100), (22050, 44100), (88200, 96000), (192000, 96000), (176400, 44100), (35467, 44100)])
    func theRateIsKeptOrTheBestOtherTaken(source: Int, expected: Int) {
        let accepted = [44100, 48000, 96000].map { StreamFormat(rate: $0, channels: 2) }
        #expect(
            StreamFormat(rate: source, channels: 6).nearest(among: accepted)
                == StreamFormat(rate: expected, channels: 2))
    }

    @Test(
        arguments: [
            (16, [.s32, .s16], .s16), (16, [.s32, .s24Packed], .s24Packed), (24, [.s16, .s24, .s32], .s24),
            (20, [.s16, .s32], .s32), (32, [.s16, .s24Packed], .s24Packed), (nil, [.s16, .s32], .s32),
        ] as [(Int?, [AudioFormat.Sample], AudioFormat.Sample)])
    func theDepthIsTheFilesOwnWherePossible(bits: Int?, offered: [AudioFormat.Sample], expected: AudioFormat.Sample) {
        let shape = StreamFormat(rate: 48000, channels: 2)
        var support = FormatSupport.only(offered.map { AudioFormat(rate: 48000, channels: 2, sample: $0) })
        #expect(
            support.choose(for: DecodedTrack(codec: "", sourceFormat: shape, sourceBits: bits, format: shape)).sample
                == expected)
    }

    @Test func channelsReachTheRightSpeakers() {
        #expect(ChannelRouting.sources(for: 1, cardChannels: 2, speakers: nil) == [0, 0])
        #expect(ChannelRouting.sources(for: 2, cardChannels: 4, speakers: nil) == [0, 1, -1, -1])
        #expect(ChannelRouting.sources(for: 6, cardChannels: 6, speakers: nil) == [0, 1, 4, 5, 2, 3])
        let usb: [Speaker] = [.frontLeft, .frontRight, .centre, .subwoofer, .sideLeft, .sideRight]
        #expect(ChannelRouting.sources(for: 6, cardChannels: 6, speakers: usb) == [0, 1, 2, 3, 4, 5])
    }
}

@Suite struct LevelTests {
    @Test(arguments: [-20.0...0, -103.5...0, -99999.99...0]) func aMixerLevelMapsBackToItsVolume(
        range: ClosedRange<Double>
    ) {
        let levels = (0...100).map { VolumeCurve.decibels(volume: $0, in: range) }
        #expect(levels == levels.sorted())
        #expect(abs(levels[100]) < 1e-9)
        #expect(levels.map { VolumeCurve.volume(decibels: $0, in: range) } == Array(0...100))
    }

    @Test func replayGainPrefersItsModeAndNeverClips() {
        var tags = FileTags.ReplayGain()
        #expect(ReplayGainOptions(mode: .track, preamp: 6).gain(for: tags) == 1)
        tags.trackGain = -20
        #expect(ReplayGainOptions(mode: .album).gain(for: tags) == 0.1)
        #expect(ReplayGainOptions(mode: .off).gain(for: tags) == 1)
        tags.albumGain = 12
        #expect(ReplayGainOptions(mode: .album).gain(for: tags) == 1)
        tags.albumPeak = 0.5
        #expect(ReplayGainOptions(mode: .album).gain(for: tags) == 2)
        #expect(ReplayGainOptions(mode: .track, preamp: -20).gain(for: tags) == 0.01)
    }
}
