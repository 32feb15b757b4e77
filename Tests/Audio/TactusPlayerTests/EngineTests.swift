import Glibc
import PlayerTestSupport
import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusPlayer

/// The engine with a manual decoder and a manual clock.
@MainActor @Suite struct EngineTests {
    let decoder = ManualDecoder()
    let fixture: PlayerFixture

    init() throws { fixture = try PlayerFixture(.manualDecoder(decoder)) }

    private func hasRecorded(_ samples: ClosedRange<Int32>) -> Bool {
        ManualDecoder.samples(Range(samples)).withUnsafeBytes { expected in
            fixture.recordedBytes.withUnsafeBytes { $0.count == expected.count && sameBytes($0, expected) }
        }
    }

    @Test func thePositionIsThatOfTheSampleBeingHeard() async throws {
        try await fixture.play(decoder.track(1...8000), decoder.track(8001...16000))
        var positions: [[Double]] = []
        for step in [0.25, 0.5, 0.25, 0.125] {
            await fixture.advance(step)
            positions.append([Double(fixture.status.queueIndex ?? -1), fixture.status.position])
        }
        #expect(positions == [[0, 0.25], [0, 0.75], [1, 0], [1, 0.125]])
    }

    @Test(arguments: [8000, 44100, 384_000]) func theRingHoldsFiveSecondsAtAnyRate(rate: Int) async throws {
        try await fixture.play(decoder.track(1...Int32(60 * rate), rate: rate))
        // The decoder is held back within a block of that, and the card has been given its 80 ms.
        let slack = 4096 + rate * 8 / 100
        #expect((5 * rate...5 * rate + slack).contains(decoder.decodedFrameCount))
    }

    @Test func theDecoderWorksInBurstsOfTwoSeconds() async throws {
        try await fixture.play(decoder.track(1...48000 * 60, rate: 48000))
        let atStart = decoder.decodedFrameCount
        await fixture.advance(1.9)
        #expect(decoder.decodedFrameCount == atStart)
        await fixture.advance(0.3)
        #expect(decoder.decodedFrameCount >= atStart + 2 * 48000)
    }

    @Test(arguments: [44100, 384_000]) func aUIThreadThatIsStoppedForTenSecondsCostsNoSound(rate: Int) async throws {
        let length = Int32(3 * rate)
        var tracks = (0..<4).map { decoder.track($0 * length + 1...($0 + 1) * length, rate: rate) }
        tracks.insert(Track(path: "/missing"), at: 3)
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        fixture.manual.isUIStopped = true
        await fixture.advance(10)
        #expect(fixture.skipReasons.isEmpty)
        fixture.manual.isUIStopped = false
        await fixture.advance(0.5)
        #expect((fixture.status.queueIndex, fixture.status.position, fixture.skipReasons) == (4, 1.5, ["no such file"]))
        try await fixture.waitUntilStopped()
        #expect(hasRecorded(1...4 * length))
        #expect(fixture.status.output.underruns == 0)
    }

    @Test func aTrackOnRepeatLoopsWhileTheUIThreadIsStopped() async throws {
        try await fixture.send(.setRepeat(.one))
        try await fixture.play(decoder.track(1...8000))
        fixture.manual.isUIStopped = true
        await fixture.advance(10)
        #expect(try Array(fixture.recording.samples.prefix(80000)) == (0..<10).flatMap { _ in 1...8000 })
    }

    @Test func aDriveThatFallsBehindIsWaitedForAndNoSampleIsLost() async throws {
        decoder.frameBudget = 4000
        try await fixture.play(decoder.track(1...16000))
        await fixture.advance(1)
        // The last 10 ms that had come are spent on the fade out, and are played again as the sound fades in.
        #expect((fixture.status.state, fixture.status.isBuffering, fixture.status.position) == (.playing, true, 0.49))
        #expect(fixture.status.output.underruns == 1)
        decoder.frameBudget = .max
        try await fixture.waitUntilStopped()
        let samples = try fixture.recording.samples
        #expect(Array(samples.prefix(3920)) == Array(1...3920))
        #expect(Array(samples.dropFirst(3920 + 2 * 80)) == Array(4001...16000))
        #expect(fixture.skipReasons.isEmpty)
    }

