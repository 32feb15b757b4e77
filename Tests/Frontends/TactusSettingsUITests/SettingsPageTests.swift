import ScreenTestSupport
import TactusConfig
import TactusCore
import TactusLocalization
import TactusPreviews
import TactusUI
import TactusWidgets
import Testing

@MainActor @Suite struct SettingsPageTests {
    @Test(arguments: Panel.allOrientations) func commonSettingsCanBeChangedOnEveryPanel(panel: Panel) async {
        let fixture = await ScreenFixture.openSettings("sound", on: panel)
        await fixture.navigate("settings.output", "sheet.hw:HDMI", "settings.bass.down", "settings.mono")
        let settings = fixture.settings.settings
        #expect(settings.audioDevice == "hw:HDMI" && settings.audioBass == -1 && settings.audioMono)
    }

    @Test(arguments: [("settings.equaliser", "eq.curve"), ("settings.alarms", "add"), ("settings.wifi", "item.0")])
    func equaliserAlarmsAndWiFiAreOneTapFromTheSettings(id: String, expectedID: String) async {
        let fixture = await ScreenFixture.openSettings()
        #expect(fixture[id]?.hit != nil, "the row needs no scrolling")
        await fixture.navigate(id)
        #expect(fixture[expectedID]?.hit != nil)
    }

    @Test func largePanelShowsTheGroupsBesideTheOpenPage() async throws {
        let panel = Panel(pixels: PixelSize(width: 1920, height: 1080), millimetres: Size(width: 344, height: 194))
        let fixture = await ScreenFixture.openSettings(on: panel)
        #expect(fixture.isVisible("settings.box") && fixture.isVisible("settings.output"))
        await fixture.navigate("settings.box", "settings.backup", "settings.alarms")
        #expect(fixture["page.title"]?.text == "Alarms" && fixture.isVisible("settings.box"))
        await fixture.navigate("back")
        #expect(fixture["settings.box"] == nil && fixture.isVisible("settings"))
    }

    @Test func phoneLayoutKeepsQWERTYOnAPortraitPanel() async {
        let fixture = await ScreenFixture.openSettings("screen", on: KnownPanel.all[1].panel)
        await fixture.navigate("settings.keyboard", "sheet.standard")
        fixture.screens?.options.settings.uiKeyboard = fixture.settings.settings.uiKeyboard
        await fixture.navigate("back", "settings.box", "settings.name")
        let keyIDs = fixture.window.describeViews().map(\.id).filter { $0.hasPrefix("key.") }
        #expect(keyIDs.prefix(10).map { $0.dropFirst(4) }.joined() == "qwertyuiop")
    }

    @Test func hardwareKeyboardEntersThePIN() async throws {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await Preview.all.first { $0.name == "pin" }?.setUp(fixture)
        let receiver = try #require(fixture.window.findTextInputReceiver())
        for key: KeyboardKey in [.character("9"), .delete, .character("x"), .character("3"), .character("4")] {
            receiver.receive(key)
        }
        await fixture.advance(1)
        #expect(fixture.isVisible("settings.sound"))
    }

    @Test func brightnessFollowsTheDragAndNeverReachesZero() async {
        let fixture = await ScreenFixture.openSettings("screen")
        let start = fixture.point(in: "settings.brightness.slider.thumb")
        let step = Point(x: -450, y: 0)
        await fixture.dragSlowly(from: start, by: step)
        #expect(fixture.settings.trial != nil && fixture.settings.settings.displayBrightness == 80)
        fixture.touch(.up, at: start + step)
        await fixture.advance(0)
        #expect(fixture.settings.settings.displayBrightness == 1)
    }

    @Test func failureStaysUntilAChangeSucceeds() async {
        let fixture = await ScreenFixture.openSettings("sound")
        fixture.settings.injectedError = TactusError(
            "the state folder is read-only", advice: "Name another with --state-dir.")
        await fixture.navigate("settings.mono")
        await fixture.advance(30)
        #expect(fixture["failure"]?.text == "The state folder is read-only" && fixture["settings.mono"]?.value == 0)
        fixture.settings.injectedError = nil
        await fixture.navigate("settings.mono")
        #expect(!fixture.isVisible("failure") && fixture["settings.mono"]?.value == 1)
    }

    @Test func addressIsPolled() async {
        let fixture = await ScreenFixture.openSettings("box")
        await fixture.navigate("settings.address")
        fixture.settings.systemInfo.login = nil
        fixture.player.status.volume += 1
        #expect(fixture["settings.address"]?.text == "Address: ssh pi@192.168.1.20")
        await fixture.advance(5)
        #expect(fixture["settings.address"]?.text == "Address: 192.168.1.20")
    }

