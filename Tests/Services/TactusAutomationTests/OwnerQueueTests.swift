import TactusAutomation
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusServices
import Testing

/// Tests that the owner's queue survives a selection by a caller without the `queue` permission.
@MainActor @Suite struct OwnerQueueTests {
    private static let childSettings = [
        "ui.visitor": "on", "ui.visitor_folder": "~/Kids", "ui.visitor_may": "pause, skip, volume, browse",
        "ui.visitor_layout": "wall",
    ]

    private let device: SystemFixture

    init() async throws { device = try await SystemFixture() }

    private var guest: QueueService { device.services.session(for: .pairedGuest).queue }

    private func playAsGuest(_ directory: Path, from index: Int? = nil) async throws {
        let outcome = guest.submit(.undoable(.open(device.findTracks(in: directory), .inOrder(from: index))))
        try await device.audio.wait { outcome.isSettled }
        try await outcome.value
    }

    @Test(arguments: [false, true]) func aGuestsSelectionIsInsertedAndReplacesTheLastOne(isShuffled: Bool) async throws
    {
        try await device.play("Ambient")
        try await device.audio.send(.setShuffle(isShuffled))
        try await device.audio.send(.setRepeat(.all))
        try await playAsGuest("Kids/Bedtime")
        #expect(device.audio.titles == ["Rain", "Moon", "Stars", "Wind"] && device.title == "Moon")
        try await playAsGuest("Kids/Animals", from: 1)
        #expect(device.audio.titles == ["Rain", "Cow", "Duck", "Wind"] && device.title == "Cow")
        await device.advance(21)
        #expect(device.title == "Duck")
        await device.advance(20)
        #expect(device.title == "Wind" && device.status.isShuffled == isShuffled && device.status.repeatMode == .all)
    }

    @Test func aRefusedSelectionLeavesNoEntries() async throws {
        try await device.play("Ambient")
        try await device.set(["clock.open_hours": "1:00-2:00"])
        let tracks = device.findTracks(in: "Kids")
        await #expect(throws: PlayerError.outsideOpeningHours) {
            try await guest.perform(.open(tracks, .inOrder(from: nil)))
        }
        #expect(device.audio.titles == ["Rain", "Wind"])
    }

    @Test func aHiddenQueueReturnsWhenAGuestsSelectionEnds() async throws {
        try await device.play("Ambient")
        try await device.set(["ui.visitor_folder": "~/Kids", "ui.visitor_holds_network": "on"])
        try await playAsGuest("Kids/Animals")
        try await playAsGuest("Kids/Bedtime")
        #expect(device.audio.titles == ["Moon", "Stars"])
        await device.advance(42)
        #expect(device.audio.titles == ["Rain", "Wind"] && device.status.state == .paused && guest.status.track == nil)
    }

    @Test(arguments: ["Ambient", "Kids/Bedtime"] as [Path], [false, true])
    func theOwnersQueueReturnsAfterVisitorMode(directory: Path, cutsPower: Bool) async throws {
        try await device.play(directory)
        for command in [Command.next, .seek(.seconds(7)), .pause, .setShuffle(true)] {
            try await device.audio.send(command)
        }
        let expectedTitles = device.audio.titles
        try await device.bind("1234", to: "Kids/Audiobooks/Tale")
        try await device.set(Self.childSettings)
        try await device.tap("item.0")
        #expect(device.audio.titles == ["Bear", "Cow", "Duck"] && device.isPlaying)
        if cutsPower {
            await device.advance(10)
            try await device.cutPower()
        }
        #expect(try await device.present("1234") == nil && device.title == "One")
        try await device.set(["ui.visitor": "off", "clock.open_hours": "1:00-2:00"])
        try await device.audio.wait {
            device.audio.titles == expectedTitles
        }
        await device.advance(0.1)
        let status = device.status
        #expect(
            status.queueIndex == 1 && abs(status.position - 7) < 0.5 && status.state == .paused && status.isShuffled)
    }

    @Test func aGuestsSelectionEndsAnAlarmAndKeepsTheOwnersQueue() async throws {
        try await device.play("Ambient")
        var alarm = Alarm(at: try #require(TimeOfDay(parsing: "12:01")))
        alarm.music = SavedMediaReference(device.music / "Kids/Animals")
        try device.automation.alarms.save(alarm)
        await device.advance(62)
        try await device.audio.wait { device.title == "Bear" }
        try await playAsGuest("Kids/Bedtime")
        #expect(device.automation.alarms.ringing == nil && device.title == "Moon")
        #expect(device.audio.titles.sorted() == ["Moon", "Rain", "Stars", "Wind"])
    }

    @Test func aNewerQueueOfTheOwnerIsNotReplaced() async throws {
        try await device.play("Ambient")
        try await device.set(Self.childSettings)
        try await device.tap("item.0")
        try await device.play("Kids/Bedtime")
        try await device.set(["ui.visitor": "off"])
        await device.advance(1)
        #expect(device.audio.titles == ["Moon", "Stars"] && device.isPlaying)
    }

    @Test func tracksThatTheOwnerAddsJoinTheStashedQueue() async throws {
        try await device.play("Ambient")
        try await device.set(Self.childSettings)
        try await device.tap("item.0")
        try await device.audio.send(.add(device.findTracks(in: "Kids/Bedtime"), .end))
        try await device.set(["ui.visitor": "off"])
        await device.advance(1)
        #expect(device.audio.titles == ["Rain", "Wind", "Moon", "Stars"])
    }

    @Test func consumeModeLosesNoEntryToAGuestOrAVisitor() async throws {
        try await device.play("Ambient")
        try await device.audio.send(.setConsume(true))
        #expect(!guest.allows(.next))
        try await device.set(Self.childSettings)
        try await device.tap("item.0")
        await device.advance(70)
        try await device.set(["ui.visitor": "off"])
        await device.advance(1)
        #expect(device.audio.titles == ["Rain", "Wind"] && device.status.consumes)
    }

    @Test func theStashedQueueReturnsOnceAToneAlarmEnds() async throws {
        try await device.play("Ambient")
        try await device.set(Self.childSettings)
        try await device.tap("item.0")
        try device.automation.alarms.save(Alarm(at: try #require(TimeOfDay(parsing: "12:01"))))
        await device.advance(62)
        try #require(device.automation.alarms.ringing != nil)
        try await device.set(["ui.visitor": "off"])
        device.automation.alarms.stop()
        await device.advance(1)
        #expect(device.audio.titles == ["Rain", "Wind"])
    }

    @Test func tagErrorDoesNotNameHiddenMusic() async throws {
        try await device.bind("1234", to: Path(SystemFixture.hiddenMarker + " and gone"))
        try await device.set(Self.childSettings)
        #expect(try await device.present("1234") == TactusError(PlayerError.nothingToPlay))
    }
}
