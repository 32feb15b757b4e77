import ProviderTestSupport
import TactusCore
import TactusMedia
import TestSupport
import Testing

/// Tests that a provider which no front end knows is searched, bound to RFID tags, cancelled, and allowed to fail.
@MainActor @Suite struct AddedProviderTests {
    let errorText = UnreliableProvider.error.message.description

    @Test func theWebListsItsRootWithLayoutsAndActions() async throws {
        let fixture = try await FrontEndFixture()
        let web = try await WebDriver(fixture: fixture)
        let root = try #require(try await web.listItems(["list": "roots"]).first { $0["title"].string == "Server" })
        let album = try #require(try await web.listItems(["list": root["list"]]).first)
        #expect(album["title"].string == "Harbour Lights")
        #expect(album["layout"].string == "list")
        #expect(
            album["actions"].array?.compactMap(\.string) == ["play", "shuffle", "enqueue", "favourite", "playlist"])
    }

    @Test(arguments: FrontEnd.allCases) func aSearchFindsItsTracks(frontEnd: FrontEnd) async throws {
        let fixture = try await FrontEndFixture()
        try await frontEnd.makeDriver(for: fixture).perform(.selectSearchResult(0, text: "dusk"))
        #expect(fixture.queuedTitles == ["Dusk"])
    }

    @Test(arguments: [FrontEnd.touch, .controlSocket]) func anRFIDTagPlaysItsAlbum(frontEnd: FrontEnd) async throws {
        let fixture = try await FrontEndFixture()
        let socket = try SocketDriver(fixture: fixture)
        if frontEnd == .touch {
            try await TouchDriver(fixture: fixture).open(.nightFerry, thenTap: "page.card")
            try await socket.call("card", "tap", "1234")
        } else {
            try await socket.call("card", "assign", "1234", Album.nightFerry.location)
        }
        #expect(try await socket.call("card", "list", "0").array?.map { $0["title"].string } == ["Night Ferry"])
        try await socket.call("card", "tap", "1234")
        #expect(fixture.queuedTitles == ["Departure", "Crossing"])
    }

    @Test func theScreenShowsItsErrorAndCanRetry() async throws {
        let fixture = try await FrontEndFixture()
        let touch = TouchDriver(fixture: fixture)
        fixture.remote.isFailing = true
        try await touch.tapFromNowPlaying("library", "tab.remote://")
        #expect(fixture.screen["message.title"]?.text?.lowercased().contains(errorText) == true)
        fixture.remote.isFailing = false
        try await touch.tap("message.command")
        #expect(fixture.screen["item.0"]?.text == "Harbour Lights")
    }

    @Test(arguments: [FrontEnd.web, .controlSocket]) func aRemoteClientReceivesItsError(frontEnd: FrontEnd) async throws
    {
        let fixture = try await FrontEndFixture()
        let driver = try await frontEnd.makeDriver(for: fixture)
        let previousTitles = fixture.queuedTitles
        fixture.remote.isFailing = true
        var message = ""
        do { try await driver.perform(.play(.harbourLights)) } catch { message = "\(error)" }
        #expect(message.contains(errorText))
        #expect(fixture.queuedTitles == previousTitles)
    }

    @Test func itsFailureLeavesTheOtherSearchResults() async throws {
        let fixture = try await FrontEndFixture()
        fixture.remote.isFailing = true
        let items = try await WebDriver(fixture: fixture).listItems(["search": "nest"])
        #expect(items.map { $0["title"].string } == ["Nest", "Server"])
        #expect(items.last?["error"].string?.lowercased() == errorText)
        #expect(items.last?["actions"].array?.contains(.string("play")) == false)
    }

    @Test func theSocketListsItsMatchesAfterTheLocalOnes() async throws {
        let fixture = try await FrontEndFixture()
        let socket = try SocketDriver(fixture: fixture)
        func searchTitles(_ text: Path, limit: Path = "10") async throws -> [String]? {
            try await socket.call("library", "search", "0", limit, text).array?.compactMap { $0["title"].string }
        }
        #expect(try await searchTitles("ferry") == ["Departure", "Crossing"])
        #expect(try await searchTitles("n", limit: "2") == ["Nest", "Dawn"])
        fixture.remote.isFailing = true
        #expect(try await searchTitles("nest") == ["Nest"])
        await #expect(throws: TactusError.self) { try await searchTitles("ferry") }
    }

    @Test func aWebRequestThatALaterChoiceSupersedesIsNoError() async throws {
        let fixture = try await FrontEndFixture()
        let web = try await WebDriver(fixture: fixture)
        web.send("POST", "library", ["list": "remote://album/1", "action": "play"])
        try await fixture.loop.waitUntil { fixture.remote.pendingRequestCount == 1 }
        fixture.player.send(.open([Track(path: "/music/a.flac")], .inOrder(from: 0)))
        #expect(try await web.socket.receive()["status"].int == 200)
        #expect(fixture.queuedTitles.count == 1)
    }

    @Test func leavingAPageCancelsItsRequest() async throws {
        let fixture = try await FrontEndFixture()
        try await TouchDriver(fixture: fixture).tapFromNowPlaying("library", "tab.remote://")
        fixture.remote.latency = .seconds(60)
        await fixture.screen.navigate("item.0")
        try await fixture.settleScreen(waitsForRemote: false)
        #expect(fixture.remote.pendingRequestCount > 0)
        await fixture.screen.navigate("back")
        try await fixture.settleScreen(waitsForRemote: false)
        #expect(fixture.remote.cancelledRequestCount > 0)
    }

    @Test func aWebClientThatDisconnectsCancelsItsRequest() async throws {
        let fixture = try await FrontEndFixture()
        let web = try await WebDriver(fixture: fixture)
        web.send("GET", "library", ["list": "remote://"])
        try await fixture.loop.waitUntil { fixture.remote.pendingRequestCount == 1 }
        web.socket.connection.close()
        try await fixture.loop.waitUntil { fixture.remote.cancelledRequestCount == 1 }
        #expect(fixture.remote.pendingRequestCount == 0)
    }
}
