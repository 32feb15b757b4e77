import ScreenTestSupport
import TactusCore
import TactusHost
import TactusLocalization
import TactusMounts
import TactusPreviews
import Testing

@MainActor @Suite struct SystemPageTests {
    private let usbDrives = [PreviewSystem.usbDrive].compactMap { $0 }

    private func signIn(as user: String, password: String, on fixture: ScreenFixture) async {
        for (id, text) in [("user", user), ("password", password)] {
            await fixture.navigate(id)
            await fixture.enter(text)
        }
        await fixture.navigate("save")
    }

    @Test func rejectedShareKeepsTheEnteredText() async {
        let fixture = await ScreenFixture.openSettings("library", "music") {
            $0.injectedError = TactusError("the server said no")
        }
        await fixture.navigate("music.shares", "shares.add", "address")
        await fixture.enter("nas")
        #expect(fixture["message.title"]?.text == "An address names a server and a folder")
        await fixture.enter("/music")
        await signIn(as: "ann", password: " p#ss", on: fixture)
        #expect(fixture["failure"]?.text == "The server said no")
        fixture.system.injectedError = nil
        await fixture.navigate("save")
        #expect(fixture.system.requests == [.addShare(address: "//nas/music", user: "ann", password: " p#ss")])
        #expect(fixture["page.title"]?.text == "Network shares")
    }

    @Test func aGuestAndNFSAreAskedForNoPassword() async {
        let fixture = await ScreenFixture.openSettings("library", "music")
        await fixture.navigate("music.shares", "shares.add", "address")
        await fixture.enter("a/b")
        await fixture.navigate("save", "shares.add", "address", "field.clear")
        await fixture.enter("a:/c")
        #expect(fixture["user"] == nil)
        await fixture.navigate("save")
        #expect(fixture.system.requests == ["//a/b", "a:/c"].map { .addShare(address: $0, user: nil, password: nil) })
    }

