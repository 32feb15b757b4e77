import TactusCore
import TactusPlayerAPI
import Testing

@MainActor @Suite struct AutoplayTests {
    private func makeDevice(_ overrides: [String: String] = [:]) async throws -> SystemFixture {
        let defaults = [
            "ui.visitor": "on", "ui.visitor_folder": "~/Kids", "ui.visitor_reset": "10s",
            "player.start_with": "~/Ambient",
            "player.start_volume": "40",
        ]
        return try await SystemFixture(defaults.merging(overrides) { $1 })
    }

    @Test func autoplayOverridesTheSavedStateAtBootAndLoops() async throws {
        let device = try await makeDevice()
        try await device.play("Kids/Animals")
        try await device.audio.send(.setShuffle(true), .setVolume(3), .setMuted(true), .pause)
        await device.advance(5)
        try await device.cutPower()
        #expect(
            device.title == "Rain" && device.isPlaying && device.status.volume == 40 && !device.status.isMuted
                && !device.status.isShuffled)
        await device.advance(45)
        #expect(device.title == "Rain" && device.isPlaying && device.status.position < 6)
    }

    @Test(arguments: ["play", "mute", "sleep", "queue"]) func idleTimeoutRevertsVisitorChanges(control: String)
        async throws
    {
        let device = try await makeDevice()
        await device.advance(2)
        try await device.tap(control)
        device.kiosk.press(.volumeDown)
        await device.advance(9)
        #expect(device.status.volume == 38)
        await device.advance(1.5)
        #expect(
            device.isPlaying && !device.status.isMuted && device.status.volume == 40
                && device.status.sleepTimeLeft == nil)
        #expect(device["artwork"] != nil && device.status.position > 2, "it goes on from where it was")
    }

    @Test func idleTimerStartsWhenAUserSelectionEnds() async throws {
        let device = try await makeDevice()
        try await device.tap("library", "item.0", "item.1")
        #expect(device.title == "Cow" && device.status.repeatMode == .off)
        await device.advance(39)
        #expect(device.title == "Duck" && device.isPlaying)
        await device.advance(10)
        #expect(device.status.state == .stopped)
        await device.advance(2)
        #expect(device.title == "Rain" && device.isPlaying)
    }

    @Test(arguments: [Command.pause, .setMuted(true), .setVolume(0)])
    func idleTimerStartsWhenASelectionBecomesInaudible(
        command: Command
    ) async throws {
        let device = try await makeDevice()
        try await device.play("Kids/Animals")
        await device.advance(15)
        try await device.audio.send(command)
        await device.advance(9.5)
        #expect(device.audio.titles.first == "Bear")
        await device.advance(1)
        #expect(device.title == "Rain" && device.isPlaying && !device.status.isMuted && device.status.volume == 40)
    }

    @Test func idleTimeoutDisablesRepeat() async throws {
        let device = try await makeDevice()
        try await device.play("Kids/Bedtime")
        try await device.audio.send(.setRepeat(.one))
        await device.advance(52)
        #expect(device.title == "Rain")
    }

    @Test func waitModePlaysOnceAfterATap() async throws {
        let device = try await makeDevice(["player.start_mode": "wait", "ui.visitor_may": "none"])
        await device.advance(30)
        #expect(device.title == "Rain" && device.status.state == .paused && device["title"]?.text == "Rain")
        try await device.tap("artwork")
        await device.advance(39)
        #expect(device.title == "Wind" && device.isPlaying && device["play"] == nil)
        await device.advance(12)
        #expect(
            device.title == "Rain" && device.status.state == .paused && device.status.position == 0
                && device["play"] != nil)
    }

    @Test func missingSourceIsRetried() async throws {
        let device = try await makeDevice(["player.start_with": "~/Later"])
        await device.advance(20)
        #expect(!device.isPlaying && device.automation.autoplay.error?.message.description.contains("Later") == true)
        try Files.move(device.music / "Ambient", to: device.music / "Later")
        await device.advance(4)
        #expect(device.title == "Rain" && device.isPlaying && device.automation.autoplay.error == nil)

        try Files.move(device.music / "Later", to: device.music / "Gone")
        await device.advance(60)
        #expect(!device.isPlaying && device.automation.autoplay.error != nil)
        try Files.move(device.music / "Gone", to: device.music / "Later")
        await device.advance(31)
        #expect(device.isPlaying && device.automation.autoplay.error == nil)
    }

    @Test func audiobookLoopsFromItsStartAndSavesNoPosition() async throws {
        let device = try await makeDevice(["player.start_with": "~/Kids/Audiobooks/Tale"])
        await device.advance(45)
        #expect(device.title == "One" && device.isPlaying && device.audio.player.bookmarks.count == 0)
    }

    @Test func nothingIsRevertedWithoutAutoplay() async throws {
        let device = try await SystemFixture(["ui.visitor": "on"])
        try await device.play("Kids/Animals")
        try await device.tap("mute", "play", "library")
        await device.advance(61)
        #expect(device.status.isMuted && device.status.state == .paused && device["artwork"] != nil)
    }
}
