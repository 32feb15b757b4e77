import ScreenTestSupport
import TactusAutomation
import TactusConfig
import TactusCore
import TactusLocalization
import TactusMedia
import TactusPreviews
import TactusUI
import Testing

@MainActor @Suite struct VisitorScreenTests {
    private func listTexts(of fixture: ScreenFixture) -> [String] { fixture.window.describeTexts().map(\.text) }

    /// Returns the spoken value of each tile, which is its progress.
    private func listProgress(of fixture: ScreenFixture) -> [String?] {
        let tiles = fixture.window.root?.descendants.filter { $0.id?.hasPrefix("item.") == true } ?? []
        return tiles.map(\.resolvedAccessibility.value)
    }

    /// Makes the library return `exhibit`, and waits for the screen to load it.
    private func replaceExhibit(in fixture: ScreenFixture, edit: (inout Exhibit) -> Void) async {
        edit(&fixture.library.exhibit)
        fixture.library.status.revision += 1
        await fixture.waitForLists()
    }

    // MARK: The wall

    @Test func wallShowsTheProgressOfEachStory() async throws {
        let fixture = try await ScreenFixture.showPreview("wall-stories")
        #expect(listProgress(of: fixture) == [nil, nil, nil, "36%", nil, "Finished"])
        await fixture.navigate("item.4")
        #expect(listProgress(of: fixture).suffix(3) == ["36%", "0%", "Finished"])
        fixture.player.send(.seek(.seconds(1100)))
        await fixture.waitForLists()
        #expect(listProgress(of: fixture).suffix(3) == ["36%", "5%", "Finished"] && listTexts(of: fixture) == [])
    }

    @Test func dailyLimitShowsTheGoodnightPictureUntilItIsExtended() async throws {
        let fixture = try await ScreenFixture.showPreview("wall-goodnight")
        let commandCount = fixture.player.commands.count
        await fixture.tap(at: Point(x: 300, y: 100))
        await fixture.advance(3600)
        #expect(listTexts(of: fixture) == ["Good night", "That is all the listening for today"])
        #expect(fixture.player.commands.count == commandCount && fixture["settings"]?.hit != nil)
        #expect(!fixture.isVisible("item.1"))
        fixture.automation.schedule.extendDailyLimit(by: .seconds(900))
        await fixture.waitForLists()
        #expect(!fixture.isVisible("goodnight") && fixture.isVisible("item.1"))
    }

    @Test func closedHoursShowAChildTheGoodnightPicture() async throws {
        let fixture = try await ScreenFixture.showPreview("wall")
        fixture.settings.settings.clockOpenHours = WeeklySchedule(parsing: "9:00-17:00")
        fixture.screens?.options.settings.clockOpenHours = fixture.settings.settings.clockOpenHours
        fixture.automation.apply(fixture.settings.settings)
        await fixture.advance(1)
        #expect(listTexts(of: fixture) == ["Good night", "Until Monday, 9:00 am"])
    }

    // MARK: The exhibit

    @Test func exhibitIsInTheVisitorsLanguageUntilItResets() async throws {
        try await Language.en.withCurrent {
            let fixture = try await ScreenFixture.showPreview("exhibit")
            fixture.screens?.options.settings.uiVisitorMay = [.browse, .seek]
            await replaceExhibit(in: fixture) { $0.editions[0].title = "Stimmen des Hafens" }
            #expect(fixture["exhibit.title"]?.text == "Harbour Voices")
            await fixture.navigate("language.0")
            #expect(fixture["exhibit.title"]?.text == "Stimmen des Hafens")
            await fixture.navigate("item.0")
            #expect(fixture["hint"]?.text == Language.de.withCurrent { tr("Touch the time to seek") })
            #expect(fixture.isVisible("hint") && !listTexts(of: fixture).contains { $0.contains("Touch") })
            await fixture.navigate("back")
            await fixture.advance(61)
            #expect(Language.current == .en && fixture["exhibit.title"]?.text == "Harbour Voices")
        }
    }

    @Test func ownersPINPageIsInTheConfiguredLanguage() async throws {
        try await Language.en.withCurrent {
            let fixture = try await ScreenFixture.showPreview("exhibit")
            await fixture.navigate("language.0")
            fixture.screens?.context.routes.emit(.settings)
            await fixture.advance(1)
            #expect(fixture.isVisible("pin.1") && Language.current == .en)
        }
    }

