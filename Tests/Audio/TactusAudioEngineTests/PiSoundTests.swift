import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusAudioEngine

@Suite struct PiSoundTests {
    private func receiver(_ descriptors: [UInt8]...) -> HDMIAudioCapabilities {
        let header: [UInt8] = [0x10, 0, 9, 0, 0x60 | 2, UInt8(descriptors.count) << 4] + Array(repeating: 0, count: 14)
        let parts: [[UInt8]] = [header, Array("TV".utf8), Array(descriptors.joined()), Array(repeating: 0, count: 60)]
        return HDMIAudioCapabilities(eld: Array(parts.joined()))
    }

    /// Stereo to 96 kHz at 24 bits, 5.1 at 48 kHz and 16 bits, and TrueHD, which takes 8 channels at 192 kHz.
    private let stereo: [UInt8] = [9, 0x1F, 7]
    private let surround: [UInt8] = [13, 4, 1]
    private let trueHD: [UInt8] = [0x67, 0x54, 0]

    @Test func aScreenTakesSoundOnlyWithAPCMDescriptor() {
        #expect(
            !receiver().supportsPCM && !receiver(trueHD).supportsPCM && !HDMIAudioCapabilities(eld: [0x10]).supportsPCM)
        #expect(receiver(trueHD, stereo).supportsPCM)
    }

    @Test func hdmiGetsOnlyWhatThePCMDescriptorsName() throws {
        var card = ALSACard(number: 0, id: "vc4hdmi0", name: "vc4-hdmi-0", kind: .hdmi)
        card.receiver = receiver(trueHD, stereo, surround)
        guard case .only(let formats) = try ALSASink(name: "null", on: card).support else {
            throw TactusError("any format")
        }
        #expect(Set(formats.filter { $0.channels == 2 }.map(\.rate)) == [32000, 44100, 48000, 88200, 96000])
        #expect(formats.map(\.sample.bits).max() == 24)
        #expect(formats.filter { $0.channels > 2 } == [AudioFormat(rate: 48000, channels: 6, sample: .s16)])
    }

    @Test func theJackIsStereoAndNeverBitPerfect() throws {
        let card = ALSACard(number: 0, id: "Headphones", name: "bcm2835 Headphones", kind: .jack)
        let sink = try ALSASink(name: "null", on: card)
        #expect(Set(sink.support.streamFormats.map(\.channels)) == [1, 2])
        #expect(sink.processingStep == .piJack)
        #expect(try ALSASink(name: "null").processingStep == nil)
    }

    @MainActor @Test func autoTriesTheNextCardWhenHDMIFailsToOpen() async throws {
        let loop = try EventLoop()
        let output = try AudioOutput(options: OutputOptions(), runtime: ThreadedRuntime(loop: loop))
        output.listCards = {
            [
                ALSACard(number: 90, id: "Screen", name: "HDMI", kind: .hdmi),
                ALSACard(number: 91, id: "Socket", name: "Jack", kind: .jack),
            ]
        }
        output.sinkFactory = { _ in .failure(.noReceiver(name: "HDMI")) }
        output.isPlaying = true
        try await loop.waitUntil { output.error != nil }
        #expect(output.deviceName == "hw:CARD=Socket,DEV=0")
    }

    @Test func theLevelThatALSARestoreWouldSetIsKnown() throws {
        let directory = try TemporaryDirectory()
        let state = """
            state.Amp {
                control.1 { iface MIXER name 'Analogue Playback Volume' value 1 }
                control.2 { iface MIXER name 'Digital Playback Volume' value.0 207 value.1 207 }
            }
            """
        let file = try directory.write(state.utf8, to: "asound.state").description
        #expect(ALSARestore.storedStep(card: "Amp", controls: ["Digital Playback Volume"], in: file) == 207)
        #expect(ALSARestore.storedStep(card: "Amp", controls: ["Analogue Playback Volume"], in: file) == 1)
        #expect(ALSARestore.storedStep(card: "Other", controls: ["Digital Playback Volume"], in: file) == nil)
        withExtendedLifetime(directory) {}
    }
}
