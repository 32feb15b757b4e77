import PlayerTestSupport
import TactusAudioEngine
import TactusCore
import TactusMedia
import TestSupport
import Testing

@MainActor @Suite struct DSDTests {
    let fixture: PlayerFixture
    /// A quarter of a second and a little, which is no whole number of DSF's blocks.
    let channels: [[UInt8]]

    init() throws {
        fixture = try PlayerFixture { settings, _ in
            settings.audioDSD = .dop
            settings.audioBass = 6
        }
        var random = SeededRandom(seed: 1)
        channels = (0..<2).map { _ in (0..<90000).map { _ in UInt8(truncatingIfNeeded: random.next()) | 2 } }
    }

    private func track(_ name: Path) throws -> Track {
        Track(
            path: try fixture.directory.write(
                name.fileExtension == "dsf" ? DSDAudio.dsf(channels) : DSDAudio.dff(channels), to: name))
    }

    /// The bytes of each channel, once its markers have been checked.
    private func recordedChannels() throws -> [[UInt8]] {
        let wave = try fixture.recording
        return (0..<2).map { side in
            let samples = wave.channel(side).samples
            #expect(samples.enumerated().allSatisfy { $1 >> 16 & 0xFF == ($0 % 2 == 0 ? 0x05 : 0xFA) })
            return samples.flatMap { [UInt8($0 >> 8 & 0xFF), UInt8($0 & 0xFF)] }
        }
    }

    @Test func bothKindsOfFileGoOutByteForBytePastTheEqualiser() async throws {
        try await fixture.play(track("a.dsf"), track("b.dff"))
        #expect(
            fixture.status.isBitPerfect && fixture.status.format?.dsd == .dop && fixture.status.format?.rate == 176_400)
        try await fixture.waitUntilStopped()
        #expect(try recordedChannels() == channels.map { $0 + $0 })
    }

    @Test func aPauseIsSilenceWithNoFade() async throws {
        try await fixture.play(track("a.dsf"))
        await fixture.advance(0.03)
        try await fixture.send(.pause)
        await fixture.advance(0.3)
        try await fixture.send(.play)
        try await fixture.waitUntilStopped()
        // No byte of the music is that of silence.
        let left = try recordedChannels()[0]
        #expect(left.contains(0x69) && left.filter { $0 != 0x69 } == channels[0])
    }

    @Test(arguments: [true, false]) func itIsConvertedWhereOnlySoftwareCouldApplyTheVolumeLimitOrItIsOff(isCapped: Bool)
        async throws
    {
        fixture.updateSettings { if isCapped { $0.volumeMax = 80 } else { $0.audioDSD = nil } }
        try await fixture.play(track("a.dsf"))
        #expect(fixture.status.format != nil && fixture.status.format?.dsd == nil && !fixture.status.isBitPerfect)
    }

    @Test func turningTheVolumeDownConvertsItFromThere() async throws {
        fixture.updateSettings { $0.audioDevice = "none" }
        try await fixture.play(track("a.dsf"))
        #expect(fixture.status.format?.dsd == .dop)
        try await fixture.send(.setVolume(50))
        try await fixture.wait { fixture.status.format != nil && fixture.status.format?.dsd == nil }
        #expect(fixture.status.state == .playing && fixture.status.processingSteps.contains(.softwareVolume))
    }

    /// Writes `channels` as files that end at `endIndexes`, in the formats that `extensions` names.
    private func writeParts(endingAt endIndexes: [Int], extensions: [String]) throws -> [Path] {
        try zip(zip([0] + endIndexes, endIndexes), extensions).map { bounds, suffix in
            let part = channels.map { Array($0[bounds.0..<bounds.1]) }
            return try fixture.directory.write(
                suffix == "dsf" ? DSDAudio.dsf(part) : DSDAudio.dff(part), to: "\(bounds.0)-\(bounds.1).\(suffix)")
        }
    }

    @Test func tracksThatEndInsideAFrameJoinWithoutPadding() async throws {
        let parts = try writeParts(endingAt: [5001, 10001, 15002, 20003], extensions: ["dsf", "dff", "dsf", "dsf"])
        try await fixture.send(.open(TrackList(parts.map { Track(path: $0) }), .keepingShuffle(from: nil)))
        try await fixture.waitUntilStopped()
        #expect(try recordedChannels() == channels.map { $0.prefix(20003) + [0x69] })
    }

    @Test(arguments: [["dsf", "dsf"], ["dff", "dff"], ["dsf", "dff"]])
    func convertedTracksJoinAsOneSignal(extensions: [String]) throws {
        func convert(_ files: [Path]) throws -> [Double] {
            let output = fixture.directory.path / "converted.wav"
            try WAVExport.run(files: files, to: output, worker: Fixtures.mediaWorker) { _, _ in }
            let wave = try Wave(reading: output)
            let samples = wave.channel(0).samples.map { Double($0) / Double(1 << (wave.bits - 1)) }
            // A moving average keeps the audible band, without the noise that DSD has above it.
            return (16..<samples.count).map { samples[$0 - 16..<$0].reduce(0, +) / 16 }
        }
        let expected = try convert(writeParts(endingAt: [10000], extensions: extensions))
        let actual = try convert(writeParts(endingAt: [5001, 10000], extensions: extensions))
        #expect(actual.count == expected.count)
        #expect(try #require(zip(actual, expected).map { abs($0 - $1) }.max()) < 0.001)
    }
}
