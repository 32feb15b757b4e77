import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusPreviews
import TactusUI
import TestSupport
import Testing

/// Compares five states of the now-playing screen with the pictures in Tests/Frontends/Pictures. After a change of design,
/// `Scripts/screenshots` draws those again.
@MainActor
@Suite struct ReferencePictureTests {
    nonisolated static let names = ["rest", "controls", "scrubbing", "hud", "hit-areas"]

    @Test(arguments: names) func theScreenLooksLikeItsReferenceAndNoOther(name: String) async throws {
        let fixture = ScreenFixture(panel: .sevenInch)
        try await #require(Preview.all.first { $0.name == name }).setUp(fixture)
        let snapshot = fixture.window.snapshot()
        let drawn = blocks(of: Surface(size: snapshot.size, pixels: snapshot.pixels))

        let alike = try Self.names.filter { other in
            let file = Fixtures.checkout / Path("Tests/Frontends/Pictures/\(other).png")
            return isAlike(drawn, blocks(of: try #require(Surface(png: try Files.read(file)))), on: fixture)
        }
        #expect(alike == [name])
    }

    private static let blockSide = 8

    private func blocks(of picture: Surface) -> Snapshot {
        let size = PixelSize(width: picture.size.width / Self.blockSide, height: picture.size.height / Self.blockSide)
        return Snapshot(of: picture.scaled(to: size))
    }

    /// Glyphs move by a pixel between releases of Pango and of the font, so text gets a wider tolerance.
    private func isAlike(_ a: Snapshot, _ b: Snapshot, on fixture: ScreenFixture) -> Bool {
        let texts = fixture.window.describeViews().filter { $0.isVisible && $0.text != nil }.map { Rect($0.frame) }
        return a.size == b.size
            && a.pixels.indices.allSatisfy { index in
                let (y, x) = index.quotientAndRemainder(dividingBy: a.size.width)
                let one = a[x, y]
                let other = b[x, y]
                let side = Self.blockSide
                let worst =
                    max(abs(one.red - other.red), abs(one.green - other.green), abs(one.blue - other.blue)) * 255
                guard worst > 6 else { return true }
                let block = Rect(PixelRect(x: x * side, y: y * side, width: side, height: side))
                return worst <= 72 && texts.contains { !$0.outset(by: Insets(all: 2)).intersection(block).isEmpty }
            }
    }
}
