import ScreenTestSupport
import TactusCore
import TactusGraphics
import TactusPreviews
import TactusUI
import Testing

@MainActor
@Suite struct RandomTouchTests {
    @Test(arguments: 0..<24 as Range<UInt64>) func nothingSticksAndTheScreenComesToRest(seed: UInt64) async {
        var random = SeededRandom(seed: seed)
        let fixture = ScreenFixture(
            panel: Panel.allOrientations[Int(seed) % Panel.allOrientations.count], covers: ManualCoverProvider())
        await fixture.showNowPlaying(hint: seed % 2 == 0)
        var down: Set<Int> = []

        for _ in 0..<120 {
            let finger = Int.random(in: 0..<3, using: &random)
            let spot = fixture.randomPoint(&random)
            switch Int.random(in: 0..<20, using: &random) {
            case 0..<6:
                fixture.touch(.down, at: spot, finger: finger)
                down.insert(finger)
            case 6..<9: fixture.touch(.move, at: spot, finger: finger)
            case 9..<12:
                fixture.touch(Int.random(in: 0..<3, using: &random) == 0 ? .cancel : .up, at: spot, finger: finger)
                down.remove(finger)
            case 12, 13:
                await fixture.tap(at: spot)
                down.remove(0)
            case 14:
                fixture.window.cancelAllTouches()
                down = []
            case 15: fixture.player.send(.playEntry(index: .random(in: 0..<11, using: &random)))
            case 16:
                fixture.player.defersCommands.toggle()
                fixture.player.runDeferredCommands()
            default: await fixture.advance([0.01, 0.15, 0.7, 1.1, 3.1].randomElement(using: &random) ?? 0)
            }
            if down.isEmpty { #expect(fixture.pressedViewIDs.isEmpty) }
        }

        for finger in down.sorted() { fixture.touch(.up, at: .zero, finger: finger) }
        fixture.player.defersCommands = false
        fixture.player.runDeferredCommands()
        fixture.player.send(.play)
        // On a large panel the lyrics stay at rest once their button has been tapped.
        (fixture.window.root?.descendants.first { $0.id == "lyrics" && $0.accessibilityValue == 1 } as? Button)?
            .action()
        await fixture.advance(25)
        #expect(fixture.pressedViewIDs.isEmpty)
        #expect(fixture.clock.pendingTimerCount == 0)
        let visible = Set(
            fixture.window.describeViews().filter(\.isVisible).map(\.id).filter { !$0.hasPrefix("badge.") })
        #expect(visible == ["artwork", "title", "artist", "note", "scrubber", "scrubber.label"])
        #expect(fixture["scrubber.label"]?.text?.hasPrefix(fixture.player.status.position.clockTime) == true)
    }

    @Test func framesPaintedByDamageMatchTheWholePicture() async {
        var random = SeededRandom(seed: 1)
        let fixture = ScreenFixture(panel: KnownPanel.all[7].panel)
        await fixture.showNowPlaying(hint: true)
        let screen = Surface(size: fixture.window.panel.pixels, format: .opaque)
        defer { withExtendedLifetime(screen) {} }
        let painted = screen.pixels
        for step in 0..<40 {
            fixture.touch([.down, .move, .up, .down, .up][step % 5], at: fixture.randomPoint(&random))
            if step % 13 == 0 { fixture.player.send(.setVolume(step)) }
            await fixture.advance(0.08)
            for area in fixture.window.needsFrame ? fixture.window.render() : [] {
                fixture.window.pixels.read(area) { band, pixels in
                    for row in 0..<band.height {
                        (painted.base + (band.y + row) * painted.stride + band.x)
                            .update(from: pixels.base + row * pixels.stride, count: band.width)
                    }
                }
            }
            let whole = fixture.window.snapshot()
            let wrong = stride(from: step, to: whole.pixels.count, by: 23).count {
                (whole.pixels[$0] ^ painted.base[$0]) & 0xFFFFFF != 0
            }
            #expect(wrong == 0)
        }
    }
}
