import ScreenTestSupport
import TactusConfig
import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI
import TactusPreviews
import TactusRootUI
import TactusUI
import Testing

@MainActor
@Suite struct HomeTests {
    let directory = FakeStationDirectory()
    let fixture: ScreenFixture

    init() async {
        fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider(), providers: [directory])
            .retainForSuite()
        await fixture.showScreens()
    }

    @Test func aShelfScrollsSidewaysWithoutPlayingAndItsTitleOpensTheList() async {
        await fixture.navigate("library")
        await fixture.swipe(from: fixture.point(in: "home.recent.3"), by: fixture.millimetres(right: -70))
        await fixture.advance(1)
        #expect(!fixture.isVisible("home.recent.0") && fixture.isVisible("home.recent.6"))
        #expect(fixture.player.commands.isEmpty && fixture.isVisible("home.resume"))
        await fixture.navigate("home.recent")
        #expect(fixture["page.title"]?.text == "Recently added")
    }

    @Test(arguments: [
        ("home-middle", ["home.shuffle", "home.random", "home.stations", "home.history"]),
        ("home-end", ["home.books", "home.unheard"]),
    ])
    func scrollingDownShowsTheOtherShelves(previewName: String, expectedIDs: [String]) async throws {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        try await #require(Preview.all.first { $0.name == previewName }).setUp(fixture)
        #expect(expectedIDs.filter { !fixture.isVisible($0) } == [])
    }

    @Test func aCoversMenuLeadsToItsAlbumAndItsArtist() async {
        await fixture.navigate("library")
        for (id, expectedTitle) in [("sheet.album", "夜の図書館"), ("sheet.artist", "Harbour Lights")] {
            await fixture.longPress("home.recent.0")
            await fixture.navigate(id)
            #expect(fixture["page.title"]?.text == expectedTitle)
            await fixture.navigate("back")
        }
    }

    @Test func aCoverReplacesTheQueueWithAnUndo() async {
        await fixture.navigate("library", "home.recent.1")
        #expect(fixture.player.status.track?.album == "Zenith" && fixture["undo"]?.text == "Undo")
        #expect(fixture["about"]?.hit != nil && fixture["lyrics"]?.hit != nil)
        await fixture.navigate("undo")
        #expect(fixture.player.status.track?.album == "Low Tide")
    }

    @Test(arguments: [false, true]) func anAddedProviderHasAShelf(isFailing: Bool) async {
        directory.error = isFailing ? TactusError("the directory did not respond") : nil
        await fixture.navigate("library", "home.directory://top.0")
        #expect(fixture.queuedTitles.contains("Estuary Jazz") == !isFailing)
        #expect((fixture["hud"]?.text?.hasSuffix("the directory did not respond") == true) == isFailing)
    }

    @Test func anEmptyHomeOffersToAddMusic() async {
        let fixture = await ScreenFixture.openLibrary(albums: 0)
        await fixture.navigate("tab.home")
        #expect(fixture["message.title"]?.text == "No music yet" && fixture["message.command"]?.text == "Add music")
        fixture.provider.albumCount = 3
        await fixture.waitForLists()
        #expect(fixture.isVisible("home.recent.2") && !fixture.isVisible("message.title"))
    }

    @Test func theChosenOrderOfAlbumsIsShownAndSaved() async {
        await fixture.navigate("library", "tab.albums", "sort", "sheet.by_added")
        #expect(fixture.itemTitles.prefix(2) == ["夜の図書館", "Zenith"] && !fixture.isVisible("index"))
        #expect(fixture.settings.settings.libraryAlbumSort == .added)
        await fixture.navigate("tab.artists", "sort", "sheet.all_artists")
        #expect(fixture.settings.settings.libraryAllArtists)
    }

    @Test func theSourceButtonAppearsWithAServerAndSavesItsChoice() async {
        await fixture.navigate("library")
        #expect(!fixture.isVisible("library.source"))
        fixture.library.status.roots.append(LibraryRoot(server: "den", volume: "server-1"))
        await fixture.waitForLists()
        await fixture.navigate("library.source", "sheet.source.2")
        #expect(fixture.settings.settings.librarySource == "den")
    }

    @Test func albumsOpenInTheSavedOrder() async {
        fixture.screens?.options.settings.libraryAlbumSort = .added
        await fixture.navigate("library", "tab.albums")
        #expect(fixture.itemTitles.first == "夜の図書館")
    }

    @Test func anAlbumHasOneProminentPlayButton() async throws {
        await fixture.navigate("library", "tab.albums", "item.0")
        let buttons = fixture.window.describeViews().filter { $0.id.hasPrefix("page.") && $0.isControl }
        #expect(Set(buttons.map(\.id)) == ["page.play", "page.shuffle", "page.favourite", "page.more"])
        #expect(buttons.max { $0.frame.width < $1.frame.width }?.text == "Play")
    }
}