    @Test func numbersAndUnitsOfChoicesAreTranslated() async {
        let fixture = await ScreenFixture.openSettings("screen")
        fixture.screens?.options.settings.uiLanguage = .de
        defer { Language.current = .en }
        await fixture.navigate("settings.dim_after")
        #expect(fixture["sheet.15min"]?.text == "15 Min.")
        await fixture.navigate("sheet.15min")
        #expect(fixture["settings.dim_after"]?.text?.hasSuffix(": 15 Min.") == true)
    }

    @Test func aPasswordCanHoldAllOfASCII() async {
        let fixture = await ScreenFixture.openSettings("wifi", "remote")
        let password = "a " + String(decoding: 33...126 as ClosedRange<UInt8>, as: UTF8.self)
        await fixture.navigate("settings.mpd_password")
        await fixture.enter(password)
        await fixture.navigate("settings.mpd_password", "back")
        #expect(fixture.settings.settings.mpdPassword == password)
        #expect(fixture["settings.mpd_password"]?.text == "MPD password: Set")
    }

    @Test func visitorModeNeedsAValidPINTypedTwice() async {
        let fixture = await ScreenFixture.openSettings("visitors")
        await fixture.navigate("settings.visitor_mode")
        #expect(fixture["message.text"]?.text == "4 to 8 digits. It unlocks the settings." && fixture["key.a"] == nil)
        await fixture.enter("")
        #expect(fixture["message.title"]?.text == "A PIN has 4 to 8 digits")
        for pin in ["1234", "1235"] { await fixture.enter(pin) }
        #expect(fixture["message.text"]?.text == "The PINs do not match")
        await fixture.navigate("back")
        #expect(!fixture.settings.settings.uiVisitor && fixture["settings.visitor_mode"]?.value == 0)
        await fixture.navigate("settings.visitor_mode")
        for pin in ["1234", "1234"] { await fixture.enter(pin) }
        #expect(fixture.settings.settings.uiVisitor && fixture.settings.settings.uiVisitorPIN == "1234")
        #expect(fixture["keyboard"] == nil)
    }

    @Test func theVisitorsDirectoryIsPickedFromTheLibrary() async {
        let fixture = await ScreenFixture.openSettings("visitors")
        await fixture.navigate("settings.visitors_folder", "folders", "item.1", "choose")
        #expect(fixture.settings.settings.uiVisitorDirectory == "/music/Amber Hours")
        #expect(fixture["settings.visitors_folder"]?.text == "Visitors' folder: Amber Hours")
    }

    @Test func displayChangeIsSavedOnlyIfConfirmed() async {
        let fixture = await ScreenFixture.openSettings("screen")
        await fixture.navigate("settings.zoom", "sheet.2")
        #expect(fixture.settings.trial == "2" && fixture.settings.settings.uiScale == nil)
        await fixture.advance(16)
        #expect(fixture["sheet"] == nil && fixture.settings.trial == nil && fixture.settings.settings.uiScale == nil)
        await fixture.navigate("settings.zoom", "sheet.1.5", "sheet.confirm")
        #expect(fixture.settings.settings.uiScale == 1.5)
    }

    @Test func typedScreenTimeoutIsATrial() async {
        let fixture = await ScreenFixture.openSettings("screen")
        await fixture.navigate("settings.sleep_after", "sheet.other", "field.clear")
        await fixture.enter("1s")
        #expect(fixture.settings.trial == "1s")
        await fixture.navigate("sheet.cancel")
        #expect(fixture.settings.trial == nil && fixture.settings.settings.displayBlankAfter == .seconds(1800))
    }

    @Test func powerOffFixedVolumeAndFactoryResetRequireConfirmation() async {
        let fixture = await ScreenFixture.openSettings("box")
        await fixture.navigate("settings.power", "sheet.cancel", "settings.advanced")
        await fixture.navigate(
            "settings.volume_control", "sheet.fixed", "sheet.cancel", "settings.reset", "sheet.cancel")
        #expect(fixture.settings.settings.volumeControl == .auto && fixture.settings.actions.isEmpty)
        await fixture.navigate("settings.reset", "sheet.confirm")
        #expect(fixture.settings.actions == [.factoryReset])
    }

    @Test func hoursChangeOnlyWhenSaved() async {
        let fixture = await ScreenFixture.openSettings("visitors", "clock")
        await fixture.navigate("settings.opening_hours", "add", "back")
        #expect(fixture.settings.settings.clockOpenHours == nil)
        await fixture.navigate("add", "until")
        await fixture.turnWheel("until.hour", by: 1)
        await fixture.navigate("sheet.confirm", "days.sunday", "save")
        #expect(fixture.settings.settings.clockOpenHours?.description == "Mon-Sat 9:00-18:00")
        await fixture.navigate("item.0", "remove", "sheet.confirm")
        #expect(fixture.settings.settings.clockOpenHours == nil)
    }
}
