import ScreenTestSupport
import TactusMedia
import TactusPlayerAPI
import TactusPreviews
import Testing

@testable import TactusUIComponents

@MainActor
@Suite struct StatusDisplayTests {
    let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider()).retainForSuite()

    init() async { await fixture.showScreens() }

    private var badges: [String] {
        fixture.window.describeViews().filter { $0.isVisible && $0.id.hasPrefix("badge.") }.map(\.id)
    }

    private var paragraphs: [String] {
        fixture.window.describeViews().filter { $0.id == "popover.text" }.compactMap(\.text)
    }

    @Test(arguments: [
        (Command.setMuted(true), "badge.mute"), (.setShuffle(true), "badge.shuffle"),
        (.setRepeat(.one), "badge.repeat"),
        (.setSleepTimer(.seconds(900)), "badge.sleep"),
    ])
    func aModeShowsItsBadgeWhileTheControlsAreHidden(command: Command, badge: String) async {
        await fixture.advance(4)
        #expect(badges.isEmpty)
        fixture.player.send(command)
        #expect(badges == [badge])
        await fixture.tap("artwork")
        #expect(badges.isEmpty)
    }

    @Test func theFormatLeadsToTheSignalPath() async {
        #expect(fixture["format"]?.text == "FLAC 24/96")
        fixture.player.status.processingSteps = [.softwareVolume]
        await fixture.tap("format")
        #expect(fixture["popover.title"]?.text == "Not bit-perfect")
        #expect(
            paragraphs == [
                "From: FLAC, 24-bit, 96 kHz, stereo", "Then: software volume", "To the output: 24-bit, 96 kHz, stereo",
            ])
        fixture.player.status.processingSteps = []
        #expect(fixture["popover.title"]?.text == "Bit-perfect" && paragraphs.count == 2)
    }

    @Test(arguments: [("artist", "Harbour Lights"), ("note", "Low Tide")])
    func aNameLeadsToItsPageButOnlyWakesTheControlsAtRest(id: String, page: String) async {
        fixture.provider.nameGenerator = { ($0 == 13 ? "Low Tide" : "Other", "Harbour Lights") }
        await fixture.advance(4)
        await fixture.tap(at: fixture.point(in: id, across: 0.05))
        #expect(fixture.isVisible("controls"))
        await fixture.advance(1)
        await fixture.tap(at: fixture.point(in: id, across: 0.05))
        await fixture.waitForLists()
        #expect(fixture["page.title"]?.text == page)
    }

    @Test(arguments: ["back", "mini"]) func anArtistOpenedFromHereDoesNotBecomeTheLibrary(exitButton: String) async {
        fixture.provider.nameGenerator = { _ in ("Other", "Harbour Lights") }
        await fixture.tap(at: fixture.point(in: "artist", across: 0.05))
        await fixture.waitForLists()
        #expect(fixture["page.title"]?.text == "Harbour Lights")
        await fixture.navigate(exitButton, "library")
        #expect(fixture.isVisible("tab.albums") && fixture.isVisible("settings"))
    }

    @Test func aTitleThatIsCutShortCanBeReadInFull() async {
        let title = String(repeating: "Largo ma non tanto ", count: 20)
        fixture.player.play(Track(path: "/a.flac", title: title, duration: 100))
        await fixture.tap("title")
        #expect(paragraphs == [title])
    }

    @Test(arguments: [
        ("Symphony No. 9: II. Largo", "Symphony No. 9: III. Molto vivace", "II. Largo"),
        ("The Tides, chapter 12", "The Tides, chapter 13", "chapter 12"),
        ("交響曲第九番ホ短調第二楽章", "交響曲第九番ホ短調第三楽章", "第二楽章"),
        ("Lanterns", "Last Crossing", "Lanterns"), ("The same title", "The same title", "The same title"),
    ])
    func aRowFindsThePrefixThatItSharesWithANeighbour(title: String, neighbour: String, uniqueSuffix: String) {
        var content = CellContent(title)
        content.distinguish(from: [nil, neighbour])
        #expect(title.dropFirst(content.sharedPrefixLength) == uniqueSuffix)
    }

    @Test func aListThatGoesOnShowsItsIndicatorAtRest() async throws {
        func brightnessOfEdge() async throws -> Double {
            await fixture.advance(1)
            let list = try #require(fixture["list"]).frame
            return fixture.window.snapshot()[list.maxX - 5, list.y + list.height / 3].luminance
        }
        await fixture.navigate("queue")
        let long = try await brightnessOfEdge()
        fixture.player.send(.remove(2..<11))
        #expect(try await long > 5 * brightnessOfEdge())
    }
}
