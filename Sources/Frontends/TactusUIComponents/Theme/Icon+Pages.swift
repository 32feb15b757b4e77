import TactusCore
import TactusGraphics

/// The vector icons of the library, queue and settings pages, on a 24 × 24 grid.
extension Icon {
    package static let search = Icon(
        line(.circle(x: 10.5, y: 10.5, radius: 6.7)), line(.lines((15.5, 15.5), (20.5, 20.5))))
    package static let grip = Icon(line(.lines((5, 9), (19, 9))), line(.lines((5, 15), (19, 15))))
    package static let trash = Icon(
        line(.lines((4, 7), (20, 7))), line(.lines((9, 7), (9, 3.8), (15, 3.8), (15, 7))),
        line(.lines((6, 7), (7, 20.2), (17, 20.2), (18, 7))))

    package static let playing = Icon(
        .stroke(.lines((6, 11), (6, 18)), width: 3), .stroke(.lines((12, 5), (12, 18)), width: 3),
        .stroke(.lines((18, 13.5), (18, 18)), width: 3))
    package static let shuffle = Icon(
        line(.lines((3, 7)).curve(to: Point(x: 20, y: 17), via: Point(x: 13, y: 6), Point(x: 9, y: 18))),
        line(.lines((3, 17)).curve(to: Point(x: 20, y: 7), via: Point(x: 13, y: 18), Point(x: 9, y: 6))),
        line(.lines((17.8, 3.8), (21, 7), (17.8, 10.2))), line(.lines((17.8, 13.8), (21, 17), (17.8, 20.2))))
    package static let repeatAll = Icon(
        line(
            .lines((3.5, 12)).arc(around: Point(x: 7.5, y: 10), radius: 4, from: 180, to: 270).line(
                to: Point(x: 20, y: 6))),
        line(
            .lines((20.5, 12)).arc(around: Point(x: 16.5, y: 14), radius: 4, from: 0, to: 90).line(
                to: Point(x: 4, y: 18))),
        line(.lines((17.5, 3), (20.5, 6), (17.5, 9))), line(.lines((6.5, 15), (3.5, 18), (6.5, 21))))
    package static let repeatOne = repeatAll.adding(
        .stroke(.lines((10.6, 10.6), (12.4, 9.4), (12.4, 14.6)), width: 1.6))
    package static let playNext = Icon(
        .fill(.lines((4, 3.6), (9, 6.5), (4, 9.4)).closed(), rounding: 0.6), line(.lines((13, 6.5), (20, 6.5))),
        line(.lines((4, 13), (20, 13))), line(.lines((4, 19), (20, 19)))
    ).directional
    package static let addToQueue = shortList.adding(
        line(.lines((14.5, 17), (21.5, 17))), line(.lines((18, 13.5), (18, 20.5)))
    ).directional
    package static let save = Icon(line(.lines((6, 3.8), (18, 3.8), (18, 20.4), (12, 16), (6, 20.4)).closed()))

    package static let heart = Icon(line(heartShape))
    package static let fullHeart = Icon(.fill(heartShape), line(heartShape))
    package static let pencil = Icon(line(.lines((4, 20), (5, 15), (16, 4), (20, 8), (9, 19)).closed()))
    package static let lyrics = Icon(
        line(.lines((3.5, 4.5), (20.5, 4.5), (20.5, 16.5), (11, 16.5), (7, 20.5), (7, 16.5), (3.5, 16.5)).closed()),
        line(.lines((7.5, 8.8), (16.5, 8.8))), line(.lines((7.5, 12.3), (13.5, 12.3))))
    package static let info = Icon(
        .fill(.circle(x: 12, y: 5.6, radius: 1.8)), .stroke(.lines((12, 11), (12, 19)), width: 2.8))

