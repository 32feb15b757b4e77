import ScreenTestSupport
import TactusCore
import TactusPreviews
import TactusProvisioning
import Testing

@MainActor @Suite struct SetupGuideTests {
    private func makeFixture(at step: GuideProgress.Step, on panel: Panel = .sevenInch) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        await fixture.showScreens().showGuide(at: step)
        await fixture.waitForLists()
        return fixture
    }

    @Test(arguments: Panel.allOrientations) func everyStepCanBeSkippedAndItEndsWithMusic(panel: Panel) async {
        let fixture = await makeFixture(at: .language, on: panel)
        let before = fixture.settings.settings
        for step in GuideProgress.Step.allCases {
            #expect(fixture.isVisible("guide.\(step)") && fixture["mini"] == nil)
            #expect(step == .language || fixture.system.guideStep == step)
            await fixture.navigate("guide.next")
        }
        #expect(fixture.isOnNowPlaying && fixture.system.guideStep == nil && fixture.system.log == ["music"])
        #expect(fixture.settings.settings == before && fixture.system.requests.isEmpty)
    }

    @Test func eachStepSavesItsSetting() async {
        let fixture = await makeFixture(at: .orientation)
        fixture.settings.systemInfo.rotationDegrees = 270
        await fixture.navigate(
            "turn.180", "guide.next", "output.hw:HDMI", "guide.next", "cap.60", "guide.next", "guide.next")
        await fixture.navigate("zone.Europe/Berlin", "other")
        await fixture.enter("sun room")
        let settings = fixture.settings.settings
        #expect((settings.displayRotate, settings.audioDevice, settings.volumeMax) == (.quarter, "hw:HDMI", 60))
        #expect((settings.deviceTimeZone, settings.deviceName) == ("Europe/Berlin", "Sun Room"))
        #expect(fixture.system.log == ["tone"] && fixture.itemTitles.first == "Sun Room")
    }

    @Test func backOpensEarlierStepsAndNeverClosesTheGuide() async {
        let fixture = await makeFixture(at: .output)
        await fixture.navigate("board", "back", "guide.back", "guide.back")
        #expect(fixture.isVisible("guide.language") && !fixture.isVisible("guide.back"))
        fixture.screens?.goBack()
        await fixture.swipe(from: Point(x: 2, y: 240), by: Point(x: 600, y: 0))
        #expect(fixture.isVisible("guide.language") && fixture.system.guideStep == .language)
    }

    @Test func longPressStartsCalibrationAndSelectsNothing() async {
        let fixture = await makeFixture(at: .language)
        let location = fixture.point(in: "language.fr")
        fixture.touch(.down, at: location)
        await fixture.advance(3)
        fixture.touch(.up, at: location)
        #expect(fixture.settings.actions == [.calibrate] && fixture.settings.settings.uiLanguage == nil)
    }

    @Test func guideReopensAfterTheIdleScreenUntilFinished() async {
        let fixture = await makeFixture(at: .name)
        func sleep() { for isResting in [true, false] { fixture.screens?.isIdle = isResting } }
        await fixture.navigate("guide.next")
        sleep()
        #expect(fixture.isVisible("guide.music"))
        await fixture.navigate("guide.next")
        sleep()
        #expect(fixture.isOnNowPlaying)
    }

    @Test func guideIsHiddenInVisitorMode() async {
        let fixture = await makeFixture(at: .volume)
        fixture.screens?.options.settings.uiVisitor = true
        #expect(fixture.isOnNowPlaying && fixture["guide.next"] == nil)
    }

    @Test func selectionKeepsRowOrderAndMayCompleteWhileThePageIsCovered() async {
        let fixture = await makeFixture(at: .name)
        let before = fixture.itemTitles
        fixture.settings.defersCompletion = true
        await fixture.navigate("item.2", "other")
        fixture.settings.defersCompletion = false
        await fixture.navigate("back")
        #expect(fixture.itemTitles == before && fixture.settings.settings.deviceName == "Kitchen")
    }
}
