import TactusCore
import TactusGraphics

/// The vector icons of the system, network and sound settings, on a 24 × 24 grid.
extension Icon {
    package static let arrowRight = Icon(
        .stroke(.lines((13, 5.5), (19.5, 12), (13, 18.5)), width: 2.3), .stroke(.lines((4, 12), (19, 12)), width: 2.3)
    ).directional
    package static let lock = Icon(
        line(.rounded(Rect(x: 5.5, y: 10.5, width: 13, height: 10), radius: 2)),
        line(
            .lines((8.2, 10.5)).arc(around: Point(x: 12, y: 7.6), radius: 3.8, from: 180, to: 360).line(
                to: Point(x: 15.8, y: 10.5))))
    package static let globe = Icon(
        line(.circle(x: 12, y: 12, radius: 8.8)), line(.lines((3.2, 12), (20.8, 12))),
        line(.arc(x: 19.7, y: 12, radius: 11.7, from: 131, to: 229)),
        line(.arc(x: 4.3, y: 12, radius: 11.7, from: -49, to: 49)))
    package static let server = Icon(
        line(.rounded(Rect(x: 3.5, y: 4.5, width: 17, height: 6), radius: 1.6)),
        line(.rounded(Rect(x: 3.5, y: 13.5, width: 17, height: 6), radius: 1.6)),
        .fill(.circle(x: 7.2, y: 7.5, radius: 1)), .fill(.circle(x: 7.2, y: 16.5, radius: 1)))
    package static let pulse = Icon(line(.lines((2.5, 12.5), (7, 12.5), (10, 5), (14, 19.5), (17, 12.5), (21.5, 12.5))))
    package static let screen = Icon(
        line(.rounded(Rect(x: 3, y: 4.5, width: 18, height: 12), radius: 2)), line(.lines((8.5, 20), (15.5, 20))))

    package static let airplay = Icon(
        line(.arc(x: 12, y: 11.5, radius: 9, from: 140, to: 400)),
        line(.arc(x: 12, y: 11.5, radius: 4.6, from: 150, to: 390)),
        .fill(.lines((12, 14.8), (17, 21), (7, 21)), rounding: 0.5))
    package static let bluetooth = Icon(
        line(.lines((6.5, 7.5), (17, 16.5), (11.8, 21), (11.8, 3), (17, 7.5), (6.5, 16.5))))
    package static let headphones = Icon(
        line(.arc(x: 12, y: 13, radius: 8, from: 180, to: 360)),
        .fill(.rounded(Rect(x: 3, y: 13, width: 5, height: 7.5), radius: 1.8)),
        .fill(.rounded(Rect(x: 16, y: 13, width: 5, height: 7.5), radius: 1.8)))
    package static let phone = Icon(
        line(.rounded(Rect(x: 6.5, y: 2.8, width: 11, height: 18.4), radius: 2.4)),
        line(.lines((10.8, 17.8), (13.2, 17.8))))
    package static let speed = Icon(
        line(.arc(x: 12, y: 14, radius: 9, from: 150, to: 390)), line(.lines((12, 14), (16.5, 9.5))))
    package static let wider = Icon(
        line(.lines((7.5, 7.5), (3, 12), (7.5, 16.5))), line(.lines((16.5, 7.5), (21, 12), (16.5, 16.5))),
        line(.lines((3.5, 12), (20.5, 12))))
    package static let narrower = Icon(
        line(.lines((5, 7.5), (9.5, 12), (5, 16.5))), line(.lines((19, 7.5), (14.5, 12), (19, 16.5))),
        line(.lines((1.5, 12), (9, 12))), line(.lines((15, 12), (22.5, 12))))

    /// Returns the Wi-Fi icon with one to three waves for `signal`, which is from 0 to 100.
    package static func wifi(_ signal: Int = 100) -> Icon {
        let radii = [5.2, 9.6, 14].prefix(signal >= 60 ? 3 : signal >= 35 ? 2 : 1)
        return radii.reduce(Icon(.fill(.circle(x: 12, y: 18.6, radius: 1.7)))) {
            $0.adding(line(.arc(x: 12, y: 19, radius: $1, from: 225, to: 315)))
        }
    }
}
