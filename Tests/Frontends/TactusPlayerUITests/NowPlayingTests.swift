import ScreenTestSupport
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusPlayerUI
import TactusPreviews
import TactusUI
import Testing

@MainActor
@Suite struct NowPlayingTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()
    let screen: NowPlayingScreen
    var player: PreviewPlayer { fixture.player }

    init() async { screen = await fixture.showNowPlaying() }

    @Test func theScreenHasTheDocumentedViewIDs() {
        let ids = fixture.window.describeViews().map(\.id)
        let expected = """
            artwork title scrubber scrubber.label scrubber.slider scrubber.thumb controls previous play next volume \
            volume.thumb library queue
            """
        for id in expected.split(separator: " ") { #expect(ids.count { $0 == id } == 1, "\(id)") }
        #expect(fixture["title"]?.text == "Evening Ferry" && fixture["volume"]?.value == 0.45 && fixture["hud"] == nil)
    }

    @Test func aTapOnTheArtworkTogglesTheControls() async {
        await fixture.tap("artwork")
        await fixture.advance(0.3)
        #expect(!fixture.isVisible("controls"))
        await fixture.tap("next")
        #expect(fixture.isVisible("controls") && player.commands.isEmpty)
    }

    @Test(arguments: [Command.pause, .stop]) func theControlsStayUpUnlessMusicPlays(command: Command) async {
        await fixture.advance(4)
        player.send(command)
        await fixture.tap("artwork")
        await fixture.advance(60)
        #expect(fixture["controls"]?.alpha == 1)
        player.send(.play)
        for _ in 0..<3 {
            #expect(fixture["controls"]?.alpha == 1)
            await fixture.advance(1.1)
            player.status.position += 1
        }
        #expect(!fixture.isVisible("controls"))
    }

    @Test func autoHideCanBeTurnedOffOrSet() async {
        fixture.context.options.settings.uiAutoHide = nil
        await fixture.advance(60)
        #expect(fixture["controls"]?.alpha == 1)
        fixture.context.options.settings.uiAutoHide = .seconds(10)
        await fixture.advance(9.999)
        #expect(fixture["controls"]?.alpha == 1)
        await fixture.advance(0.301)
        #expect(!fixture.isVisible("controls"))
    }

    @Test func aReleasedVolumeThumbCatchesUpWithAChangeFromElsewhere() {
        let thumb = fixture.point(in: "volume.thumb")
        fixture.touch(.down, at: thumb)
        player.status.volume = 10
        fixture.touch(.up, at: thumb)
        #expect(fixture["volume"]?.value == 0.1)
    }

    @Test(arguments: [0.0, -8]) func aTouchOnTheVolumeTrackKeepsTheControlsAndPointsAtTheThumb(dragDistance: Double)
        async
    {
        await fixture.advance(2)
        await fixture.swipe(
            from: fixture.point(in: "volume", across: 0.98), by: fixture.millimetres(right: dragDistance))
        #expect(player.commands.isEmpty && fixture["volume.bubble"]?.text == "45 · Drag to change")
        #expect(abs(fixture.point(in: "volume.bubble").x - fixture.point(in: "volume.thumb").x) <= 2)
        await fixture.advance(2.5)
        #expect(fixture["controls"]?.alpha == 1 && fixture["volume.bubble"] == nil)
    }

    @Test func volumeFollowsTheFingerAndNeverSnapsBack() async {
        player.defersCommands = true
        fixture.touch(.down, at: fixture.point(in: "volume", across: 0.45))
        fixture.touch(.move, at: fixture.point(in: "volume", across: 0.6))
        #expect(player.commands == [.setVolume(60)])
        fixture.touch(.up, at: fixture.point(in: "volume", across: 0.8))
        player.status.position += 1
        #expect(abs((fixture["volume"]?.value ?? 0) - 0.8) < 0.001)
        player.runDeferredCommands()
        await runPendingTasks()
        #expect(fixture["volume"]?.value == 0.8 && player.status.volume == 80)
    }

    @Test func theTrackEndsAtTheLimitAndAFixedVolumeTakesNoTouches() {
        player.status.maximumVolume = 60
        fixture.touch(.down, at: fixture.point(in: "volume.thumb"))
        fixture.touch(.up, at: fixture.point(in: "volume", across: 1.5))
        #expect(player.commands == [.setVolume(60)])
        player.status.isVolumeFixed = true
        #expect(fixture["volume.thumb"]?.hit == nil)
    }

    @Test func theHUDShowsVolumeFromAnySourceAndMuteAboveAnyScreen() async {
        await fixture.tap("mute")
        #expect(player.status.isMuted && fixture["hud"]?.value == 0)
        await fixture.show(View())
        player.send(.setMuted(false))
        player.send(.setVolume(70))
        #expect(fixture["hud"]?.value == 0.7)
        await fixture.advance(1.2)
        player.status.position += 1
        #expect(fixture["hud"] == nil)
        player.events.emit(.volumeRequested)
        #expect(fixture["hud"]?.value == 0.7)
    }

    @Test(arguments: [
        (PlayerEvent.added(count: 1), "Added to queue"), (.added(count: 11), "Added 11 tracks"),
        (.outputLost(name: "DAC"), "Sound card unplugged"), (.outputFound(name: "DAC"), "Sound card connected"),
        (.skipped(Track(path: "/<b>.mp3"), reason: TactusError("empty")), "Skipped “<b>”"),
    ]) func theHUDShowsEvents(event: PlayerEvent, text: String) {
        player.events.emit(event)
        #expect(fixture["hud"]?.text?.hasPrefix(text) == true)
    }

    @Test func theThirdLineSaysWhyThereIsNoSound() {
        #expect(fixture["note"]?.text == "Low Tide · 3\u{A0}of\u{A0}11")
        player.status.isBuffering = true
        #expect(fixture["note"]?.text == "Buffering…")
        player.status.outputError = .noCard
        #expect(fixture["note"]?.text == "No sound card was found. Connect one" && fixture.isVisible("note"))
    }

    @Test func withNoMusicItSaysHowToAddSome() async {
        player.status = Status()
        fixture.context.options.emptyText = "Copy music to /srv/music."
        #expect(fixture["title"]?.text == "No music yet" && fixture["artist"]?.text == "Copy music to /srv/music.")
        fixture.context.options.warning = "tactus.conf:3: no such key"
        #expect(fixture["note"]?.text == fixture.context.options.warning && fixture.isVisible("note"))
        await fixture.tap("play")
        #expect(player.commands.isEmpty && fixture["library"]?.hit != nil)
    }

    @Test func anAudiobookHasItsChapterAndHalfMinuteJumps() async {
        #expect(!fixture.isVisible("back30"))
        player.status.chapters = [Chapter(title: "Ebb", start: 0), Chapter(title: "Flood", start: 100)]
        #expect(fixture["note"]?.text?.hasPrefix("Ebb") == true)
        await fixture.tap("forward30")
        #expect(player.status.position == 114 && fixture["note"]?.text?.hasPrefix("Flood") == true)
        await fixture.tap("back30")
        #expect(player.status.position == 84)
    }

    @Test func theSleepButtonStepsThroughItsTimesAndThenOff() async {
        var captions: [String?] = []
        for _ in 0..<6 {
            await fixture.tap("sleep")
            captions.append(fixture["sleep"]?.text)
        }
        #expect(captions == ["15 min", "30 min", "45 min", "60 min", "90 min", nil])
    }

    @Test func aRunningSleepTimerHasAChipThatOpensItsPicker() async {
        #expect(!fixture.isVisible("sleep.choose"))
        await fixture.navigate("sleep", "sleep.choose", "sheet.60")
        #expect(fixture["sleep"]?.text == "60 min")
        await fixture.navigate("sleep.choose", "sheet.off")
        #expect(player.status.sleepTimeLeft == nil && !fixture.isVisible("sleep.choose"))
    }

    @Test(arguments: [false, true]) func onlyABooksSleepPickerHasTheEndOfTheChapter(isBook: Bool) async {
        if isBook { fixture.playBook() }
        await fixture.longPress("sleep")
        #expect(fixture.isVisible("sheet.off") && fixture.isVisible("sheet.chapter") == isBook)
        #expect(player.commands.isEmpty)
    }

    @Test func aTinyPanelSaysHowToOpenTheSleepPicker() async {
        fixture.window.panel = KnownPanel.all[7].panel
        await fixture.navigate("sleep")
        #expect(fixture["hud"]?.text == "Sleep timer\nHold to choose a time")
    }

    @Test func theSheetOfATinyPanelLeavesTheScrubberAndClosesWithTheControls() async {
        fixture.window.panel = KnownPanel.all[7].panel
        await fixture.tap("more")
        #expect(fixture.isVisible("volume") && fixture["scrubber"]?.hit != nil)
        await fixture.advance(3.3)
        #expect(fixture.isVisible("title") && !fixture.isVisible("volume"))
    }

    @Test func outOfTheWindowItIsIdleAndOnReturnUpToDate() async {
        await fixture.show(View())
        player.send(.next)
        player.send(.seek(.seconds(20)))
        #expect(fixture.clock.pendingTimerCount == 0)
        await fixture.show(screen)
        #expect(
            fixture["title"]?.text == "Slack Water" && fixture.isVisible("scrubber.label")
                && fixture.isVisible("controls"))
    }

    @Test func pausedItNeedsNoFramesAndNoTimers() async {
        player.send(.pause)
        await fixture.advance(5)
        fixture.window.render()
        player.status.output.bufferFill = 0.5
        #expect(!fixture.window.needsFrame && fixture.clock.pendingTimerCount == 0)
    }

    @Test(arguments: [Panel.sevenInch, KnownPanel.all[7].panel]) func aSecondOfPlayDamagesUnderThreePercent(
        panel: Panel
    ) async {
        fixture.window.panel = panel
        await fixture.advance(5)
        fixture.window.render()
        for position in [85.0, 119, 120] {
            player.status.position = position
            let area = fixture.window.render().map(\.area).reduce(0, +)
            #expect(area > 0 && area < PixelRect(size: panel.pixels).area * 3 / 100)
            #expect(fixture.clock.pendingTimerCount == 0)
        }
    }
}
