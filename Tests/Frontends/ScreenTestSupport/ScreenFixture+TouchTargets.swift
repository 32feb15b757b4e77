import TactusCore
import TactusPreviews
import Testing

extension Panel {
    /// Returns the shorter side of `rect` in millimetres, plus a tolerance for rounding.
    package func shortSide(of rect: PixelRect) -> Double {
        min(Double(rect.width) / pixelsPerMillimetre.width, Double(rect.height) / pixelsPerMillimetre.height) + 1e-9
    }
}

extension ScreenFixture {
    /// Checks that every touch area is on the screen, at least `target` millimetres wide and high, and overlaps no other.
    package func checkTouchTargets(target: Double, named name: String) {
        let panel = window.panel
        let screen = PixelRect(size: panel.pixels)
        let location =
            "\(name) on \(panel.pixels.width)×\(panel.pixels.height), \(panel.millimetres.width) mm wide"

        // A view that a list clips is measured whole, and may extend beyond the screen.
        let visibleViews = window.describeViews().filter(\.isVisible)
        for view in visibleViews where !view.isClipped {
            #expect(view.frame.intersection(screen) == view.frame, "\(view.id) is cut off: \(location)")
        }
        for view in visibleViews where view.hit != nil {
            let area = view.isClipped ? view.frame.union(view.hit ?? view.frame) : view.hit ?? view.frame
            #expect(panel.shortSide(of: area) >= target, "\(view.id) is too small: \(location)")
        }

        func expectNoOverlap(_ areas: [(id: String, rect: PixelRect)]) {
            for (index, a) in areas.enumerated() {
                for b in areas[..<index] where !a.rect.intersection(b.rect).isEmpty {
                    Issue.record("\(a.id) overlaps \(b.id): \(location)")
                }
            }
        }
        // The scrubber's thumb is inside the scrubber by design.
        let controls = visibleViews.filter { $0.isControl && $0.id != "scrubber.thumb" }
        expectNoOverlap(controls.compactMap { view in view.hit.map { (view.id, $0) } })
        let parts = ["artwork", "title", "artist", "note", "scrubber", "controls"]
        expectNoOverlap(visibleViews.filter { parts.contains($0.id) }.map { ($0.id, $0.frame) })
    }
}
