import TactusCore
import TactusInput
import TactusUI

extension Window {
    /// Returns one line of `tactus touch watch`: the event in raw units, pixels and millimetres, and the view under it.
    ///
    /// - Parameter contact: The device's report, or nil for an injected event.
    func describe(_ event: TouchEvent, from contact: Contact?) -> JSON {
        let density = panel.pixelsPerMillimetre
        let millimetres = Point(x: event.position.x / density.width, y: event.position.y / density.height)
        let view = hitTest(event.position).flatMap { hit in
            sequence(first: hit, next: \.superview).lazy.compactMap(\.id).first
        }
        let finger = contact?.finger ?? event.finger

        func text(_ point: Point?, decimals: Int) -> String {
            (point.map { "\($0.x.formatted(decimals: decimals)),\($0.y.formatted(decimals: decimals))" } ?? "injected")
                .padded(to: 12)
        }
        func pair(_ point: Point) -> [Double] { [point.x, point.y].map { ($0 * 100).rounded() / 100 } }
        return [
            "phase": event.phase.rawValue, "finger": finger, "device": contact?.device.node,
            "raw": contact.map { pair($0.rawPosition) },
            "pixels": pair(event.position), "millimetres": pair(millimetres), "view": view,
            "message":
                "\(event.phase.rawValue.padded(to: 6)) finger \(finger)  raw \(text(contact?.rawPosition, decimals: 0)) "
                + "px \(text(event.position, decimals: 0)) mm \(text(millimetres, decimals: 1)) \(view ?? "-")",
        ]
    }
}
