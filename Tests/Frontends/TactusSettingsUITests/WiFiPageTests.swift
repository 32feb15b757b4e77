import ScreenTestSupport
import TactusCore
import TactusNetwork
import TactusPreviews
import Testing

@MainActor @Suite struct WiFiPageTests {
    @Test(arguments: Panel.allOrientations) func wrongPasswordIsReportedAndCanBeCorrected(panel: Panel) async {
        let fixture = await ScreenFixture.openSettings("wifi", on: panel)
        await fixture.navigate("item.0")
        await fixture.enter("open sesame")
        #expect(fixture["message.title"]?.text == "One moment…" && fixture["field"]?.text == "•••••••••••")
        await fixture.advance(10)
        #expect(fixture["message.title"]?.text == "The password is wrong")
        await fixture.enter(" ")
        await fixture.advance(2)
        #expect(fixture["keyboard"] == nil && fixture["hud"]?.text == "Joined Harbour")
    }

    @Test func invalidPasswordIsRejectedBeforeJoining() async {
        let fixture = await ScreenFixture.openSettings("wifi")
        await fixture.navigate("item.0")
        await fixture.enter("short")
        #expect(fixture["message.title"]?.text == "A Wi-Fi password has 8 to 63 characters")
    }

    @Test func rowsKeepTheirOrderAcrossScans() async {
        let tallPanel = Panel(pixels: PixelSize(width: 720, height: 1280), millimetres: Size(width: 87, height: 154))
        let fixture = await ScreenFixture.openSettings("wifi", on: tallPanel)
        let before = fixture.itemTitles
        fixture.system.wifi.networks =
            [WiFiNetwork(name: "New", signal: 99, security: .open)] + fixture.system.wifi.networks.reversed()
        await fixture.advance(16)
        #expect(fixture.itemTitles == before + ["New: No password"])
    }

    @Test func aKnownNetworkIsForgottenOrAsksForItsNewPassword() async {
        let fixture = await ScreenFixture.openSettings("wifi")
        await fixture.navigate("item.3", "sheet.join")
        await fixture.advance(3)
        #expect(fixture.isVisible("keyboard"))
        await fixture.navigate("back", "item.3", "sheet.forget")
        await fixture.advance(1)
        #expect(fixture.itemTitles == ["Harbour", "Ferry Café: No password", "Office"])
    }

    @Test func aHiddenNetworkIsJoinedByName() async {
        let fixture = await ScreenFixture.openSettings("wifi")
        await fixture.navigate("wifi.hidden")
        await fixture.enter("Attic_5")
        await fixture.navigate("sheet.password")
        await fixture.enter(PreviewSystem.password)
        await fixture.advance(2)
        let joined = fixture.system.wifi.networks.first { $0.isJoined }
        #expect(joined?.name == "Attic_5" && joined?.isHidden == true)
    }

    @Test func aRadioThatIsOffAsksOnlyForTheCountry() async {
        let fixture = await ScreenFixture.openSettings("wifi") { ($0.wifi.error, $0.wifi.country) = (.radioOff, nil) }
        #expect(fixture.itemTitles.isEmpty && fixture["wifi.hidden"] == nil)
        await fixture.navigate("wifi.country", "country.AL")
        #expect(
            fixture.system.requests == [.setCountry("AL")] && fixture["page.title"]?.text == "Wi-Fi and connections")
    }

    @Test func aRadioThatIsOffDespiteACountryCanBeTurnedOn() async {
        let fixture = await ScreenFixture.openSettings("wifi") {
            $0.wifi.error = .radioOff
            $0.wifi.country = "DE"
        }
        await fixture.navigate("wifi.on")
        #expect(fixture.system.requests == [.setCountry("DE")])
    }

    @Test func missingNetworkManagerIsReported() async {
        let fixture = await ScreenFixture.openSettings("wifi") { $0.wifi.error = .noNetworkManager }
        #expect(
            fixture.getSpokenValue(of: "wifi.status")?.contains("NetworkManager") == true && fixture.itemTitles.isEmpty)
    }
}
