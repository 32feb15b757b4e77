import TactusCore
import TactusUI
import TactusWidgets
import Testing

extension Panel {
    static let sevenInch = KnownPanel.all[0].panel

    /// Every known panel and a 15.6-inch monitor, in landscape and in portrait.
    static let all: [Panel] = {
        let monitor = Panel(pixels: PixelSize(width: 1920, height: 1080), millimetres: Size(width: 344, height: 194))
        let panels = (KnownPanel.all.map(\.panel) + [monitor]).flatMap { Rotation.allCases.prefix(2).map($0.upright) }
        return panels.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
    }()
}

/// A window on a manual clock that shows one view in its centre, and drives it by touch and by keys.
@MainActor
final class WidgetFixture {
    let clock = ManualClock()
    let window: Window
    private lazy var focus = FocusNavigator(in: window)

    init(root: View, on panel: Panel = .sevenInch) {
        window = Window(panel: panel, scheduler: clock)
        window.root = root
        window.settle()
    }

    convenience init(_ widget: View, on panel: Panel = .sevenInch) {
        self.init(root: Stack(.vertical) { widget }, on: panel)
    }

    /// The frontmost visible view with `id`.
    subscript(id: String) -> ViewDescription? { window.describeViews().last { $0.id == id && $0.isVisible } }

    func getPoint(in id: String, across: Double = 0.5, down: Double = 0.5) throws -> Point {
        let frame = Rect(try #require(self[id], "no visible view has the id \(id)").frame)
        return Point(x: frame.x + frame.width * across, y: frame.y + frame.height * down)
    }

    func advance(_ seconds: Double) { clock.advance(by: Duration(clampingSeconds: seconds)) }

    func touch(_ phase: TouchEvent.Phase, at point: Point) { window.handle(TouchEvent(phase, at: point)) }

    func tap(at point: Point, thenWait seconds: Double = 0.6) {
        touch(.down, at: point)
        touch(.up, at: point)
        advance(seconds)
    }

    func tap(_ ids: String...) throws { for id in ids { tap(at: try getPoint(in: id)) } }

    /// Drags from `start` to `end` and pauses, so that the drag is no fling. It ends the touch with `phase`.
    func drag(from start: Point, to end: Point, endingWith phase: TouchEvent.Phase = .up) {
        touch(.down, at: start)
        touch(.move, at: end)
        advance(0.3)
        touch(phase, at: end)
        advance(1)
    }

    func press(_ inputs: FocusNavigator.Input...) {
        for input in inputs { _ = focus.handle(input) }
        advance(0.6)
    }

    /// Turns the knob until the view with `id` has the focus.
    func moveFocus(to id: String) throws {
        for _ in 0..<60 where self["focus"]?.text != id { press(.turn(1)) }
        try #require(self["focus"]?.text == id)
    }

    /// Focuses and activates each of `ids`.
    func select(_ ids: String...) throws {
        for id in ids {
            try moveFocus(to: id)
            press(.press)
        }
    }

    /// Renders a frame, and returns the rectangle that encloses its damage.
    func renderDamage() -> PixelRect? {
        let damage = window.render()
        return damage.first.map { damage.reduce($0) { $0.union($1) } }
    }

    /// Returns the number of frames that the window requests in `seconds` at 50 frames a second.
    func countFrames(over seconds: Double) -> Int {
        window.render()
        return (0..<Int(seconds * 50)).count { _ in
            advance(0.02)
            guard window.needsFrame else { return false }
            window.render()
            return true
        }
    }
}

extension PixelRect {
    func encloses(_ other: PixelRect) -> Bool { intersection(other) == other }
}
