import FoundationEssentials
import TactusCore
import TactusMedia
import Testing

struct MediaIDTests {
    private static let key = Track.Key(volume: "usb", relativePath: Path(bytes: Array("A b/100%".utf8) + [0, 0xFF]))
    private static let album = AlbumReference(key: key, title: "Sält Air", artist: nil)

    private func decode<Value: Decodable>(_ json: String) throws -> Value {
        try JSONDecoder().decode(Value.self, from: Data(json.utf8))
    }

    private func makeTrack() -> Track {
        var track = Track(path: "/a.flac", title: "a://b c", album: "Salt", duration: 1.0 / 3)
        track.key = Self.key
        track.span = Track.Span(start: 2.2, end: nil)
        return track
    }

    @Test(arguments: ["", "album/1", "a b%20é://\n"]) func theTextFormRoundTrips(key: String) {
        let id = MediaID(provider: "server2", key: key)
        #expect(MediaID(id.description) == id && MediaID(location: Path(id.description)) == id)
        #expect(Track(id: id).id == id && BrowseQuery(id: id) == .node(id))
    }

    @Test func localReferencesRoundTrip() throws {
        let track = try #require(TrackReference(makeTrack()))
        let references: [LocalReference] = [
            .track(track), .book(track), .album(Self.album), .directory(Self.key, sample: track, depth: 2),
            .playlist(name: "A b", key: nil), .playlist(name: "", key: Self.key),
        ]
        for reference in references { #expect(LocalReference(MediaID(reference.id.description)) == reference) }
    }

    @Test func queriesRoundTrip() {
        let queries: [BrowseQuery] = [
            .roots, .stations, .artist("A b"), .album(Self.album), .directory("/m/a b"), .playlist("/m/a.m3u"),
            .book(BookReference(album: Self.album, key: Self.key)),
        ]
        for query in queries { #expect(query.id.flatMap { BrowseQuery(id: MediaID($0.description)) } == query) }
    }

    @Test(arguments: ["", " ", "track", "album a b", "directory 1 2 3", "with nonsense x", "://x"])
    func aMalformedLocalKeyDecodesToNothing(text: String) {
        #expect(LocalReference(MediaID(text)) == nil && BrowseQuery(id: MediaID(text)) == nil)
    }

    @Test(arguments: ["/music/http://a", "Night Jazz", "a b://c", "local://albums"] as [Path])
    func aPathOrANameIsNoID(location: Path) { #expect(MediaID(location: location) == nil) }

    @Test func aStationIDHoldsNoCredential() {
        let station = Track(location: "https://me:secret@radio.example/a?token=secret")
        #expect(station.provider == .radio && station.kind == .liveStream)
        #expect(!station.id.description.contains("secret"))
    }

    @Test func aTrackKeepsItsOriginInJSONAndAnOlderStationGainsOne() throws {
        for track in [makeTrack(), Track(id: MediaID(provider: "casts", key: "1"), kind: .episode)] {
            #expect(try JSONDecoder().decode(Track.self, from: JSONEncoder().encode(track)) == track)
        }
        #expect(try decode(#"{"path":"http://a.invalid","otherTags":{}}"#) == Track(streamURL: "http://a.invalid"))
    }

    @Test func savedReferencesOfRelease02AreMigrated() throws {
        let key = #"{"volume":"usb","relativePath":"A%20b/100%25%00%ff"}"#
        let track = #"{"key":\#(key),"spanStart":2.2,"title":"a://b c","album":"Salt","duration":\#(1.0 / 3)}"#
        let references: [SavedMediaReference] = try decode(
            """
            [{"track":{"_0":\(track)}}, {"album":{"_0":{"key":\(key),"title":"Sält Air"}}},
             {"title":"T","playable":{"book":{"_0":\(track)}}},
             {"title":"T","place":"/m","playable":{"folder":{"_0":\(key),"sample":\(track),"depth":1}}},
             {"title":"T","playable":{"playlist":{"name":"P"}}},
             {"station":{"address":"http://a.invalid?key=secret"}},
             {"title":"T","place":"http://b.invalid","playable":{"station":{"address":"http://b.invalid","title":"B"}}},
             {"title":"T","place":"http://c.invalid"}]
            """)
        let sample = try #require(TrackReference(makeTrack()))
        let expected: [LocalReference] = [
            .track(sample), .album(Self.album), .book(sample), .directory(Self.key, sample: sample, depth: 1),
            .playlist(name: "P", key: nil),
        ]
        #expect(references.compactMap(\.localReference) == expected && references[3].location == "/m")
        let stations = references.filter { $0.provider == .radio }
        #expect(stations.map(\.location) == ["http://a.invalid?key=secret", "http://b.invalid", "http://c.invalid"])
        #expect(stations.map(\.stationName) == [nil, "B", nil])
        #expect(
            try JSONDecoder().decode([SavedMediaReference].self, from: JSONEncoder().encode(references)) == references)
    }
}
