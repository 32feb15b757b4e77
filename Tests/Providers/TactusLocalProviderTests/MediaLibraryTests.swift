import ProviderTestSupport
import Synchronization
import TactusCore
import TactusMedia
import TactusMediaLibrary
import TestSupport
import Testing

/// A flag that another thread can read.
private final class SharedFlag: Sendable {
    let value = Atomic(false)
}

/// Tests of the registry with a third provider.
@MainActor struct MediaLibraryTests {
    let fixture: LibraryFixture
    let clock = ManualClock()
    let remote: UnreliableProvider
    let album = LibraryItem.Target.opens(.node(UnreliableProvider.makeID("album/2")))
    var library: MediaLibrary { fixture.mediaLibrary }

    init() async throws {
        fixture = try LibraryFixture()
        remote = UnreliableProvider(scheduler: clock, latency: .zero)
        try fixture.music.song("1.flac", title: "Dawn Chorus", artist: "Tern", album: "Salt")
        try await fixture.scan()
        library.register(remote)
    }

    @Test func anAddedProviderIsListedBrowsedAndResolved() async throws {
        let root = try #require(await fixture.items(.roots).last?.query)
        let tracks = try await fixture.tracks(in: root)
        #expect(tracks.map(\.title) == ["Dawn", "Noon", "Dusk", "Departure", "Crossing"])
        #expect(try await library.resolvePlayback(of: tracks[0]) == remote.playbackSource)
        let resolved = try await fixture.resolveTracks(
            "remote://track/3", fixture.music.path, "absent://x", "http://radio.example/a", "remote://track/99")
        #expect(resolved.tracks.map(\.provider) == ["remote", .local, .radio])
        #expect(resolved.errors.map(\.path) == ["absent://x", "remote://track/99"])
    }

    @Test func aFailureIsThrownAndAFailedSearchKeepsTheOtherMatches() async throws {
        #expect(try await fixture.titles(.search("dawn")) == ["Dawn Chorus", "Dawn"])
        remote.isFailing = true
        #expect(try await fixture.titles(.search("dawn")) == ["Dawn Chorus", "Dawn"], "pages use the cached result")
        #expect(try await fixture.summary(.search("dawn")).count == 2)
        #expect(try await fixture.items(.search("dawn")).map(\.error) == [nil, UnreliableProvider.error.message])
        await #expect(throws: UnreliableProvider.error) { try await fixture.tracks(in: #require(album.query)) }
    }

    @Test func cancellationReachesTheProvider() async throws {
        remote.latency = .seconds(5)
        let search = TaskSlot()
        search.start { [library] in
            _ = try await library.summary(of: .search("dawn"))
            Issue.record("a cancelled search returned a result")
        }
        try await fixture.wait { remote.pendingRequestCount == 1 }
        search.cancel()
        try await fixture.wait { remote.cancelledRequestCount == 1 }
    }

    @Test func aSearchAsksTheProvidersConcurrently() async throws {
        let completion = Promise<[String]>()
        // The local search cannot finish while this job occupies the query thread.
        let isReleased = SharedFlag()
        let tasks = TaskScope()
        tasks.start { [library] in
            try await library.local.query { _ in _ = waitUntil { isReleased.value.load(ordering: .relaxed) } }
        }
        remote.latency = .seconds(5)
        tasks.start { [fixture] in
            completion.resolve(try await fixture.titles(.search("dawn")))
        }
        try await fixture.wait { remote.pendingRequestCount == 1 }
        #expect(library.local.pendingQueryCount == 2)
        isReleased.value.store(true, ordering: .relaxed)
        await clock.run(for: .seconds(5))
        try await fixture.wait { completion.isSettled }
        #expect(try await completion.value == ["Dawn Chorus", "Dawn"])
    }

