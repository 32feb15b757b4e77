import Glibc
import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusPreviews
import TactusUI
import TactusViewModels
import TactusWidgets
import Testing

@testable import TactusUIComponents

@MainActor
@Suite struct LanguageTests {
    private nonisolated static let smallest =
        KnownPanel.all.map(\.panel).min { $0.millimetres.area < $1.millimetres.area } ?? .sevenInch

    private func makeFixture(_ preview: Preview, on panel: Panel = LanguageTests.smallest) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        fixture.window.allowsMotion = false
        await preview.setUp(fixture)
        return fixture
    }

    private func makeFixture(_ name: String) async throws -> ScreenFixture {
        await makeFixture(try #require(Preview.all.first { $0.name == name }))
    }

    /// The usual panel is tried too, since its two columns are each narrower than the smallest panel's one.
    @Test(arguments: [smallest, .sevenInch]) func everyScreenIsWholeInEveryLanguage(panel: Panel) async throws {
        let checker = try ScreenTextChecker()
        for preview in Preview.all {
            var leftOutInEnglish: Set<String> = []
            for language in Language.all {
                await language.withCurrent {
                    let fixture = await makeFixture(preview, on: panel)
                    let leftOut = fixture.textsLeftOut
                    if language == .en { leftOutInEnglish = leftOut }
                    var defects = checker.findDefects(on: fixture)
                    defects += fixture.unlabelledControls.map { "\($0) has no label for the screen reader" }
                    defects += leftOut.subtracting(leftOutInEnglish).map { "\($0) is left out" }
                    defects += await fixture.collectWhileScrolling { checker.findDefects(on: fixture) }
                    for defect in Set(defects) {
                        Issue.record("\(preview.name), \(language.code), \(panel.pixels.width) wide: \(defect)")
                    }
                }
            }
        }
    }

    @Test func theCheckerFindsEachKindOfDefect() async throws {
        let checker = try ScreenTextChecker()
        func findDefects(_ text: String) async -> [String] {
            await Language.ja.withCurrent {
                checker.findDefects(on: await makeFixture(Preview("label") { await $0.show(Label(text).id("label")) }))
            }
        }
        let long = String(repeating: "設定", count: 40)
        #expect(await findDefects(long) == ["“\(long)” in label is cut off"])
        #expect(await findDefects("\u{10FFF0}") == ["“\u{10FFF0}” in label lacks glyphs"])
        #expect(await findDefects("Forgotten") == ["“Forgotten” in label is not translated"])
        #expect(await findDefects("設定") == [])
        #expect(await findDefects("Paper Boats " + long) == [])
    }

    @Test func aControlWithOnlyAnIconNeedsALabel() async {
        let buttons = [IconButton(.close).id("unlabelled"), IconButton(.close).accessibilityLabel("Close")]
        let fixture = await makeFixture(
            Preview("buttons") { @MainActor in await $0.show(Stack(.vertical) { buttons }) })
        #expect(fixture.unlabelledControls == ["unlabelled"])
    }

    @Test func whateverShowsChangesLanguageAtOnce() async throws {
        let checker = try ScreenTextChecker()
        for preview in Preview.all {
            await Language.en.withCurrent {
                let fixture = await makeFixture(preview)
                guard let screens = fixture.screens else { return }
                screens.options.settings.uiLanguage = .ja
                await fixture.waitForLists()
                // The tone keeps the title that it started with, as any track does.
                let expected = preview.name == "alarm" ? ["“Alarm” in title is not translated"] : []
                #expect(checker.findDefects(on: fixture) == expected, "\(preview.name)")
            }
        }
    }

    @Test func thePageAndThoseBehindItStayOpen() async throws {
        try await Language.en.withCurrent {
            let fixture = try await makeFixture("screen-settings")
            fixture.screens?.options.settings.uiLanguage = .de
            var titles: [String?] = []
            for _ in 0..<2 {
                titles.append(fixture["page.title"]?.text)
                await fixture.navigate("back")
            }
            #expect(titles == ["Anzeige und Sprache", "Einstellungen"])
            #expect(fixture["tab.albums"]?.text == "Alben")
        }
    }

    @Test func japaneseGetsItsOwnFormsOfHanCharacters() async {
        func picture(in language: String?) async -> [UInt8] {
            let fixture = await makeFixture(Preview("label") { await $0.show(Label("直す骨", font: Font(size: 60))) })
            fixture.window.language = language
            return fixture.window.snapshot().png()
        }
        let japanese = await picture(in: Language.ja.glyphForms)
        #expect(await picture(in: "zh-cn") != japanese)
        let language = await Language.ja.withCurrent { await ScreenFixture.openLibrary().window.language }
        #expect(language == "ja")
    }

    @Test func theDateAndTheHoursFollowTheLanguage() {
        var moment = tm()
        moment.tm_wday = 1
        moment.tm_mday = 3
        moment.tm_mon = 4
        moment.tm_hour = 21
        moment.tm_min = 5
        let expected: [Language: String] = [
            .en: "9:05 Monday 3 May", .de: "21:05 Montag, 3. Mai", .fr: "21:05 lundi 3 mai",
            .es: "21:05 lunes, 3 de mayo", .ja: "21:05 5月3日 月曜日",
            .ar: "9:05 \u{200F}الاثنين\u{200F}، 3 \u{200F}مايو\u{200F}",
        ]
        for (language, text) in expected {
            #expect(language.withCurrent { moment.formatTime(hourCycle: nil) + " " + moment.formattedDate } == text)
        }
        #expect(moment.formatTime(hourCycle: .twentyFour) == "21:05")
        moment.tm_hour = 0
        #expect(Language.de.withCurrent { moment.formatTime(hourCycle: .twelve) } == "12:05")
    }

    @Test(arguments: [
        (Language.de, "größe", "qwertz"), (.fr, "cœur à noël", "azerty"), (.es, "¿año más", "qwerty"),
        (.ja, "さくら ハ゜ン", "qwerty"),
    ])
    func theKeyboardIsTheLanguagesOwn(language: Language, word: String, topRow: String) async {
        await language.withCurrent {
            let fixture = await ScreenFixture.openLibrary(on: KnownPanel.all[4].panel)
            await fixture.navigate("search")
            let ids = fixture.window.describeViews().map(\.id).filter { $0.hasPrefix("key.") }
            #expect(ids.prefix(6).map { $0.dropFirst(4) }.joined() == topRow)
            for character in word {
                for _ in 0..<6 where character != " " && fixture["key.\(character)"] == nil {
                    await fixture.navigate("key.layout")
                }
                await fixture.type(String(character))
            }
            #expect(fixture["field"]?.text == word.replacing("ハ゜", with: "パ"))
        }
    }

    /// The exception is a panel too small for the alphabet, the field and one result.
    @Test(arguments: Panel.allOrientations) func everyAlphabetKeepsItsKeysLarge(panel: Panel) async throws {
        let fixture = await ScreenFixture.openLibrary(on: panel)
        let navigator = try #require(fixture.window.root?.subviews.first as? Navigator)
        let minKeySide = panel.millimetres.area >= 6000 ? 10.0 : 5
        for language in Language.all {
            for type in [KeyboardType.text, .password] {
                language.withCurrent {
                    fixture.window.language = language.code
                    navigator.push(
                        KeyboardPage(prompt: "", doneTitle: "", keyboardType: type, body: View(), in: navigator))
                }
                let firstKeyID = fixture.window.describeViews().first { $0.id.hasPrefix("key.") }?.id
                repeat {
                    let caps = fixture.window.describeViews().filter { $0.id.hasPrefix("key.") }.map(\.frame)
                    let density = panel.pixelsPerMillimetre
                    let sides = caps.flatMap { [Double($0.width) / density.width, Double($0.height) / density.height] }
                    #expect(
                        (sides.min() ?? 0) + 1e-9 >= minKeySide,
                        "\(language.code) \(fixture["key.layout"]?.text ?? ""), \(panel.millimetres)")
                    await fixture.navigate("key.layout")
                } while fixture.window.describeViews().first(where: { $0.id.hasPrefix("key.") })?.id != firstKeyID
            }
        }
    }
}

extension Size {
    fileprivate var area: Double { width * height }
}

extension ScreenFixture {
    /// The ids of views whose text the layout hides or empties for lack of space.
    fileprivate var textsLeftOut: Set<String> {
        let views = window.describeViews().filter {
            $0.id.hasPrefix("message.") || ["hint", "artist", "note"].contains($0.id)
        }
        return Set(views.filter { $0.isVisible == ($0.text ?? "").isEmpty }.map(\.id))
    }

    /// Scrolls through a short list, and returns the results of `inspect` at each position.
    fileprivate func collectWhileScrolling(_ inspect: () -> [String]) async -> [String] {
        var found: [String] = []
        for _ in 0..<8 {
            let before = window.describeViews()
            guard let list = self["sheet"] ?? self["list"], list.isVisible, self["index"]?.isVisible != true else {
                break
            }
            await drag(by: Double(list.frame.height) * 0.7)
            if window.describeViews() == before { break }
            found += inspect()
        }
        return found
    }
}