    @Test func untranslatedRightToLeftLanguageMirrorsAndOmitsTheHint() async throws {
        let fixture = try await ScreenFixture.showPreview("exhibit")
        fixture.screens?.options.settings.uiVisitorMay = [.browse, .seek]
        await replaceExhibit(in: fixture) { $0.editions[2].language = SpokenLanguage(directoryName: "he") }
        await fixture.navigate("language.2")
        #expect(fixture.point(in: "item.0").x > fixture.point(in: "item.1").x)
        await fixture.navigate("item.0")
        #expect(fixture.isVisible("scrubber") && !fixture.isVisible("hint"))
    }

    @Test(arguments: Panel.allOrientations) func longTitlesAreNotTruncated(panel: Panel) async throws {
        let fixture = try await ScreenFixture.showPreview("exhibit", on: panel)
        await replaceExhibit(in: fixture) {
            $0.editions[1].title = "Voices of the Old Harbour and Its People"
            $0.editions[1].items[0].track.title = "How the Foghorn Guided the Herring Boats Home in Winter"
        }
        #expect(fixture.window.describeTexts().filter(\.isCutOff).map(\.text) == [], "\(panel)")
        fixture.checkTouchTargets(target: 10, named: "exhibit")
    }

    @Test func twelveLanguagesFitTheSmallestPanel() async throws {
        let panel = try #require(KnownPanel.all.first { $0.id == "spi-3.5" }).panel
        let fixture = try await ScreenFixture.showPreview("exhibit", on: panel)
        await replaceExhibit(in: fixture) { exhibit in
            exhibit.editions = "ca cs da de en es fi fr it nl pl pt".split(separator: " ").map {
                Exhibit.Edition(language: SpokenLanguage(directoryName: String($0)), items: exhibit.editions[0].items)
            }
        }
        await fixture.navigate("language.11")
        let selectedIDs = fixture.window.describeViews().filter { $0.role == .option && $0.value == 1 }.map(\.id)
        #expect(selectedIDs == ["language.11"] && fixture["language.11"]?.text == "PT")
        fixture.checkTouchTargets(target: 10, named: "exhibit")
    }

    @Test func menuShowsAChangeThatHappensDuringASlowLoad() async throws {
        let fixture = try await ScreenFixture.showPreview("exhibit")
        fixture.library.delay = .seconds(5)
        fixture.library.status.revision += 1
        await fixture.advance(1)
        fixture.library.exhibit.editions[1].items[0].track.title = "The New Horn"
        fixture.library.status.revision += 1
        for _ in 0..<3 { await fixture.advance(5) }
        #expect(fixture["item.0"]?.text == "The New Horn")
    }

    @Test func welcomeScreenCyclesThroughTheExhibitsLanguages() async throws {
        let fixture = try await ScreenFixture.showPreview("attract")
        var invitations: [String?] = []
        for _ in 0..<4 {
            invitations.append(fixture["attract.invitation"]?.text)
            await fixture.advance(8)
        }
        #expect(invitations == [Language.en, .de, .fr, .en].map { $0.withCurrent { tr("Touch to listen") } })
    }

    // MARK: The clock and the alarm

    @Test func idleClockShowsThePeriodAndFollowsTheNextAlarm() async throws {
        let fixture = try await ScreenFixture.showPreview("clock-alarm")
        var alarm = try #require(fixture.automation.alarms.alarms.first)
        #expect(fixture["clock.alarm"]?.text == "6:47 am" && fixture.isVisible("clock.period"))
        alarm.days = [.saturday]
        try fixture.automation.alarms.save(alarm)
        #expect(fixture["clock.alarm"]?.text == "Sat 6:47 am")
        fixture.screens?.options.settings.uiClock = .twentyFour
        #expect(fixture["clock.alarm"]?.text == "Sat 6:47" && !fixture.isVisible("clock.period"))
        alarm.isOn = false
        try fixture.automation.alarms.save(alarm)
        #expect(fixture.isVisible("clock.time") && !fixture.isVisible("clock.alarm"))
    }

    @Test func alarmScreenSaysWhenItIsSnoozed() async throws {
        let fixture = try await ScreenFixture.showPreview("alarm")
        #expect(fixture["alarm.status"]?.text == "Alarm" && fixture["alarm"]?.role == .dialog)
        await fixture.navigate("alarm.snooze")
        #expect(fixture["alarm.status"]?.text == "Snoozed")
        await fixture.navigate("alarm.stop")
        #expect(fixture["alarm"] == nil)
    }
}
