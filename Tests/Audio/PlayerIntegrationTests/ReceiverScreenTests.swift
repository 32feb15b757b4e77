import FoundationEssentials
import PlayerTestSupport
import TactusAccess
import TactusMedia
import TactusPlayerUI
import TactusPreviews
import TactusServices
import TactusUI
import TactusUIComponents
import Testing

@MainActor @Suite struct ReceiverScreenTests {
    @Test func anUnknownReceiverShowsItsCoverAndOnlyTheControlsThatItSupports() async throws {
        let fixture = try PlayerFixture()
        let sender = try fixture.player.addSource(FakeSource.init)
        let window = Window(panel: KnownPanel.all[0].panel, scheduler: fixture.runtime.clock)
        var options = ScreenOptions()
        options.settings.uiAutoHide = nil
        let library = PreviewLibrary(scheduler: fixture.runtime.clock)
        let policies = AccessPolicyStore(settings: fixture.settings, library: library)
        let services = MediaServices(player: fixture.player, library: library, policies: policies, preserver: nil)
        let context = ScreenContext(
            session: services.session(for: .visitor), covers: PlainCovers(), window: window, options: options)
        window.root = NowPlayingScreen(context: context)
        _ = window.describeViews()
        sender.nowPlaying.duration = 100
        sender.connect(title: "From afar", picture: Data([1, 2, 3]))
        await fixture.manual.settle()
        sender.writer?.write(-32000, seconds: 4)
        await fixture.advance(0.5)

        func findView(_ id: String) throws -> ViewDescription {
            try #require(window.describeViews().last { $0.id == id })
        }
        let texts = try ["title", "artist", "artwork"].map { try findView($0).text }
        #expect(texts == ["From afar", "A guest", "the source's picture"])
        for id in ["next", "scrubber", "play"] {
            let frame = try findView(id).frame
            let centre = Point(x: Double(frame.x + frame.width / 2), y: Double(frame.y + frame.height / 2))
            for phase in [TouchEvent.Phase.down, .up] { window.handle(TouchEvent(phase, finger: 0, at: centre)) }
        }
        await fixture.manual.settle()
        #expect(sender.commands == [.pause])
    }
}

/// A cover provider that returns a plain picture for any artwork.
private final class PlainCovers: CoverProviding {
    func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        Picture(size: size, pixels: [UInt32](repeating: 0xFF20_4080, count: size.width * size.height))
    }
}
