import TactusCore
import TactusMounts
import TactusProvisioning
import TactusUpdates

extension Preview {
    /// Previews of the setup guide, and of the settings pages that control the host system.
    package static let system: [Preview] =
        GuideProgress.Step.allCases.map { step in
            page("guide-\(step)", isForVisitors: false) { $0.screens?.showGuide(at: step) }
        } + [
            settings("wifi", "settings.wifi"),
            settings("wifi-missing") { fixture in
                fixture.system.wifi.error = .noNetworkManager
                await fixture.navigate("settings.wifi")
            },
            settings("wifi-password") { fixture in
                await fixture.navigate("settings.wifi", "item.0")
                await fixture.type("guesswork")
                await fixture.navigate("key.done")
                await fixture.advance(6)
            },
            settings("add-music") { fixture in
                fixture.system.drives = [PreviewSystem.usbDrive].compactMap { $0 }
                await fixture.navigate("settings.library", "settings.music", "music.stick.0", "sheet.confirm")
            },
            settings("shares") { fixture in
                fixture.system.shareList.shares = ["//den/albums", "attic:/live"].compactMap {
                    try? Share(ShareAddress(parsing: $0))
                }
                fixture.system.shareList.errors = ["albums": .init(.loginRejected), "live": .init(.unreadable)]
                fixture.system.shareList.addressesAwaitingLogin = ["//nas/music"]
                await fixture.navigate("settings.library", "settings.music", "music.shares")
            },
            settings("new-share", "settings.library", "settings.music", "music.shares", "shares.add"),
            settings("this-box", "settings.box"),
            settings("hardware", "settings.box", "settings.hardware"),
            settings("panel-profile", "settings.box", "settings.hardware", "hardware.panel", "profile.hdmi"),
            settings("restart", "settings.box", "settings.hardware", "hardware.protect", "sheet.confirm"),
            page("panel-trial") { $0.screens?.confirmPanel(timeout: .seconds(90)) { _ in } },
            settings("health") { fixture in
                fixture.system.health.findings = [.init(check: "power", isFailure: true, detail: "undervoltage")]
                fixture.library.status.errorCount = 3
                await fixture.navigate("settings.box", "settings.health")
            },
            updates("updates"),
            updates("update-available", "update.file.0"),
            updates("update-installing", "update.file.0", "update.install"),
            updates("update-restart", "update.file.0") { $0.status.phase = .restartRequired },
            updates("update-failed") { updates in
                updates.status.failed = updates.status.previous.take()
                updates.status.error = TactusError(UpdateError.foreignSignature(""))
            },
            updates("update-server", "update.server"),
            settings("backup", "settings.box", "settings.backup"),
            settings("restore") { fixture in
                fixture.system.driveFiles = ["/tactus-2026-05-17-0930.tactus"]
                await fixture.navigate("settings.box", "settings.backup", "item.0")
            },
        ]

    /// Creates a preview that opens the Updates page with a bundle on a drive, taps each of `ids`, and calls `edit`.
    private static func updates(
        _ name: String, _ ids: String..., edit: @escaping @MainActor @Sendable (PreviewUpdates) -> Void = { _ in }
    ) -> Preview {
        settings(name) { fixture in
            fixture.system.driveFiles = [PreviewUpdates.file]
            await fixture.navigate(["settings.box", "settings.updates"] + ids)
            edit(fixture.system.updates)
            await fixture.advance(1)
        }
    }
}
