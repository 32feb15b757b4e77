import ScreenTestSupport
import TactusCore
import TactusPreviews
import TactusUpdates
import Testing

@MainActor struct UpdatesPageTests {
    private func openPage() async -> ScreenFixture {
        await ScreenFixture.openSettings("box", "updates") { $0.driveFiles = ["/backup.tactus", PreviewUpdates.file] }
    }

    @Test func aBundleOnADriveIsInstalledAndStarted() async {
        let fixture = await openPage()
        #expect(fixture["update.file.1"] == nil)
        await fixture.navigate("update.file.0", "update.install")
        #expect(fixture["update.progress"] != nil)
        #expect(fixture["update.cancel"] == nil)
        fixture.system.updates.status.phase = .restartRequired
        await fixture.advance(1)
        #expect(fixture.system.updates.log.isEmpty)
        await fixture.navigate("update.restart")
        #expect(fixture.system.updates.log == ["restart"])
    }

    @Test func aRefusedBundleShowsAnErrorAndCannotBeInstalled() async {
        let fixture = await openPage()
        fixture.system.updates.refusal = .foreignSignature("self-signed certificate")
        await fixture.navigate("update.file.0")
        #expect(fixture["update.error"] != nil)
        #expect(fixture["update.install"] == nil)
    }

    @Test func aRollbackNeedsConfirmation() async {
        let fixture = await openPage()
        await fixture.navigate("update.rollback", "sheet.cancel")
        #expect(fixture.system.updates.log.isEmpty)
        await fixture.navigate("update.rollback", "sheet.confirm")
        #expect(fixture.system.updates.log == ["roll back"])
    }

    @Test func systemWithNoSlotsPointsToApt() async {
        let fixture = await ScreenFixture.openSettings("box") { $0.updates.status = UpdateStatus() }
        #expect(fixture["settings.date_and_time"] != nil)
        #expect(fixture["settings.updates"] == nil)
        #expect(fixture.getSpokenValue(of: "settings.package_updates")?.contains("with apt") == true)
    }
}