    @Test func aRejectedShareShowsTheReasonAndAsksForItsLogin() async throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let fixture = await ScreenFixture.openSettings("library", "music") {
            $0.shareList.shares = [share]
            $0.shareList.errors = ["music": ShareError(.passwordExpired)]
        }
        await fixture.navigate("music.shares")
        #expect(fixture.getSpokenValue(of: "item.0")?.contains("The password has expired") == true)
        await fixture.navigate("item.0", "sheet.login")
        await signIn(as: "pi", password: "new", on: fixture)
        #expect(fixture.system.requests == [.addShare(address: "//nas/music", user: "pi", password: "new")])
    }

    @Test(arguments: Panel.allOrientations) func shareErrorAndAdviceAreNotCutOff(panel: Panel) async throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let checker = try ScreenTextChecker()
        defer { Language.current = .en }
        let fixture = await ScreenFixture.openSettings("library", "music", on: panel) { $0.shareList.shares = [share] }
        await fixture.navigate("music.shares")
        for error in [ShareError(.unresolvedHost), ShareError(.unreadable)] {
            fixture.system.shareList.errors = ["music": error]
            for language in Language.all {
                fixture.screens?.options.settings.uiLanguage = language
                fixture.system.changes.emit()
                await fixture.waitForLists()
                #expect(checker.findDefects(on: fixture) == [], "\(language.code)")
                await fixture.navigate("item.0")
                #expect(checker.findDefects(on: fixture) == [], "\(language.code)")
                #expect(fixture["sheet.message"]?.text == error.screenText && error.screenAdvice != nil)
                await fixture.navigate("sheet.cancel")
            }
        }
    }

    @Test func restartIsNotOfferedAfterTheSettingsHaveClosed() async throws {
        let fixture = await ScreenFixture.openSettings("box", "hardware")
        let screens = try #require(fixture.screens)
        await fixture.navigate("hardware.protect")
        let position = fixture.point(in: "sheet.confirm")
        fixture.window.expectDeliberateTap()
        fixture.touch(.down, at: position)
        fixture.touch(.up, at: position)
        screens.isIdle = true
        screens.isIdle = false
        screens.context.routes.emit(.library)
        await fixture.advance(1)
        #expect(fixture.system.requests == [.protectRoot(true)] && fixture["sheet"] == nil)
    }

    @Test func aShareIsRemoved() async throws {
        let share = try Share(ShareAddress(parsing: "//nas/music"))
        let fixture = await ScreenFixture.openSettings("library", "music") { $0.shareList.shares = [share] }
        await fixture.navigate("music.shares", "item.0", "sheet.remove")
        #expect(fixture.system.requests == [.removeShare(name: "music")])
    }

    @Test func insertedDriveIsListedAndItsCopyCanBeCancelled() async {
        let fixture = await ScreenFixture.openSettings("library", "music")
        fixture.system.drives = usbDrives
        await fixture.navigate("music.stick.0", "sheet.confirm")
        #expect(fixture.system.copyProgress?.drive == usbDrives[0] && fixture["music.stick"] == nil)
        await fixture.navigate("music.stop")
        #expect(fixture.system.copyProgress == nil)
    }

    @Test func hardwareChangesRequireConfirmationAndOfferARestart() async {
        let fixture = await ScreenFixture.openSettings("box", "hardware")
        await fixture.navigate(
            "hardware.panel", "profile.hdmi", "sheet.cancel", "profile.none", "sheet.confirm", "sheet.cancel")
        await fixture.navigate("back", "hardware.protect", "sheet.confirm", "sheet.confirm")
        #expect(fixture.system.requests == [.removeProfile(name: "pi-7"), .protectRoot(true), .restart])
    }

    @Test func healthPageDescribesFindingsAndListsUnreadableFiles() async {
        let fixture = await ScreenFixture.openLibrary()
        fixture.system.health.findings = [.init(check: "power", isFailure: true, detail: "undervoltage")]
        fixture.system.health.unreadableFiles = [.init(path: "/music/Torn.flac", reason: "the file is cut short")]
        fixture.library.status.errorCount = 1
        await fixture.navigate("settings", "settings.box", "settings.health")
        #expect(
            fixture["finding.0"]?.text == "The power is too weak"
                && fixture.getSpokenValue(of: "finding.0") == "Use a stronger power supply")
        #expect(fixture["health.space"]?.text == "Free space: 21 GB" && fixture["health.well"] == nil)
        #expect(fixture["health.address"]?.text == "Address: 192.168.1.20")
        await fixture.navigate("health.files")
        #expect(fixture.itemTitles == ["Torn.flac"])
    }

    @Test func healthNamesADamagedFile() async {
        let finding = HealthReport.Finding(check: "damaged file", isFailure: true, detail: "", fileName: "cards.json")
        let fixture = await ScreenFixture.openSettings("box", "health") { $0.health.findings = [finding] }
        #expect(
            fixture["finding.0"]?.text == "A saved file is damaged"
                && fixture.getSpokenValue(of: "finding.0") == "cards.json")
    }

    @Test func exportRequiresSelectingADrive() async {
        let fixture = await ScreenFixture.openSettings("box", "health")
        await fixture.navigate("health.report")
        #expect(fixture["failure"]?.text == "No USB drive was found. Plug one in, and try again.")
        fixture.system.drives = usbDrives
        await fixture.navigate("health.report", "sheet.cancel", "health.report", "sheet.drive.0")
        await fixture.navigate("back", "settings.backup", "backup.save", "sheet.drive.0")
        #expect(fixture.system.log == ["report to Holiday", "backup to Holiday"])
    }

    @Test func restoreRequiresConfirmation() async {
        let fixture = await ScreenFixture.openSettings("box", "backup") { $0.driveFiles = ["/a/kitchen.tactus"] }
        await fixture.navigate("item.0", "sheet.cancel")
        #expect(fixture.system.log.isEmpty)
        await fixture.navigate("item.0", "sheet.confirm")
        #expect(fixture.system.log == ["restore kitchen.tactus"])
    }

    @Test func uploadShowsAPairingCodeUntilItExpires() async {
        let fixture = await ScreenFixture.openSettings("library", "music")
        await fixture.navigate("music.upload", "message.command", "back", "music.upload")
        #expect(
            fixture["qr"]?.text?.hasPrefix("http://192.168.1.20:8080/#pair=") == true
                && fixture.isVisible("pairing.code"))
        await fixture.advance(56)
        #expect(fixture["qr"] == nil && fixture["message.title"]?.text == "The code has expired")
    }

    @Test func aZoneIsFoundByItsRegion() async {
        let fixture = await ScreenFixture.openSettings("box")
        await fixture.navigate("settings.time_zone", "region.Australia", "zone.Australia/Perth")
        #expect(fixture["settings.time_zone"]?.text == "Time zone: Australia/Perth")
    }

    @Test func visitorsAreNotOfferedWaysToAddMusic() async {
        let fixture = await ScreenFixture.openLibrary(albums: 0, target: 20)
        #expect(fixture.isVisible("message.title") && !fixture.isVisible("message.command"))
    }

    @Test func panelConfirmationCannotBeDismissed() async {
        let fixture = await ScreenFixture.openLibrary()
        var answers: [Bool] = []
        fixture.screens?.confirmPanel(timeout: .seconds(90)) { answers.append($0) }
        await fixture.advance(1)
        await fixture.tap(at: Point(x: 5, y: 470))
        await fixture.swipe(from: fixture.point(in: "sheet.title"), by: Point(x: 0, y: 300))
        fixture.screens?.goBack()
        await fixture.advance(1)
        await fixture.navigate("sheet.confirm")
        #expect(answers == [true] && fixture["sheet"] == nil)
    }

    @Test func anEmptyMusicDirectoryIsNoFaultOnADeviceThatHasMusic() async {
        let fixture = await ScreenFixture.openSettings("box", "health") {
            $0.health.findings = [.init(check: "library", isFailure: false, detail: "")]
        }
        #expect(fixture.isVisible("health.well"))
    }

    @Test func restoredShareCanBeRemoved() async {
        let fixture = await ScreenFixture.openSettings("library", "music") {
            $0.shareList.addressesAwaitingLogin = ["//old/music"]
        }
        await fixture.navigate("music.shares", "waiting.0", "sheet.remove")
        await fixture.advance(1)
        #expect(fixture["waiting.0"] == nil && fixture.system.requests.isEmpty)
    }

    @Test func factoryResetCanEraseNetworksAndShares() async {
        let fixture = await ScreenFixture.openSettings("box", "advanced")
        await fixture.navigate("settings.reset", "sheet.everything")
        #expect(fixture.system.log == ["forget all"] && fixture.settings.actions == [.factoryReset])
    }
}
