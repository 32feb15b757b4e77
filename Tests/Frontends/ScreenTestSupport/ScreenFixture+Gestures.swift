import TactusCore
import TactusMedia
import TactusPreviews

extension Panel {
    package static let sevenInch = KnownPanel.all[0].panel

    /// Every known panel and two monitors, in each distinct upright orientation.
    package static let allOrientations: [Panel] = {
        let monitors = [Size(width: 344, height: 194), Size(width: 531, height: 299)].map {
            Panel(pixels: PixelSize(width: 1920, height: 1080), millimetres: $0)
        }
        let rotated = (KnownPanel.all.map(\.panel) + monitors).flatMap { Rotation.allCases.map($0.upright) }
        return rotated.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
    }()
}

extension ScreenFixture {
    package func isVisible(_ id: String) -> Bool { self[id]?.isVisible == true }

    /// Converts an offset in millimetres to pixels.
    package func millimetres(right: Double = 0, down: Double = 0) -> Point {
        let density = window.panel.pixelsPerMillimetre
        return Point(x: right * density.width, y: down * density.height)
    }

    /// The target of each absolute seek that the player has received.
    package var seekPositions: [Double] {
        player.commands.compactMap { if case .seek(.seconds(let to)) = $0 { to } else { nil } }
    }
}

extension ScreenFixture {
    /// Drags by `step`, too slowly to count as a flick, and does not release the touch.
    package func dragSlowly(from start: Point, by step: Point) async {
        touch(.down, at: start)
        touch(.move, at: start + step)
        await advance(0.3)
    }

    package func swipe(from start: Point, by step: Point) async {
        await dragSlowly(from: start, by: step)
        touch(.up, at: start + step)
        await waitForLists()
    }

    /// Gives the current track chapters, so that it gets the audiobook controls.
    package func playBook() {
        player.status.chapters = (0..<4).map { Chapter(title: "Part \($0)", start: Double($0) * 60) }
    }
}
