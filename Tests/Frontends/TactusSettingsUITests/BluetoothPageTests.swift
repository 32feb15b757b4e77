import ScreenTestSupport
import TactusCore
import TactusPreviews
import Testing

@MainActor @Suite struct BluetoothPageTests {
    private func openDevicesPage(on panel: Panel = .sevenInch) async -> (ScreenFixture, PreviewBluetooth) {
        let fixture = await ScreenFixture.openSettings("wifi", "wireless", on: panel)
        let bluetooth = PreviewBluetooth(in: fixture.system)
        await fixture.navigate("settings.bluetooth_devices")
        return (fixture, bluetooth)
    }

    @Test(arguments: [true, false]) func onlyTheSendersSupportedControlsAreShown(takesCommands: Bool) async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        fixture.player.playFromReceiver(.previewAirPlay, capabilities: takesCommands ? [.pause, .skip] : [])
        await fixture.showNowPlaying()
        #expect(["play", "next", "previous"].allSatisfy { fixture.isVisible($0) == takesCommands })
        #expect(fixture["source"]?.text == "AirPlay" && fixture.isVisible("volume"))
        await fixture.tap("resume")
        #expect(fixture.player.commands == [.resumeQueue])
    }

    @Test(arguments: Panel.allOrientations) func phonePairsOnlyWhileThePageIsOpenAndAfterConfirmation(panel: Panel)
        async
    {
        let (fixture, bluetooth) = await openDevicesPage(on: panel)
        #expect(bluetooth.pairing == nil)
        await fixture.navigate("add.phone")
        #expect(bluetooth.pairing == .phone)
        for answer in ["sheet.cancel", "sheet.confirm"] {
            #expect(bluetooth.devices.count == 2)
            bluetooth.askToPair(as: "Blue phone")
            await fixture.advance(1)
            await fixture.navigate(answer)
        }
        await fixture.advance(3)
        #expect(bluetooth.devices.count == 3 && bluetooth.pairing == nil)
    }

    @Test func pairingPageTimesOut() async {
        let (fixture, bluetooth) = await openDevicesPage()
        await fixture.navigate("add.phone")
        await fixture.advance(181)
        #expect(bluetooth.pairing == nil)
    }

    @Test func headphonesBecomeTheOutputAndAPhoneIsForgotten() async {
        let (fixture, bluetooth) = await openDevicesPage()
        await fixture.navigate("add.headphones", "item.0")
        await fixture.advance(1)
        #expect(fixture.settings.settings.audioDevice == "bluetooth:00:00:00:00:00:02" && bluetooth.pairing == nil)
        await fixture.navigate("item.0", "sheet.forget")
        #expect(fixture.itemTitles == ["Travel headphones: Output · Connected"])
    }
}
