import TactusCore
import Testing

/// A sequence of actions, and the state that it must leave, whichever front end performs it.
struct ParityCase: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let actions: [UserAction]
    let queue: [String]
    let currentIndex: Int?
    let favourites: [String]

    init(_ name: String, _ actions: [UserAction], queue: [String], currentIndex: Int? = 0, favourites: [String] = []) {
        testDescription = name
        self.actions = actions
        self.queue = queue
        self.currentIndex = currentIndex
        self.favourites = favourites
    }
}

private let salt = ["Open Water", "Slack Tide", "Low Tide"]
private let harbourLights = ["Dawn", "Noon", "Dusk"]

/// Each case starts with the album "Salt" playing from its first track.
private let cases: [ParityCase] = [
    ParityCase("an album replaces the queue", [.play(.birds)], queue: ["Nest"]),
    ParityCase("a track queues its album", [.play(.birds), .selectTrack(1, in: .salt)], queue: salt, currentIndex: 1),
    ParityCase(
        "a search result queues the other results", [.selectSearchResult(1, text: "tide")],
        queue: ["Slack Tide", "Low Tide"], currentIndex: 1),
    ParityCase("play next", [.playNext(.birds)], queue: ["Open Water", "Nest", "Slack Tide", "Low Tide"]),
    ParityCase("append", [.append(.birds)], queue: salt + ["Nest"]),
    ParityCase("play an entry", [.playEntry(2)], queue: salt, currentIndex: 2),
    ParityCase(
        "move an entry", [.moveEntry(0, to: 2)], queue: ["Slack Tide", "Low Tide", "Open Water"], currentIndex: 2),
    ParityCase("remove an entry", [.removeEntry(1)], queue: ["Open Water", "Low Tide"]),
    ParityCase("clear", [.clearQueue], queue: [], currentIndex: nil),
    ParityCase("undo a removal", [.removeEntry(1), .undo], queue: salt),
    ParityCase("undo clearing", [.clearQueue, .undo], queue: salt),
    ParityCase("undo a replacement", [.play(.birds), .undo], queue: salt),
    ParityCase("favourite an album", [.addFavourite(.birds)], queue: salt, favourites: ["Birds"]),
    ParityCase("another provider's album", [.play(.harbourLights)], queue: harbourLights),
    ParityCase(
        "another provider's track", [.selectTrack(2, in: .harbourLights)], queue: harbourLights, currentIndex: 2),
    ParityCase("two providers in one queue", [.append(.nightFerry)], queue: salt + ["Departure", "Crossing"]),
    ParityCase(
        "favourite another provider's album", [.addFavourite(.nightFerry)], queue: salt, favourites: ["Night Ferry"]),
]

@MainActor @Suite struct ParityTests {
    @Test(arguments: cases, FrontEnd.allCases)
    func everyFrontEndGivesTheSameResult(testCase: ParityCase, frontEnd: FrontEnd) async throws {
        let fixture = try await FrontEndFixture()
        let tracks = try await fixture.library.tracks(in: .directory(fixture.music.path / "Tern"))
        fixture.player.send(.open(tracks, .inOrder(from: 0)))
        let revision = fixture.library.status.listeningRevision

        let driver = try await frontEnd.makeDriver(for: fixture)
        for action in testCase.actions {
            if case .undo = action { #expect(fixture.queuedTitles != testCase.queue) }
            try await driver.perform(action)
        }
        // The screen does not wait for a favourite to be written.
        try await fixture.waitUntil {
            testCase.favourites.isEmpty || fixture.library.status.listeningRevision != revision
        }

        fixture.remote.latency = .zero
        #expect(fixture.queuedTitles == testCase.queue)
        #expect(fixture.player.status.queueIndex == testCase.currentIndex)
        #expect(try await fixture.library.items(of: .favourites, in: 0..<10).map(\.title) == testCase.favourites)
    }
}
