import TactusUI
import Testing

@MainActor
@Suite struct FadingTests {
    let fixture = WindowFixture()
    let card = Group().background(Color(hex: 0xFF0000))

    init() {
        fixture.add(card, 100, 100, 200, 100)
        fixture.add(View().background(Color(hex: 0x0000FF)), 20, 20, 50, 50, to: card)
    }

    private func pixel(_ x: Int, _ y: Int) -> UInt32 { fixture.window.snapshot().pixels[y * 800 + x] & 0xFFFFFF }

    @Test func noPartShowsThroughAnother() {
        card.alpha = 0.5
        #expect([pixel(110, 110), pixel(130, 130)] == [0x800000, 0x000080])
    }

    @Test func aFadeWithinAFadeShowsOnlyWhatLiesBehindIt() {
        card.subviews[0].alpha = 0.5
        card.alpha = 0.5
        #expect(pixel(130, 130) == 0x400040)
    }

    @Test func aFadingViewFollowsItsChangesAndRepaintsNothingElse() {
        card.alpha = 0.5
        fixture.window.render()
        #expect(fixture.window.render().isEmpty)
        card.subviews[0].background(Color(hex: 0x00FF00))
        card.offset.x = 100
        #expect([pixel(130, 130), pixel(230, 130)] == [0, 0x008000])
    }
}
