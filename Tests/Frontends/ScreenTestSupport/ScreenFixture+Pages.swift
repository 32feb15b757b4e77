import TactusCore
import TactusPreviews
import TactusUI
import TactusUIComponents

extension ScreenFixture {
    /// Creates a fixture that shows the library's albums. Its covers never load, because drawing them is slow.
    package static func openLibrary(on panel: Panel = .sevenInch, albums: Int? = nil, target: Double = 10) async
        -> ScreenFixture
    {
        let fixture = ScreenFixture(panel: panel, minimumTarget: target, covers: ManualCoverProvider())
        if let albums { fixture.provider.albumCount = albums }
        await fixture.showScreens()
        await fixture.navigate("library", "tab.albums")
        return fixture
    }

    /// Creates a fixture that shows the settings, and then taps the row `settings.NAME` for each name in `path`.
    package static func openSettings(
        _ path: String..., on panel: Panel = .sevenInch, prepare: (PreviewSystem) -> Void = { _ in }
    ) async -> ScreenFixture {
        let fixture = await openLibrary(on: panel)
        prepare(fixture.system)
        await fixture.navigate("settings")
        for name in path { await fixture.navigate("settings." + name) }
        return fixture
    }

    /// Drags the column `id` of a time wheel by `rowCount` rows, toward later values if it is positive.
    package func turnWheel(_ id: String, by rowCount: Int) async {
        let rowHeight = 42 * window.metrics.pixelsPerPoint.height
        let start = point(in: id)
        let step = Point(x: 0, y: -rowHeight * (Double(rowCount) + 0.25 * Double(rowCount.signum())))
        await dragSlowly(from: start, by: step)
        await advance(0.3)
        touch(.up, at: start + step)
        await advance(1)
    }

    /// Types `text`, switching the keyboard's alphabet until it has each character.
    package func typeSwitchingAlphabets(_ text: String) async {
        for character in text {
            let key = character.lowercased()
            for _ in 0..<5 where key != " " && self["key." + key] == nil { await navigate("key.layout") }
            if character.isUppercase, self["key.shift"]?.value == nil { await navigate("key.shift") }
            await type(key)
        }
    }

    package func enter(_ text: String) async {
        await typeSwitchingAlphabets(text)
        await navigate("key.done")
    }

    /// Returns the value and the help line of the row `id`, as the screen reader speaks them.
    package func getSpokenValue(of id: String) -> String? {
        window.root?.descendants.first { $0.id == id }?.resolvedAccessibility.value
    }

    package var isOnNowPlaying: Bool { self["artwork"] != nil }
    package var page: View? { window.root?.descendants.first { $0 is Page } }
    package var queuedTitles: [String] { player.queue.map(\.track.displayTitle) }

    /// The titles of the visible list items, in order.
    package var itemTitles: [String] {
        window.describeViews().filter { $0.id.hasPrefix("item.") && $0.isVisible }.compactMap(\.text)
    }

    /// Returns a random point, usually on a control. Uniformly distributed points would nearly all hit the background.
    package func randomPoint(_ random: inout SeededRandom) -> Point {
        let anywhere = Rect(PixelRect(size: window.panel.pixels)).outset(by: Insets(all: 20))
        let areas = window.describeViews().compactMap(\.hit).map(Rect.init) + [anywhere, anywhere]
        let area = areas.randomElement(using: &random) ?? anywhere
        return Point(
            x: .random(in: area.x..<area.maxX, using: &random), y: .random(in: area.y..<area.maxY, using: &random))
    }

    /// The ids of the views that are tracking a touch.
    package var pressedViewIDs: [String?] {
        let views = window.root.map { [$0] + $0.descendants } ?? []
        return views.filter { view in
            (view as? Button)?.isPressed == true || (view as? Slider)?.isTracking == true || view.interactions.count > 0
                || view.gestureRecognizers.contains { $0.interactions.count > 0 }
        }.map(\.id)
    }
}
