import ProviderTestSupport
import TactusAutomation
import TactusCore
import TactusMedia
import Testing

/// Tests tags, alarms and autoplay with music from a slow provider that can fail.
@MainActor @Suite struct RemoteMediaTests {
    private let device: SystemFixture
    private let remote: UnreliableProvider
    private let albumID = UnreliableProvider.makeID("album/2")

    init() async throws {
        device = try await SystemFixture(at: 7 - 2.0 / 60)
        remote = UnreliableProvider(scheduler: device.audio.manual.clock, latency: .milliseconds(500))
        remote.playbackSource = .file(device.music / "Ambient/01 Rain.wav")
        device.remote = remote
        try await device.restartProcess()
    }

    @Test func tagIsBoundByTouchAndSurvivesAPowerCutAndAnOutage() async throws {
        try await device.tap("library", "settings")
        try await device.scrollAndTap("settings.visitors", "settings.cards", "settings.card_list", "add")
        remote.isFailing = true
        try await device.scrollAndTap("remote")
        await device.advance(1)
        #expect(device["message.title"]?.text == "The music server did not respond")
        remote.isFailing = false
        for id in ["message.command", "item.1", "choose"] {
            try await device.tap(id)
            await device.advance(1)
        }
        #expect(try await device.present("7777") == nil && !device.isPlaying)
        try await device.cutPower()

        remote.isFailing = true
        #expect(try await device.present("7777")?.code == .unavailable)
        remote.isFailing = false
        #expect(try await device.present("7777") == nil && device.audio.titles == ["Departure", "Crossing"])
    }

    @Test(arguments: [false, true]) func alarmPlaysTheAlbumOrFallsBackToTheTone(isFailing: Bool) async throws {
        var alarm = Alarm(at: TimeOfDay(hour: 7))
        alarm.music = SavedMediaReference(title: "Night Ferry", id: albumID)
        try device.automation.alarms.save(alarm)
        remote.isFailing = isFailing
        await device.advance(125)
        #expect(device.isPlaying && device.title == (isFailing ? "Alarm" : "Departure"))
    }

    @Test func autoplayRetriesUntilTheProviderResponds() async throws {
        remote.isFailing = true
        try await device.set([
            "player.start_with": albumID.description, "ui.visitor": "on", "ui.visitor_folder": "~/Kids",
        ])
        await device.advance(5)
        #expect(device.automation.autoplay.error != nil && !device.isPlaying)
        remote.isFailing = false
        await device.advance(6)
        #expect(device.automation.autoplay.error == nil && device.isPlaying && device["title"]?.text == "Departure")
    }
}
