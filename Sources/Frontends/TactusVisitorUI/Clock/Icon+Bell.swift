import TactusCore
import TactusGraphics
import TactusUIComponents

extension Icon {
    /// The bell that marks an alarm.
    static let bell = Icon(
        line(
            .lines((4.2, 17), (6, 14)).arc(around: Point(x: 12, y: 10), radius: 6, from: 180, to: 360)
                .line(to: Point(x: 18, y: 14)).line(to: Point(x: 19.8, y: 17)).closed()),
        line(.arc(x: 12, y: 18.6, radius: 2.4, from: 30, to: 150)))
}
