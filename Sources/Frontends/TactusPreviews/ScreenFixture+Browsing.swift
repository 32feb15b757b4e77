import TactusCore
import TactusUI

/// Simulated gestures that operate menus, lists and the keyboard by view id.
extension ScreenFixture {
    /// Taps each view in order, after opening the menu that contains it or scrolling to it if necessary.
    package func navigate(_ ids: String...) async { await navigate(ids) }

    func navigate(_ ids: [String]) async {
        for id in ids {
            let target = await reveal(id)
            window.expectDeliberateTap()
            await tap(at: target)
            await waitForLists()
        }
    }

    package func longPress(_ id: String) async {
        let point = await reveal(id)
        window.expectDeliberateTap()
        touch(.down, at: point)
        await advance(0.6)
        touch(.up, at: point)
        await waitForLists()
    }

    /// Types `text`, all of which must be in the keyboard's current alphabet.
    package func type(_ text: String) async {
        for character in text { await navigate(character == " " ? "key.space" : "key.\(character)") }
    }

    /// Drags the sheet or the list up by `pixels`, and releases it with zero velocity.
    package func drag(by pixels: Double) async {
        let start = point(in: self["sheet"] == nil ? "list" : "sheet")
        let slop: Double = Touch.slop * window.panel.pixelsPerMillimetre.height * (pixels < 0 ? -1 : 1)
        let end = start - Point(x: 0, y: pixels + slop)
        touch(.down, at: start)
        touch(.move, at: end)
        await advance(0.2)
        touch(.up, at: end)
        await advance(0.5)
        await waitForLists()
    }

    /// Scrolls or opens a menu until the view `id` is touchable, and returns the point to tap.
    private func reveal(_ id: String) async -> Point {
        if id.hasPrefix("key.") { return point(in: id) }
        if let center = findTouchableCenter(of: id) { return center }
        for (prefix, menu) in [("tab.", "tabs"), ("page.", "page.more")] where id.hasPrefix(prefix) {
            await tap(menu == "tabs" && findTouchableCenter(of: "tabs.more") != nil ? "tabs.more" : menu)
            return await reveal("sheet." + id.dropFirst(prefix.count))
        }
        let isOnNowPlaying = self["artwork"] != nil
        for _ in 0..<24 {
            if isOnNowPlaying { await tap("more") } else { await drag(by: Double(window.panel.pixels.height) / 6) }
            if let center = findTouchableCenter(of: id) { return center }
        }
        return point(in: id)
    }

    /// Returns the centre of the view `id`, or `nil` if its touch area does not contain that point.
    private func findTouchableCenter(of id: String) -> Point? {
        guard let view = self[id], let touchArea = view.hit else { return nil }
        let center = Rect(view.frame).center
        return Rect(touchArea).contains(center) ? center : nil
    }
}
