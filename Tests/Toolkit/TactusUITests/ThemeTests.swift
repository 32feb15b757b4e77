import TactusUI
import Testing

@MainActor
@Suite struct ThemeTests {
    let fixture = WindowFixture()

    @Test(arguments: [(Theme.dark, 4.5), (.light, 4.5), (.highContrast, 7)])
    func everyTextColourIsLegibleOnItsBackgrounds(theme: Theme, minContrast: Double) {
        let colors = theme.colors
        let textColors = [
            colors.text, colors.secondaryText, colors.tertiaryText, colors.dimText, colors.accent, colors.warning,
            colors.destructive,
        ]
        for background in [colors.windowBackground, colors.background, colors.raisedBackground] {
            for color in textColors { #expect(color.contrast(over: background) >= minContrast, "\(color)") }
        }
        #expect(colors.inverseText.contrast(over: colors.text) >= minContrast)
        #expect(colors.accentText.contrast(over: colors.accent) >= minContrast)
    }

    @Test func dynamicColoursFollowTheWindowAndSubtreeOverrides() {
        fixture.add(View().background(Theme.accent), 0, 0, 10, 10)
        fixture.add(View().theme(.highContrast).scene { View().background(Theme.accent) }, 10, 0, 10, 10)
        let edited = View().overrideTheme { $0.colors.text = .black }.background(Theme.accent)
        fixture.add(edited, 20, 0, 10, 10)
        for theme in [Theme.dark, .light] {
            fixture.window.theme = theme
            let snapshot = fixture.window.snapshot()
            #expect(snapshot[5, 5] == theme.colors.accent && snapshot[25, 5] == theme.colors.accent)
            #expect(snapshot[15, 5] == Theme.highContrast.colors.accent)
            #expect(snapshot[400, 400] == theme.colors.windowBackground && edited.theme.colors.text == .black)
        }
    }

    @Test func opacityKeepsAColourDynamic() {
        #expect(Theme.light.resolve(Theme.text.opacity(0.5)) == Theme.light.colors.text.opacity(0.5))
    }

    @Test func theTextSizeScalesOnlyDynamicFontsAndLaysOutAgain() {
        let column = Stack(.vertical, distribution: .start) {
            Label("H").theme(.light)
            Label("H", font: Font(size: 16)).id("fixed")
        }
        fixture.add(column, 0, 0, 400, 400)
        #expect(fixture["fixed"]?.frame.y == 23 && fixture["fixed"]?.frame.height == 20)
        fixture.window.theme.textScale = 2
        #expect(fixture["fixed"]?.frame.y == 42 && fixture["fixed"]?.frame.height == 20)
    }

    @Test func aCapitalHReachesTheRequestedHeight() {
        fixture.window.theme.textScale = Theme.textScale(forCapHeight: 4.9, in: fixture.window.metrics)
        fixture.add(Label("H"), 0, 0, 100, 100)
        let snapshot = fixture.window.snapshot()
        let inkedRowCount = (0..<100).count { y in (0..<100).contains { snapshot[$0, y].red > 0.3 } }
        let pixelsPerMillimetre = 5.0
        #expect((4.9...5.2).contains(Double(inkedRowCount) / pixelsPerMillimetre))
    }
}
