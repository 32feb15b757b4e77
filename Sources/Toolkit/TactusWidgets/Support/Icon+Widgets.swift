import TactusGraphics
import TactusUI

/// The vector icons that the widgets draw, on a 24 × 24 grid.
extension Icon {
    package static let close = Icon(line(.lines((6, 6), (18, 18))), line(.lines((18, 6), (6, 18))))
    package static let check = Icon(.stroke(.lines((4.5, 12.8), (9.6, 17.8), (19.5, 6.6)), width: 2.2))
    package static let minus = Icon(line(.lines((5, 12), (19, 12))))
    package static let plus = minus.adding(line(.lines((12, 5), (12, 19))))
    package static let more = Icon(
        .fill(.circle(x: 5, y: 12, radius: 2)), .fill(.circle(x: 12, y: 12, radius: 2)),
        .fill(.circle(x: 19, y: 12, radius: 2)))
    package static let chevronDown = Icon(.stroke(.lines((6, 9.5), (12, 15.5), (18, 9.5)), width: 2.6))
    package static let chevronForward = Icon(.stroke(.lines((9.5, 6), (15.5, 12), (9.5, 18)), width: 2.4)).directional
    package static let backspace = Icon(
        line(.lines((8.5, 5.5), (21, 5.5), (21, 18.5), (8.5, 18.5), (2.5, 12)).closed()),
        line(.lines((11.5, 9.5), (16.5, 14.5))), line(.lines((16.5, 9.5), (11.5, 14.5))))

    package static let radioOff = Icon(line(.circle(x: 12, y: 12, radius: 9.5)))
    package static let radioOn = radioOff.adding(.fill(.circle(x: 12, y: 12, radius: 5.5)))
    static let shift = Icon(line(shiftArrow))
    static let shiftOn = Icon(.fill(shiftArrow, rounding: 0.95))
    static let capsLock = shiftOn.adding(line(.lines((8.5, 22), (15.5, 22))))
    static let eye = Icon(
        line(.arc(x: 12, y: 17.5, radius: 11.4, from: 209, to: 331)),
        line(.arc(x: 12, y: 6.5, radius: 11.4, from: 29, to: 151)), .fill(.circle(x: 12, y: 12, radius: 2.9)))

    private static let shiftArrow = Outline.lines(
        (12, 3.5), (20.5, 12.5), (15.5, 12.5), (15.5, 18), (8.5, 18), (8.5, 12.5), (3.5, 12.5)
    ).closed()

    /// Returns `outline` as a stroke of the icons' standard width.
    package static func line(_ outline: Outline) -> Part { .stroke(outline, width: 1.9) }
}
