import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusPreviews
import TactusUI
import TactusUIComponents
import Testing

@MainActor
@Suite struct ArtworkTests {
    let covers = ManualCoverProvider()
    let fixture: ScreenFixture

    init() async {
        fixture = ScreenFixture(panel: KnownPanel.all[7].panel, covers: covers).retainForSuite()
        await fixture.showNowPlaying()
    }

    private var backdrop: Color { fixture.window.snapshot()[240, 4] }
    private var cover: Color {
        let center = fixture.point(in: "artwork")
        return fixture.window.snapshot()[Int(center.x), Int(center.y)]
    }

    @Test func theOldCoverStaysUntilTheNewOneFadesInOverIt() async {
        await covers.deliver(0xFF0000)
        let red = backdrop
        fixture.player.send(.next)
        await fixture.advance(1)
        #expect(cover == Color(hex: 0xFF0000) && backdrop == red)
        await covers.deliver(0x0000FF)
        await fixture.advance(0.25)
        for part in [cover.red, cover.blue] { #expect(abs(part - 0.5) < 0.01) }
        let midway = backdrop
        await fixture.advance(0.25)
        #expect(cover == Color(hex: 0x0000FF) && red.red > midway.red && midway.red > backdrop.red)
    }

    @Test func theSameCoverAgainStartsNoFade() async {
        await covers.deliver(0xFF0000)
        fixture.player.send(.next)
        fixture.player.send(.pause)
        await covers.deliver(0xFF0000)
        #expect(fixture.clock.pendingTimerCount == 0)
    }

    @Test func skippingQuicklyCancelsRequestsAndAccumulatesNoViews() async throws {
        await covers.deliver(0)
        let resting = try #require(fixture.window.root).descendants.count
        for step in 1...8 {
            fixture.player.send(.playEntry(index: 0))
            await runPendingTasks()
            fixture.player.send(.playEntry(index: step))
            await covers.deliver(UInt32(step))
        }
        #expect(covers.cancellationCount == 8 && fixture.window.root?.descendants.count == resting + 4)
        await fixture.advance(0.5)
        #expect(fixture.window.root?.descendants.count == resting)
    }

    @Test func aTrackWithNoCoverGetsItsAlbumsOwnGeneratedOne() async {
        await covers.deliver(nil)
        #expect(cover.luminance > 0.01)
        func picture(_ name: String) -> [UInt32] {
            Snapshot(of: GeneratedCover(name: name).picture(size: PixelSize(width: 16, height: 16))).pixels
        }
        #expect(picture("Low Tide") == picture("Low Tide"))
        #expect(Set((1...20).map { picture("Album \($0)") }).count >= 18)
    }

    @Test(
        arguments: [0xFFFFFF, 0x000000, 0x808080, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0xFF8000]
            as [UInt32])
    func everyTextColourKeepsItsContrastOverAnyCover(color: UInt32) async {
        await fixture.show(Backdrop(cover: Surface(size: PixelSize(width: 1, height: 1), pixels: [color])))
        let picture = fixture.window.snapshot()
        let behind = stride(from: 0, to: picture.pixels.count, by: 97).map { Color(hex: picture.pixels[$0]) }
        for text in [Theme.text, Theme.secondaryText, Theme.tertiaryText, Theme.warning] {
            #expect(behind.map(text.contrast).min() ?? 0 >= 4.5)
        }
    }
}