    package static let home = Icon(
        line(
            .lines((4, 10.5), (12, 3.8), (20, 10.5), (20, 20), (14.5, 20), (14.5, 14), (9.5, 14), (9.5, 20), (4, 20))
                .closed()))
    package static let book = Icon(
        line(.lines((12, 7), (12, 20), (3, 17.8), (3, 4.8)).closed()),
        line(.lines((12, 7), (21, 4.8), (21, 17.8), (12, 20))))
    package static let dice = Icon(
        line(.rounded(Rect(x: 4, y: 4, width: 16, height: 16), radius: 3)), .fill(.circle(x: 8.5, y: 8.5, radius: 1.4)),
        .fill(.circle(x: 12, y: 12, radius: 1.4)), .fill(.circle(x: 15.5, y: 15.5, radius: 1.4)))
    package static let note = Icon(
        line(.lines((9, 17.5), (9, 5.6), (19, 3.6), (19, 15.5))), line(.circle(x: 6.3, y: 17.7, radius: 2.7)),
        line(.circle(x: 16.3, y: 15.7, radius: 2.7)))
    package static let person = Icon(
        line(.circle(x: 12, y: 8, radius: 4)), line(.arc(x: 12, y: 23, radius: 8, from: 200, to: 340)))
    package static let label = Icon(
        line(.lines((4, 4), (12, 4), (20.5, 12.5), (12.5, 20.5), (4, 12)).closed()),
        .fill(.circle(x: 8.5, y: 8.5, radius: 1.4)))
    package static let card = Icon(
        line(.rounded(Rect(x: 2.8, y: 5.5, width: 18.4, height: 13), radius: 2.4)),
        line(.arc(x: 8, y: 12, radius: 2.6, from: -45, to: 45)), line(.arc(x: 8, y: 12, radius: 6, from: -35, to: 35)))
    package static let clock = Icon(
        line(.circle(x: 12, y: 12, radius: 8.6)), line(.lines((12, 7), (12, 12), (15.4, 14))))
    package static let calendar = Icon(
        line(.lines((4, 6), (20, 6), (20, 20), (4, 20)).closed()), line(.lines((4, 10.5), (20, 10.5))),
        line(.lines((8.5, 3.5), (8.5, 6))), line(.lines((15.5, 3.5), (15.5, 6))))
    package static let folder = Icon(line(.lines((3, 5.5), (9.5, 5.5), (11.5, 8), (21, 8), (21, 19), (3, 19)).closed()))
    package static let playlist = shortList.adding(
        .fill(.lines((15.5, 13.6), (21, 17), (15.5, 20.4)).closed(), rounding: 0.6))
    package static let radio = Icon(
        .fill(.circle(x: 12, y: 12, radius: 2.2)), line(.arc(x: 12, y: 12, radius: 5.6, from: -42, to: 42)),
        line(.arc(x: 12, y: 12, radius: 5.6, from: 138, to: 222)),
        line(.arc(x: 12, y: 12, radius: 9.8, from: -42, to: 42)),
        line(.arc(x: 12, y: 12, radius: 9.8, from: 138, to: 222)))
    package static let drive = Icon(
        line(.rounded(Rect(x: 6.5, y: 9, width: 11, height: 12.5), radius: 2)),
        line(.lines((8.8, 9), (8.8, 2.8), (15.2, 2.8), (15.2, 9))))

    package static let settings = Icon(
        line(.lines((3.5, 7.5), (12, 7.5))), line(.circle(x: 15, y: 7.5, radius: 2.7)),
        line(.lines((18, 7.5), (20.5, 7.5))),
        line(.lines((3.5, 16.5), (6, 16.5))), line(.circle(x: 9, y: 16.5, radius: 2.7)),
        line(.lines((12, 16.5), (20.5, 16.5))))
    package static let sun = stride(from: 0.0, to: 360, by: 45).reduce(Icon(line(.circle(x: 12, y: 12, radius: 4)))) {
        $0.adding(
            line(
                .arc(x: 12, y: 12, radius: 7.6, from: $1, to: $1).arc(
                    around: Point(x: 12, y: 12), radius: 9.6, from: $1, to: $1)))
    }
    package static let rotate = Icon(
        line(.rounded(Rect(x: 3.5, y: 11, width: 12, height: 9.5), radius: 1.6)),
        line(.arc(x: 13, y: 12.5, radius: 7.5, from: -95, to: 0)), line(.lines((14.4, 2.4), (11.6, 5), (14.4, 7.6))))
    package static let crosshair = Icon(
        line(.circle(x: 12, y: 12, radius: 7)), line(.lines((12, 2.5), (12, 8))), line(.lines((12, 16), (12, 21.5))),
        line(.lines((2.5, 12), (8, 12))), line(.lines((16, 12), (21.5, 12))))
    package static let rescan = Icon(
        line(.arc(x: 12, y: 12, radius: 8, from: 20, to: 325)), line(.lines((19.6, 3.6), (19.6, 8.6), (14.6, 8.6))))
    package static let terminal = Icon(
        line(.rounded(Rect(x: 2.8, y: 4.5, width: 18.4, height: 15), radius: 2.4)),
        line(.lines((7, 9.4), (10, 12), (7, 14.6))), line(.lines((13, 15), (17, 15))))
    package static let power = Icon(
        line(.arc(x: 12, y: 13, radius: 8, from: -52, to: 232)), line(.lines((12, 3), (12, 11.5))))

    private static let heartShape = Outline.lines((12, 20.2))
        .arc(around: Point(x: 7.9, y: 9.2), radius: 4.7, from: 137, to: 330)
        .arc(around: Point(x: 16.1, y: 9.2), radius: 4.7, from: 210, to: 403).closed()

    private static let shortList = Icon(
        line(.lines((3.5, 5.5), (19.5, 5.5))), line(.lines((3.5, 11.3), (13, 11.3))),
        line(.lines((3.5, 17), (10.5, 17))))
}

extension Outline {
    /// Returns the polyline through `points`.
    package static func through(_ points: [Point]) -> Outline {
        points.dropFirst().reduce(.lines((points.first?.x ?? 0, points.first?.y ?? 0))) { $0.line(to: $1) }
    }
}
