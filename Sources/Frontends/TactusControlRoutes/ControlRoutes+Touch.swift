import TactusControl
import TactusCore
import TactusKiosk
import TactusUI

extension ControlRoutes {
    /// Adds the `touch` routes, whose coordinates are screenshot pixels.
    ///
    /// - Parameter waitUntilSettled: Returns once the status reflects the commands that a touch triggered.
    package func addTouchRoutes(kiosk: Kiosk, waitUntilSettled: @escaping @MainActor () async -> Void) {
        func inject(
            _ phases: [TouchEvent.Phase], at point: Point, for request: ControlRequest, fingerArgumentIndex index: Int
        ) async throws {
            let hasFinger = request.arguments.count > index
            let finger = hasFinger ? try request.argument(index, expected: "a finger from 0 to 255") { UInt8($0) } : 0
            for phase in phases { kiosk.inject(TouchEvent(phase, finger: Int(finger), at: point)) }
            await waitUntilSettled()
        }

        let gestures: [String: [TouchEvent.Phase]] = [
            "down": [.down], "move": [.move], "up": [.up], "cancel": [.cancel], "tap": [.down, .up],
        ]
        for (name, phases) in gestures {
            register("touch \(name)", scope: .screen) { request -> Void in
                let point = Point(x: try request.parseCoordinate(at: 0), y: try request.parseCoordinate(at: 1))
                try await inject(phases, at: point, for: request, fingerArgumentIndex: 2)
            }
        }
        register("touch view") { request -> Void in
            let id = try request.argument(0, expected: "a view's id") { $0 }
            kiosk.window.expectDeliberateTap()
            try await inject(
                [.down, .up], at: kiosk.window.findCentre(ofView: id), for: request, fingerArgumentIndex: 1)
        }
    }
}

extension ControlRequest {
    fileprivate func parseCoordinate(at index: Int) throws -> Double {
        try argument(index, expected: "X and Y in pixels") { Double($0).flatMap { abs($0) < 1e6 ? $0 : nil } }
    }
}

extension Window {
    /// Returns the centre of the last view with `id`, preferring a visible one.
    fileprivate func findCentre(ofView id: String) throws -> Point {
        let views = describeViews()
        let matches = views.filter { $0.id == id }
        guard let frame = (matches.last(where: \.isVisible) ?? matches.last)?.frame else {
            let hint = id.nearest(among: views.map(\.id)).map { " Did you mean '\($0)'?" } ?? ""
            throw TactusError("there is no view '\(id.prefix(100))'.\(hint) 'tactus ui' lists them.", code: .notFound)
        }
        guard !frame.isEmpty else {
            throw TactusError("'\(id)' has no place on the screen just now. It may be behind 'more'.")
        }
        return Point(x: Double(frame.x) + Double(frame.width) / 2, y: Double(frame.y) + Double(frame.height) / 2)
    }
}
