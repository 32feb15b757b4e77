import TactusUI

/// A window in which a point is a pixel and a millimetre is five.
@MainActor
final class WindowFixture {
    let clock = ManualClock()
    let root = Group()
    let window: Window

    init() {
        let panel = Panel(
            pixels: PixelSize(width: 800, height: 480), millimetres: Size(width: 160, height: 96), scale: 160 / 25.4 / 5
        )
        window = Window(panel: panel, scheduler: clock)
        window.root = root
    }

    @discardableResult
    func add<Kind: View>(
        _ view: Kind, _ x: Double, _ y: Double, _ width: Double, _ height: Double, to parent: View? = nil
    ) -> Kind {
        view.frame = Rect(x: x, y: y, width: width, height: height)
        (parent ?? root).addSubview(view)
        return view
    }

    func touch(_ phase: TouchEvent.Phase, _ x: Double, _ y: Double, finger: Int = 0) {
        window.handle(TouchEvent(phase, finger: finger, at: Point(x: x, y: y)))
    }

    func tap(_ x: Double, _ y: Double, finger: Int = 0) {
        touch(.down, x, y, finger: finger)
        touch(.up, x, y, finger: finger)
    }

    /// Drags a finger, pauses so that nothing is flung, lifts it, and waits for any animation to end.
    func drag(from start: Point, by distance: Point) {
        touch(.down, start.x, start.y)
        touch(.move, start.x + distance.x / 2, start.y + distance.y / 2)
        touch(.move, start.x + distance.x, start.y + distance.y)
        wait(ms: 200)
        touch(.up, start.x + distance.x, start.y + distance.y)
        wait(ms: 500)
    }

    func wait(ms: Int) { clock.advance(by: .milliseconds(ms)) }

    subscript(id: String) -> ViewDescription? { window.describeViews().first { $0.id == id } }

    func isVisible(_ id: String) -> Bool { self[id]?.isVisible == true }
    func alpha(_ id: String) -> Double { self[id]?.alpha ?? .nan }
    func centerX(_ id: String) -> Double { self[id].map { Rect($0.frame).center.x } ?? .nan }
}

/// Collects what a callback is given.
@MainActor
final class Record<Value> {
    private(set) var values: [Value] = []
    var count: Int { values.count }

    func add(_ value: Value) { values.append(value) }
}

extension Double {
    func isNear(_ other: Double) -> Bool { abs(self - other) < 1e-6 }
}
