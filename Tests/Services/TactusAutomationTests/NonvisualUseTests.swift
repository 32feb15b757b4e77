import Glibc
import SpeechTestSupport
import TactusKiosk
import TactusPlayerAPI
import TactusRootUI
import Testing

/// The real player, library and screens with a screen reader. The tests use no pixel, position or view id.
@MainActor private final class SpeechFixture {
    enum InputMethod: CaseIterable { case touch, keys, knob }

    let system: SystemFixture
    let synthesizer: RecordingSynthesizer
    let controller: ScreenReaderController
    let driver: ScreenReaderDriver
    var method = InputMethod.touch

    init(_ settings: [String: String] = ["ui.speech": "on"]) async throws {
        let system = try await SystemFixture(settings)
        let synthesizer = RecordingSynthesizer(clock: system.audio.manual.clock)
        self.system = system
        self.synthesizer = synthesizer
        controller = ScreenReaderController(kiosk: system.kiosk, hud: system.hud) { synthesizer }
        driver = ScreenReaderDriver(
            window: system.kiosk.window, synthesizer: synthesizer, sendTouch: { system.kiosk.inject($0) },
            advanceClock: { await system.advance($0.seconds) })
        await driver.listen { controller.apply(system.audio.settings) }
    }

    /// Moves forward until an utterance starts with one of `names`, and activates that element.
    @discardableResult
    func activate(_ names: String..., sourceLocation: SourceLocation = #_sourceLocation) async throws -> String {
        var heard: [String] = []
        while heard.count < 60, !names.contains(where: { heard.last?.hasPrefix($0) == true }) {
            heard.append(await moveForward())
        }
        try #require(heard.count < 60, "\(names) is not among \(heard)", sourceLocation: sourceLocation)
        return await activateFocus()
    }

    func activateFocus() async -> String {
        method == .touch ? await driver.doubleTap() : await driver.listen { system.kiosk.press(.select) }
    }

    @discardableResult
    func holdTwoFingers(seconds: Double = 3.1) async -> String {
        await driver.hold([Point(x: 300, y: 150), Point(x: 400, y: 150)], for: .seconds(seconds))
    }

    private func moveForward() async -> String {
        switch method {
        case .touch: await driver.swipe(toward: .right)
        case .keys: await driver.listen(seconds: 0.03) { system.kiosk.press(.right) }
        case .knob: await driver.listen(seconds: 0.03) { system.kiosk.turn(.volumeUp) }
        }
    }
}

@MainActor @Suite struct NonvisualUseTests {
    private let visitorSettings = ["ui.visitor_pin": "1234", "ui.visitor": "on"]

    @Test(arguments: SpeechFixture.InputMethod.allCases)
    fileprivate func aBookIsFoundAndPlayedAndTheSleepTimerIsSetBySpeechAlone(
        method: SpeechFixture.InputMethod
    ) async throws {
        let fixture = try await SpeechFixture()
        fixture.method = method
        try await fixture.activate("Library")
        try await fixture.activate("More")
        try await fixture.activate("Audiobooks")
        try await fixture.activate("Tale")
        try await fixture.activate("Play")
        #expect(fixture.system.isPlaying && fixture.system.status.track?.album == "Tale")
        var responses = [try await fixture.activate("Sleep timer")]
        while responses.count < 6, responses.last?.contains("30") != true {
            responses.append(await fixture.activateFocus())
        }
        #expect((1780...1800).contains(try #require(fixture.system.status.sleepTimeLeft)))
    }

    @Test func thePINIsTypedWithoutBeingSpoken() async throws {
        let fixture = try await SpeechFixture(visitorSettings.merging(["ui.speech": "on"]) { $1 })
        fixture.method = .keys
        try await fixture.activate("Library")
        try await fixture.activate("Settings")
        let startIndex = fixture.synthesizer.utterances.count
        for _ in 1...4 { try await fixture.activate("key") }
        let utterances = fixture.synthesizer.utterances[startIndex...]
        #expect(utterances.allSatisfy { !$0.contains(where: \.isNumber) })
        #expect(utterances.last?.hasPrefix("Settings") == true, "\(utterances)")
    }

    @Test func theShortcutWorksForAVisitorAndExpiresWithoutChangingASetting() async throws {
        let fixture = try await SpeechFixture(visitorSettings)
        #expect(await fixture.holdTwoFingers(seconds: 2) == "")
        #expect(await fixture.holdTwoFingers().hasPrefix("Screen reader on"))
        await fixture.driver.listen(seconds: 100)
        await fixture.driver.swipe(toward: .right)
        await fixture.driver.listen(seconds: 100)
        #expect(fixture.controller.isActive)
        #expect(await fixture.driver.listen(seconds: 30) == "")
        #expect(!fixture.controller.isActive && !fixture.system.audio.settings.uiSpeech)
    }

    @Test func aCornerOrAHeldKeySwitchesTheReaderUnlessTheShortcutIsOff() async throws {
        let fixture = try await SpeechFixture([:])
        await fixture.driver.hold([Point(x: 5, y: 5)], for: .seconds(3.1))
        #expect(fixture.controller.isActive)
        let enterKeyCode = 28
        let spoken = await fixture.driver.listen(seconds: 5.4) {
            fixture.system.kiosk.handle(.key(code: enterKeyCode, isDown: true, device: "Remote", time: .zero))
        }
        #expect(spoken.hasSuffix("Screen reader off") && !fixture.controller.isActive)

        try await fixture.system.set(["ui.speech_shortcut": "off"])
        fixture.controller.apply(fixture.system.audio.settings)
        await fixture.holdTwoFingers()
        #expect(!fixture.controller.isActive)
    }

    @Test func theShortcutSuspendsTheSettingOnlyForAWhile() async throws {
        let fixture = try await SpeechFixture(visitorSettings.merging(["ui.speech": "on"]) { $1 })
        await fixture.holdTwoFingers()
        #expect(!fixture.controller.isActive)
        #expect(await fixture.driver.listen(seconds: 125) == "")
        #expect(fixture.controller.isActive)
    }

    @Test func withoutESpeakTheScreenWorksAsUsualAndAWarningSaysWhy() async throws {
        let fixture = try await SpeechFixture()
        fixture.synthesizer.error = SystemError(ENOENT, "start espeak-ng")
        await fixture.driver.swipe(toward: .right)
        #expect(fixture.controller.error == .notInstalled && !fixture.controller.isActive)
        fixture.synthesizer.error = nil
        await fixture.holdTwoFingers()
        #expect(fixture.controller.error == nil && fixture.controller.isActive)
    }
}
