import PlayerTestSupport
import TactusPlayerAPI
import TestSupport
import Testing

@testable import TactusReceivers

@MainActor @Suite struct ReceiverSourceTests {
    let fixture: PlayerFixture
    let sender: FakeSender

    init() async throws {
        fixture = try PlayerFixture()
        sender = try FakeSender(on: fixture)
        try await fixture.play(fixture.track("a", .steady(-5000, seconds: 30)))
        await fixture.advance(0.5)
    }

    @Test func itsSamplesArriveUnchangedAndOneCommandReturnsToTheQueue() async throws {
        await sender.play(.counting(from: 2, seconds: 2))
        #expect((fixture.status.source.id, fixture.status.state, fixture.status.latency) == ("airplay", .playing, 0.3))
        #expect(try fixture.recording.samples.contains(Array(100...12000)))
        try await fixture.send(.resumeQueue)
        #expect((fixture.status.source, fixture.status.position, sender.commands) == (.queue, 0.58, [.pause]))
        await sender.play(.counting(from: 2, seconds: 1))
        #expect(fixture.status.source == .queue, "a sender that goes on regardless does not take it again")
    }

    @Test func nothingStartsWhenItPausesOrLeaves() async {
        await sender.play(.counting(seconds: 1))
        await sender.stopSending()
        #expect(
            (fixture.status.source, fixture.status.state, fixture.status.output.underruns) == (
                AirPlayReceiver.descriptor, .paused, 0
            ))
        sender.source.senderLeft()
        await fixture.advance(5)
        #expect((fixture.status.source, fixture.status.state, fixture.status.position) == (.queue, .paused, 0.58))
    }

    @Test func aSourceThatIsReleasedAsItsSamplesStartDoesNotClaimTheOutput() async throws {
        try FakeSender(A2DPReceiver.descriptor, on: fixture).send([0, 0x40])
        await fixture.advance(0.1)
        #expect((fixture.status.source, fixture.status.state) == (.queue, .playing))
    }

    @Test func theNewestOfTwoSendersWins() async throws {
        let second = try FakeSender(A2DPReceiver.descriptor, on: fixture)
        await sender.play(.counting(seconds: 0.5))
        await second.play(.counting(seconds: 0.5))
        #expect((fixture.status.source, sender.commands) == (A2DPReceiver.descriptor, [.pause]))
    }

    @Test func silenceOrTheChimeOfAMessageTakesNothingOver() async {
        await sender.play(.steady(1, seconds: 1))
        sender.source.isSenderPaused = true
        await sender.play(.counting(seconds: 0.5))
        #expect((fixture.status.source, fixture.status.state) == (.queue, .playing))
    }

    @Test func aSenderThatMayNotPlayIsNotHeard() async throws {
        sender.mayPlay = false
        await sender.play(.counting(seconds: 1))
        #expect(fixture.status.source == .queue && sender.commands == [.pause])
        #expect(try Set(fixture.recording.samples) == [-5000])
    }

    @Test func aPolicyChangeStopsASenderThatMayNoLongerPlay() async {
        await sender.play(.counting(seconds: 0.5))
        sender.mayPlay = false
        sender.policyChanges.emit()
        #expect(fixture.status.source == .queue && sender.commands == [.pause])
    }

    @Test func aNewKindOfReceiverDescribesItselfAndItsCapabilities() async throws {
        let descriptor = SourceDescriptor(receiverID: "upnp", title: "UPnP")
        let renderer = try FakeSender(descriptor, on: fixture)
        await renderer.play(.counting(seconds: 0.5))
        #expect(try await fixture.errorFromSending(.seek(.seconds(5)))?.code == .unsupported)
        renderer.source.remoteCapabilities = .all
        try await fixture.send(.seek(.seconds(5)))
        #expect(fixture.status.source == descriptor && renderer.commands == [.seek(.seconds(5))])
    }

    @Test func pauseSilencesASenderThatTakesNoCommands() async throws {
        sender.source.remoteControl = nil
        await sender.play(.counting(seconds: 1))
        #expect(fixture.status.capabilities.isEmpty)
        try await fixture.send(.pause)
        await fixture.advance(0.2)
        let count = try fixture.recording.samples.count
        await sender.play(.counting(seconds: 1))
        #expect(try fixture.recording.samples.count == count && fixture.status.state == .paused)
    }

    @Test(arguments: [true, false]) func afterTheSleepTimerOnlyASenderThatObeyedCanStartAgain(obeys: Bool) async throws
    {
        await sender.play(.steady(900, seconds: 0.5))
        try await fixture.send(.setSleepTimer(.seconds(1)))
        await sender.play(.steady(900, seconds: obeys ? 2 : 20))
        await sender.stopSending()
        await sender.play(.steady(900, seconds: 0.5))
        #expect(fixture.status.state == (obeys ? .playing : .paused))
        sender.source.senderStarted()
        #expect(fixture.status.state == .playing)
    }

    @Test(arguments: [80, 500, 1000]) func aCardsBufferOfAnyLengthLeavesNoGap(milliseconds: Int) async throws {
        let fixture = try PlayerFixture { settings, _ in settings.audioBuffer = .milliseconds(milliseconds) }
        let sender = try FakeSender(on: fixture)
        await sender.play(.counting(from: 2, seconds: 3))
        #expect(try fixture.status.output.underruns == 0 && fixture.recording.samples.contains(Array(100...20000)))
    }

    @Test func aSendersMuteComesBackToTheSameVolume() async throws {
        try await fixture.send(.setVolume(10))
        sender.source.volume.senderVolumeChanged(to: 1)
        await sender.play(.steady(900, seconds: 4))
        for (level, volume) in [(0.0, 0), (1, 10)] {
            sender.source.volume.senderVolumeChanged(to: level)
            #expect(fixture.status.volume == volume)
        }
    }

    @Test func metadataIsTruncatedAndSanitised() async {
        sender.source.metadata = .init(
            title: "\u{1B}[2J" + String(repeating: "x", count: 5000), artist: "a\nOK", duration: .nan)
        sender.source.setPosition(to: .infinity)
        await sender.play(.counting(seconds: 0.2))
        let track = fixture.status.track
        #expect(track?.title?.count ?? 999 <= 320 && track?.title?.contains("\u{1B}") == false)
        #expect(track?.artist?.contains("\n") == false && fixture.status.duration == nil && fixture.status.position < 1)
    }

    @Test func connectingAtFullVolumeChangesNothingAndThenVolumeFollowsBothWays() async throws {
        fixture.updateSettings { $0.volumeMax = 80 }
        try await fixture.send(.setVolume(20))
        sender.source.volume.senderVolumeChanged(to: 1)
        await sender.play(.counting(seconds: 0.2))
        sender.source.volume.senderVolumeChanged(to: 1)
        #expect((fixture.status.volume, sender.receivedVolumes) == (20, [0.25]))
        sender.source.volume.senderVolumeChanged(to: 0.25)
        await fixture.advance(4)
        sender.source.volume.senderVolumeChanged(to: 0.35)
        #expect((fixture.status.volume, sender.receivedVolumes) == (28, [0.25]))
        try await fixture.send(.setVolume(40))
        #expect(sender.receivedVolumes == [0.25, 0.5])
        sender.source.volume.senderVolumeChanged(to: 0.5)
        await fixture.advance(2)
        sender.source.volume.senderVolumeChanged(to: 1)
        #expect(fixture.status.volume == 60, "a leap counts for only a quarter of the range")
    }
}

@MainActor @Suite struct DriftTests {
    @Test(arguments: [100.0, -100]) func anHourHasNoGapAndNoGrowingDelay(partsPerMillion: Double) async throws {
        let fixture = try PlayerFixture { settings, _ in
            settings.audioDevice = "none"
            settings.audioBuffer = .milliseconds(200)
        }
        let sender = try FakeSender(on: fixture, rate: 1000)
        let block = Array(Wave.steady(9000, seconds: 0.1, rate: 1000).bytes.dropFirst(44))
        var delays: [Double] = []
        for _ in 0..<36000 {
            sender.send(block)
            delays.append(sender.delay)
            await fixture.advance(0.1 / (1 + partsPerMillion / 1e6))
        }
        #expect(fixture.status.state == .playing && fixture.status.output.underruns == 0)
        // Left alone, it would have moved by 0.36 s.
        let minDelay = try #require(delays[600...].min())
        let maxDelay = try #require(delays[600...].max())
        #expect(minDelay > 0.33 && maxDelay < 0.47)
    }
}
