import ScreenTestSupport
import TactusConfig
import TactusPreviews
import TactusUI
import Testing

@MainActor
@Suite struct AppearanceTests {
    private func makeFixture(_ preview: Preview, theme: ThemeName) async -> ScreenFixture {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        fixture.window.allowsMotion = false
        fixture.setAppearance(theme: theme, textSize: .largest)
        await preview.setUp(fixture)
        return fixture
    }

    /// Returns each wholly visible text whose lightest and darkest pixels, along its middle, have too little contrast.
    private func findFaintTexts(in window: Window, minContrast: Double) -> Set<String> {
        let snapshot = window.snapshot()
        let texts = window.describeTexts().filter { !$0.frame.isEmpty && $0.frame.intersection($0.clip) == $0.frame }
        let faintTexts = texts.filter { text in
            let rowStarts = stride(from: text.frame.y + text.frame.height / 4, to: text.frame.maxY, by: 4)
                .map { $0 * snapshot.size.width }
            let pixels = Set(rowStarts.flatMap { snapshot.pixels[$0 + text.frame.x..<$0 + text.frame.maxX] })
            let luminances = pixels.map { Color(hex: $0).luminance + 0.05 }
            return (luminances.max() ?? 1) / (luminances.min() ?? 1) < minContrast
        }
        return Set(faintTexts.map { "“\($0.text)” in \($0.id)" })
    }

    /// Text under 4.5:1 in the dark theme is disabled, or lies behind a panel. All other text must reach 3:1, since
    /// sampling antialiased pixels understates the contrast.
    @Test func everyScreenIsLegibleAndTouchableInTheLightThemeAtTheLargestTextSize() async {
        for preview in Preview.all {
            let fixture = await makeFixture(preview, theme: .light)
            fixture.checkTouchTargets(target: 10, named: preview.name)
            let faintTexts = findFaintTexts(in: fixture.window, minContrast: 3)
            guard !faintTexts.isEmpty else { continue }
            let faintWhenDark = findFaintTexts(in: await makeFixture(preview, theme: .dark).window, minContrast: 4.5)
            #expect(faintTexts.subtracting(faintWhenDark) == [], "\(preview.name)")
        }
    }

    @Test func transportControlsKeepTheirOrderFromRightToLeft() async throws {
        for name in ["controls", "wall"] {
            let fixture = await makeFixture(try #require(Preview.all.first { $0.name == name }), theme: .dark)
            fixture.window.layoutDirection = .rightToLeft
            let positions = try ["previous", "play", "next"].map { try #require(fixture[$0]).frame.x }
            #expect(positions == positions.sorted(), "\(name)")
        }
        let fixture = await ScreenFixture.openLibrary()
        fixture.window.layoutDirection = .rightToLeft
        #expect(fixture.point(in: "mini.play").x < fixture.point(in: "mini.next").x)
    }

    @Test func theSettingsChangeAnOpenPageAtOnce() async throws {
        let fixture = await ScreenFixture.openSettings()
        let screens = try #require(fixture.screens)
        let normalTitle = try #require(fixture.window.describeTexts().first { $0.id == "page.title" })

        screens.options.settings.uiTheme = .light
        screens.options.settings.uiTextSize = .largest
        let largeTitle = try #require(fixture.window.describeTexts().first { $0.id == "page.title" })
        #expect(Double(largeTitle.frame.width) > 1.5 * Double(normalTitle.frame.width))
        #expect(fixture.window.snapshot()[1, 1] == Theme.light.colors.background)
    }

    @Test(arguments: KnownPanel.all.map(\.panel))
    func theLargestTextSizeFollowsAChangeOfPanel(panel: Panel) async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showScreens { $0.settings.uiTextSize = .largest }
        fixture.window.panel = panel
        fixture.window.settle()
        #expect(fixture.window.theme.textScale >= Theme.textScale(forCapHeight: 4.9, in: fixture.window.metrics))
    }
}
