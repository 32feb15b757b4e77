import TactusCore
import TactusGraphics

/// The vector icons of the now-playing screen and the HUD, on a 24 × 24 grid.
extension Icon {
    package static let play = Icon(.fill(.lines((8, 4.8), (19.6, 12), (8, 19.2)).closed(), rounding: 1.2))
    package static let pause = Icon(
        .fill(roundedRect(5.4, 3.8, 4.8, 16.4, 1.3)), .fill(roundedRect(13.8, 3.8, 4.8, 16.4, 1.3)))
    package static let next = Icon(
        .fill(.lines((4.5, 5.6), (15, 12), (4.5, 18.4)).closed(), rounding: 1),
        .fill(roundedRect(17.6, 4.4, 2.8, 15.2, 1.1)))
    package static let previous = Icon(
        .fill(.lines((19.5, 5.6), (9, 12), (19.5, 18.4)).closed(), rounding: 1),
        .fill(roundedRect(3.6, 4.4, 2.8, 15.2, 1.1)))

    /// An open circle with an arrowhead and space for a number inside. `skipForward` is its mirror image.
    package static let skipBack = Icon(
        .stroke(.arc(x: 12, y: 12.6, radius: 9.4, from: -90, to: 215), width: 1.6),
        .fill(.lines((12.2, 0.9), (8.6, 3.2), (12.2, 5.5)).closed(), rounding: 0.4))
    package static let skipForward = Icon(
        .stroke(.arc(x: 12, y: 12.6, radius: 9.4, from: 270, to: -35), width: 1.6),
        .fill(.lines((11.8, 0.9), (15.4, 3.2), (11.8, 5.5)).closed(), rounding: 0.4))

    package static let muted = speaker.adding(
        .stroke(.lines((16, 9.4), (21.2, 14.6)), width: 1.7), .stroke(.lines((21.2, 9.4), (16, 14.6)), width: 1.7))

    /// Returns a loudspeaker with up to three waves for `level`, which is from 0 to 1.
    package static func volume(_ level: Double) -> Icon {
        [(threshold: 0.0, radius: 5.0), (0.33, 8.2), (0.75, 11.4)].filter { level > $0.threshold }.reduce(speaker) {
            $0.adding(.stroke(.arc(x: 11, y: 12, radius: $1.radius, from: -38, to: 38), width: 1.6))
        }
    }

    package static let library = Icon(
        .stroke(roundedRect(4, 4, 6.2, 6.2, 1.4), width: 1.8), .stroke(roundedRect(13.8, 4, 6.2, 6.2, 1.4), width: 1.8),
        .stroke(roundedRect(4, 13.8, 6.2, 6.2, 1.4), width: 1.8),
        .stroke(roundedRect(13.8, 13.8, 6.2, 6.2, 1.4), width: 1.8))
    package static let queue = Icon(
        .stroke(.lines((4, 6), (20, 6)), width: 1.9), .stroke(.lines((4, 12), (20, 12)), width: 1.9),
        .stroke(.lines((4, 18), (13, 18)), width: 1.9)
    ).directional
    package static let moon = Icon(
        .stroke(
            .arc(x: 12, y: 12, radius: 8.2, from: 5, to: 265)
                .arc(around: Point(x: 16, y: 8), radius: 6.3, from: 221, to: 49).closed(), width: 1.8))

    package static let warning = Icon(
        .stroke(.lines((12, 3.6), (21.6, 20), (2.4, 20)).closed(), width: 1.7),
        .stroke(.lines((12, 9.8), (12, 14)), width: 1.8), .fill(.circle(x: 12, y: 16.9, radius: 1.1)))
    package static let undo = Icon(
        .stroke(.lines((9, 4.5), (4.5, 9), (9, 13.5)), width: 2.3),
        .stroke(
            .lines((5, 9)).arc(around: Point(x: 14.5, y: 14.2), radius: 5.2, from: -90, to: 90)
                .line(to: Point(x: 9, y: 19.4)), width: 2.3)
    ).directional
    package static let arrowLeft = Icon(
        .stroke(.lines((11, 5.5), (4.5, 12), (11, 18.5)), width: 2.3), .stroke(.lines((5, 12), (20, 12)), width: 2.3)
    ).directional

    private static let speaker = Icon(
        .fill(
            .lines((2.6, 9.6), (6.4, 9.6), (11.2, 5.4), (11.2, 18.6), (6.4, 14.4), (2.6, 14.4)).closed(), rounding: 0.8)
    )

    private static func roundedRect(_ x: Double, _ y: Double, _ width: Double, _ height: Double, _ radius: Double)
        -> Outline
    {
        .rounded(Rect(x: x, y: y, width: width, height: height), radius: radius)
    }
}