    @Test func aChangeCompletesAfterItsTaskIsCancelled() async throws {
        let track = try #require(await fixture.tracks(in: .albums).first)
        let tasks = TaskScope()
        for change in [LibraryChange.favourite(.plays(track), isOn: true), .playlist("Kept", .append([track]))] {
            tasks.start { [library] in
                withUnsafeCurrentTask { $0?.cancel() }
                try await library.apply(change)
            }
        }
        try await fixture.wait { library.status.listeningRevision == 1 && library.status.playlistsRevision == 2 }
        #expect(try await fixture.titles(.favourites) + fixture.titles(.playlists) == ["Dawn Chorus", "Kept"])
    }

    @Test func favouritesChangeInCallOrder() async throws {
        remote.latency = .seconds(5)
        let tasks = TaskScope()
        tasks.start { [library, album] in try await library.apply(.favourite(album, isOn: true)) }
        try await fixture.wait { remote.pendingRequestCount == 1 }
        tasks.start { [library, album] in try await library.apply(.favourite(album, isOn: false)) }
        await runPendingTasks()
        await clock.run(for: .seconds(5))
        try await fixture.wait { !tasks.isRunning }
        #expect(try await fixture.summary(.favourites).count == 0)
    }

    @Test func onlyASavedPlaylistHoldsTracksOfAnAddedProvider() async throws {
        let episode = Track(
            id: UnreliableProvider.makeID("show/1 ü"), kind: .episode, title: "Pilot", artist: "Moor, Cy")
        let tracks = try await fixture.tracks(in: #require(album.query)) + fixture.tracks(in: .albums) + [episode]
        #expect(try await fixture.save(tracks, as: "Mixed") == nil)
        let file = library.local.access.savedLists.path(ofPlaylist: "Mixed")
        #expect(try await fixture.tracks(in: .playlist(file)) == tracks)
        try await library.apply(.playlist("Mixed", .move(0, to: 3)))
        try await library.apply(.playlist("Mixed", .remove(0)))
        let resolved = try await library.resolve(SavedMediaReference("Mixed"))
        #expect(Array(resolved.tracks) == [tracks[2], episode, tracks[0]])

        let copy = try fixture.music.write(try Files.read(file, limit: 1 << 20), to: "copy.m3u8")
        let wrapper = try fixture.music.write("\(file)\n".utf8, to: "wrapper.m3u8")
        for playlist in [copy, wrapper] {
            let items = try await fixture.items(.playlist(playlist))
            #expect(items.map(\.isOffline) == [false, true, true])
            #expect(items.allSatisfy { $0.target.provider == .local })
        }
    }

    @Test func favouritesAndHistoryHoldItemsOfAnyProvider() async throws {
        let track = try #require(await remote.lookUp(UnreliableProvider.makeID("track/1"))?.track)
        try await library.apply(.favourites([album, .plays(track)], isOn: true))
        library.recordPlay(of: track)
        library.finishSaving()
        #expect(try await fixture.titles(.favourites) == ["Night Ferry", "Dawn"])
        #expect(try await fixture.tracks(in: .favourites).map(\.title) == ["Departure", "Crossing", "Dawn"])
        #expect(try await fixture.tracks(in: .history) == [track])
        #expect(try await library.isFavourite(.plays(track)))
    }

    @Test(arguments: [true, false]) func aFavouriteOfAnUnavailableProviderIsOfflineAndRemovable(isRegistered: Bool)
        async throws
    {
        try await library.apply(.favourite(album, isOn: true))
        remote.isFailing = true
        if !isRegistered { fixture.restart() }
        let item = try #require(await fixture.items(.favourites).first)
        #expect(item.title == "Night Ferry" && item.isOffline && item.error != nil)
        try await library.apply(.favourite(item.target, isOn: false))
        #expect(try await fixture.summary(.favourites).count == 0)
    }

    @Test func stationsThatDifferOnlyInACredentialAreSeparateFavourites() async throws {
        let first = Track(streamURL: "http://radio.example/a?token=first")
        try await library.apply(.favourite(.plays(first), isOn: true))
        #expect(try await !library.isFavourite(.plays(Track(streamURL: "http://radio.example/a?token=second"))))
        #expect(try await fixture.items(.favourites).map(\.track) == [first])
    }
}
