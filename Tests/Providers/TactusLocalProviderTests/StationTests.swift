import TactusCore
import TactusMedia
import TestSupport
import Testing

/// Tests of finding, probing, correcting and removing stations.
@MainActor struct StationTests {
    let fixture: LibraryFixture
    let jazz = Track(streamURL: "http://radio.example/jazz", title: "Jazz FM")

    init() throws { fixture = try LibraryFixture() }

    @Test func searchFindsPlaylistsAndStationsBeforeTracks() async throws {
        let file = try fixture.music.song("1.flac", title: "Jazz Hands", artist: "Tern", ["GENRE": "Jazz"])
        try await fixture.scan()
        try await fixture.mediaLibrary.apply(.addStation(jazz))
        try await fixture.mediaLibrary.apply(.addStation(Track(streamURL: "http://radio.example/2", title: "News")))
        #expect(try await fixture.save([Track(path: file)], as: "Sunday Jazz") == nil)

        for query in [BrowseQuery.search("jaz"), .searchIn(.local, "JAZZ")] {
            #expect(try await fixture.titles(query) == ["Jazz", "Sunday Jazz", "Jazz FM", "Jazz Hands"])
            #expect(try await fixture.tracks(in: query).map(\.title) == ["Jazz Hands"], "a station has no end")
        }
        #expect(try await fixture.items(.search("jazz fm")).filter(\.isSaved).map(\.track) == [jazz])
    }

    @Test func aFavouriteFollowsItsStation() async throws {
        let library = fixture.mediaLibrary
        let corrected = Track(streamURL: "http://radio.example/new", title: jazz.title)
        try await library.apply(.addStation(jazz))
        try await library.apply(.favourite(.plays(jazz), isOn: true))

        try await library.apply(.replaceStation(jazz.path, with: corrected))
        try await library.apply(.replaceStation(corrected.path, with: corrected))
        for query in [BrowseQuery.stations, .favourites] {
            #expect(try await fixture.items(query).map(\.track) == [corrected])
        }
        #expect(try await library.resolve(SavedMediaReference(jazz)).tracks == [corrected], "as an alarm does")

        try await library.apply(.removeStation(corrected.path))
        for query in [BrowseQuery.stations, .favourites] { #expect(try await fixture.items(query).isEmpty) }
    }

    @Test(arguments: [("Night Jazz", "Night Jazz"), ("Unspecified name", nil)] as [(String, String?)])
    func aProbeGivesTheBroadcastName(header: String, expected: String?) async throws {
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 200 OK", "icy-name: \(header)")
            client.send(Wave.sine(hertz: 100, seconds: 4, rate: 48000).bytes)
        }
        let url = Path(server.address)
        #expect(try await fixture.mediaLibrary.probeStation(at: url) == Track(streamURL: url, title: expected))
    }

    @Test(arguments: [("200 OK", ErrorCode.invalidData), ("404 Not Found", .notFound)])
    func aProbeOfAWebPageFails(status: String, expected: ErrorCode) async throws {
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 \(status)", "Content-Type: text/html")
            client.send(Array("<html><body>Listen live</body></html>".utf8))
        }
        do {
            _ = try await fixture.mediaLibrary.probeStation(at: Path(server.address))
            Issue.record("the probe succeeded")
        } catch {
            #expect(TactusError(error).code == expected)
        }
    }
}
