import TactusAccess
import TactusAutomation
import TactusConfig
import TactusCore

extension Preview {
    /// Previews of the visitor screens, and of the settings for autoplay, RFID tags, pairing, alarms and hours.
    package static let automation: [Preview] = [
        visitor("visitor") { _ in },
        visitor("visitor-list") { await $0.navigate("library", "tab.albums", "item.13") },
        visitor("visitor-museum", as: .museum, adjust: { $0.uiVisitorLayout = .pages }, actions: { _ in }),
        visitor("wall", as: .child) { await $0.navigate("item.1") },
        visitor("wall-stories", as: .child) { fixture in
            fixture.player.bookmarks = PreviewBooks.bookmarks
            fixture.provider.albumCount = 3
        },
        visitor("wall-goodnight", as: .child) { fixture in
            fixture.settings.settings.clockDailyLimit = .seconds(60)
            fixture.automation.apply(fixture.settings.settings)
            await fixture.navigate("item.1")
            await fixture.advance(70)
        },
        page("clock-alarm") { fixture in
            _ = try? fixture.automation.alarms.save(Alarm(at: TimeOfDay(hour: 6, minute: 47)))
            fixture.screens?.options.settings.displayIdle = .clock
            fixture.screens?.isIdle = true
        },
        exhibit("exhibit") { _ in },
        exhibit("exhibit-item") { await $0.navigate("item.0") },
        exhibit("attract") { $0.screens?.isIdle = true },
        page("closed") { fixture in
            fixture.settings.settings.clockOpenHours = WeeklySchedule(parsing: "Mon-Fri 9:00-17:00")
            fixture.automation.apply(fixture.settings.settings)
        },
        page("closed-time-unknown") { fixture in
            fixture.makeTimeUnknown()
            fixture.settings.settings.clockOpenHours = WeeklySchedule(parsing: "1:00-2:00")
            fixture.automation.apply(fixture.settings.settings)
        },
        page("time-unknown") { $0.makeTimeUnknown() },
        visitor("wall-time-unknown", as: .child) { $0.makeTimeUnknown() },
        settings("date-time") {
            $0.makeTimeUnknown()
            await $0.navigate("settings.box", "settings.date_and_time")
        },
        page("alarm") { fixture in
            _ = try? fixture.automation.alarms.save(Alarm(at: TimeOfDay(hour: 7)))
            await fixture.advance(60)
        },
        settings("visitor-settings", "settings.visitors"),
        settings("child-setup", "settings.visitors", "settings.child"),
        settings("new-pin", "settings.visitors", "settings.child", "start"),
        settings("museum-setup", "settings.visitors", "settings.museum"),
        settings("rights", "settings.visitors", "settings.allowed_at_the_box"),
        settings("hide-settings", "settings.visitors", "settings.hide_the_settings"),
        settings("programme", "settings.visitors", "settings.programme", "settings.start_with"),
        settings("exhibit-settings", "settings.visitors", "settings.exhibit"),
        settings("card-settings", "settings.visitors", "settings.cards"),
        settings("card-actions", "settings.visitors", "settings.cards", "settings.card_list", "add.action"),
        settings(
            "card-prompt", "settings.visitors", "settings.cards", "settings.card_list", "add.action", "sheet.next"),
        settings("remote-off", "settings.wifi", "settings.remote", "pair"),
        settings("pairing", "settings.wifi", "settings.remote", "pair", "message.command"),
        settings("clock-settings") { fixture in
            fixture.settings.settings.clockDailyLimit = .seconds(3600)
            fixture.automation.apply(fixture.settings.settings)
            await fixture.navigate("settings.visitors", "settings.clock")
        },
        settings("alarms") { fixture in
            _ = try? fixture.automation.alarms.save(Alarm(at: TimeOfDay(hour: 6, minute: 30)))
            await fixture.navigate("settings.alarms")
        },
        settings("new-alarm", "settings.alarms", "add", "repeat.weekdays"),
        settings("hours", "settings.visitors", "settings.clock", "settings.night_hours", "add"),
    ]

    /// Creates a preview in visitor mode, with the PIN 1234 and the settings of `preset`.
    private static func visitor(
        _ name: String, as preset: VisitorPreset? = nil,
        adjust: @escaping @Sendable (inout Settings) -> Void = { _ in },
        actions: @escaping Setup
    ) -> Preview {
        Preview(name) { fixture in
            await fixture.showScreens { options in
                options.settings.uiVisitor = true
                options.settings.uiVisitorPIN = "1234"
                for (row, value) in preset?.changes ?? [] {
                    try? options.settings.set(row, to: value, from: .commandLine)
                }
                adjust(&options.settings)
            }
            await fixture.waitForLists()
            await actions(fixture)
            await fixture.waitForLists()
            await fixture.advance(0.5)
        }
    }

    private static func exhibit(_ name: String, _ actions: @escaping Setup) -> Preview {
        visitor(name, as: .museum) {
            $0.uiVisitorDirectory = PreviewExhibit.directory.description
            $0.exhibitTitle = "Harbour Voices"
            $0.exhibitAccent = 0x6CB8FF
            $0.displayIdle = .attract
        } actions: { fixture in
            fixture.library.extras.captions = PreviewExhibit.captions
            await actions(fixture)
        }
    }
}