    @Test func soundWaitsUntilAQuarterOfASecondHasBeenDecoded() async throws {
        decoder.frameBudget = 1999
        try await fixture.play(decoder.track(1...16000))
        await fixture.advance(1)
        #expect(fixture.recordedBytes.isEmpty && fixture.status.position == 0)
        decoder.frameBudget = 1
        await fixture.advance(0.1)
        #expect(fixture.status.position == 0.1)
    }

    @Test func aChangeOfRateInTheRingLosesNoSample() async throws {
        fixture.updateSettings { $0.audioDevice = "none" }
        try await fixture.play(
            decoder.track(1...8000), decoder.track(1...192_000, rate: 96000), decoder.track(2...8001))
        var rates: [Int] = []
        let subscription = fixture.player.statusChanges.observe {
            if let rate = $0.format?.rate, rate != rates.last { rates.append(rate) }
        }
        try await fixture.waitUntilStopped()
        subscription.cancel()
        #expect(rates.suffix(2) == [96000, 8000] && fixture.status.output.underruns == 0)
    }

    @Test func anEditWhileTheNextTrackIsBeingDecodedReplacesIt() async throws {
        decoder.frameBudget = 8100
        try await fixture.play(decoder.track(1...8000), decoder.track(50001...58000))
        await fixture.advance(0.5)
        decoder.frameBudget = .max
        try await fixture.send(.add([decoder.track(8001...9000)], .next), .remove(2..<3))
        try await fixture.waitUntilStopped()
        #expect(hasRecorded(1...9000))
    }

    @Test func aPausedQueueDecodesNothing() async throws {
        try await fixture.send(.add([decoder.track(1...8000)], .end), .seek(.seconds(0.5)))
        await fixture.advance(10)
        #expect(fixture.status.state == .paused && decoder.opened.isEmpty)
    }
}

@MainActor @Suite struct RealTimeEngineTests {
    /// The loop is not run at all, so the two threads must go from one track to the next by themselves.
    @Test func elevenSecondsAt384KilohertzPlayWithTheUIThreadStopped() async throws {
        let fixture = try PlayerFixture(.realTime)
        let length: Int32 = 384_000 * 11 / 2
        let parts = [1..<length + 1, length + 1..<2 * length + 1].map {
            ManualDecoder.samples($0).withUnsafeBytes(Array.init)
        }
        let tracks = try parts.enumerated().map { index, samples in
            var header = Wave(rate: 384_000, bits: 32, samples: []).bytes
            header.replaceSubrange(4..<8, with: withUnsafeBytes(of: UInt32(36 + samples.count), Array.init))
            header.replaceSubrange(40..<44, with: withUnsafeBytes(of: UInt32(samples.count), Array.init))
            return Track(path: try fixture.directory.write(header + samples, to: "\(index).wav"))
        }
        try await fixture.send(.open(TrackList(tracks), .keepingShuffle(from: nil)))
        let expected = parts[0] + parts[1]
        #expect(waitUntil { (try? Files.info(fixture.recordingFile))?.size ?? 0 >= 44 + expected.count })
        #expect(
            expected.withUnsafeBytes { expectedBytes in
                fixture.recordedBytes.withUnsafeBytes { sameBytes($0, expectedBytes) }
            })
    }
}

/// Compares with `memcmp`, which is much faster than `==` in a debug build.
private func sameBytes(_ first: UnsafeRawBufferPointer, _ second: UnsafeRawBufferPointer) -> Bool {
    guard first.count == second.count, let left = first.baseAddress, let right = second.baseAddress else {
        return false
    }
    return memcmp(left, right, first.count) == 0
}
