import ScreenTestSupport
import TactusCore
import TactusMedia
import TactusPlaylists
import TactusPreviews
import TactusTimedText
import TactusUI
import Testing

@MainActor
@Suite struct TimedTextPageTests {
    private func makeFixture(preview name: String, panel: Panel = .sevenInch) async throws -> ScreenFixture {
        let fixture = ScreenFixture(panel: panel, covers: ManualCoverProvider())
        try await #require(Preview.all.first { $0.name == name }).setUp(fixture)
        return fixture
    }

    private func findViews(in fixture: ScreenFixture, idPrefix: String) -> [ViewDescription] {
        fixture.window.describeViews().filter { $0.id.hasPrefix(idPrefix) && $0.isVisible }
    }

    @Test func aLineAndItsTranslationAreHighlightedAmongThousands() async throws {
        let fixture = try await makeFixture(preview: "lyrics")
        let timestamps = (0..<2000).map { "[0:\($0 / 10).\($0 % 10)]" }.joined()
        fixture.library.extras.lyrics = Lyrics(TextFile(Array("\(timestamps)Ebbe\n\(timestamps)Low tide".utf8)))
        fixture.player.send(.next)
        await fixture.waitForLists()
        fixture.player.status.position = 100
        let highlighted = findViews(in: fixture, idPrefix: "lyric.").filter { $0.value == 1 }
        #expect(Set(highlighted.map { "\($0.id) \($0.text ?? "")" }) == ["lyric.2000 Ebbe", "lyric.2001 Low tide"])
    }

    @Test(arguments: Panel.allOrientations) func eachSpeakerHasALineOfTheCaption(panel: Panel) async throws {
        let fixture = try await makeFixture(preview: "exhibit", panel: panel)
        fixture.library.extras.captions = try Captions(
            TextFile(Array("0:00 --> 9:00\n- Who is there?\n- The keeper.".utf8)))
        await fixture.navigate("item.0")
        let labels = findViews(in: fixture, idPrefix: "caption")
        try #require(labels.map(\.text) == ["- Who is there?", "- The keeper."])
        #expect(labels[0].frame.y < labels[1].frame.y)
    }
}
