import TactusCore
import TactusMedia
import TactusRadioBrowserProtocol
import TactusRadioDirectory
import TactusUserData
import TactusWorkerProtocol
import TestSupport
import Testing

/// A runner that answers each job in place of a worker, so that no request is sent.
@MainActor private final class FakeMirrors: NetworkJobRunning {
    var hosts = ["a.api.radio-browser.info", "b.api.radio-browser.info", "other.example/.api.radio-browser.info"]
    /// The number of searches that fail before one succeeds.
    var failureCount = 0
    private(set) var searches: [FindStations] = []
    private(set) var jobCount = 0

    func run<Job: NetworkJob>(_ job: Job) async throws -> Job.Reply {
        jobCount += 1
        await Task.yield()
        guard let search = job as? FindStations else {
            let names = job is ListMirrors ? hosts : ["rock", "jazz"]
            return try WorkerMessage(kind: 0, encoding: names).decode(Job.Reply.self)
        }
        searches.append(search)
        guard searches.count > failureCount else { throw TactusError("no route", code: .unavailable) }
        var station = DirectoryStation(key: "1", name: "Jazz", streamURL: "http://radio.example/new", scope: .internet)
        station.logoURL = "http://radio.example/logo"
        return try WorkerMessage(kind: 0, encoding: [station]).decode(Job.Reply.self)
    }
}

@MainActor struct RadioDirectoryProviderTests {
    private let mirrors = FakeMirrors()
    private let clock = ManualClock()

    private func makeProvider(savedStations: TrackList = [], documents: DocumentCache = DocumentCache(store: nil))
        -> RadioDirectoryProvider
    {
        let directory = RadioDirectory(jobs: mirrors, documents: documents, scheduler: clock)
        directory.configure(source: .publicMirrors, countryCode: nil, timeZone: "Europe/Berlin")
        return RadioDirectoryProvider(directory: directory) { savedStations }
    }

    private func makeQuery(_ key: String) -> BrowseQuery { .node(MediaID(provider: .stationDirectory, key: key)) }

    @Test func nothingIsListedOrContactedUntilTheOwnerAsksForStations() async throws {
        let provider = makeProvider()
        let titles = try await provider.browse(.stationDirectory, in: 0..<10).map(\.title)
        #expect(titles == ["Popular", "Countries", "Languages", "Genres"])
        #expect(try await provider.tracks(in: makeQuery("genres"), recursive: true).isEmpty)
        #expect(try await provider.artwork(for: MediaID(provider: .radio, key: "1")) == nil)
        #expect(provider.roots.isEmpty && mirrors.jobCount == 0)
        #expect(try await provider.browse(makeQuery("genres"), in: 0..<10).map(\.title) == ["Jazz", "Rock"])
        #expect(provider.roots.map(\.query) == [.stationDirectory])
        provider.directory.configure(source: .off, countryCode: nil, timeZone: nil)
        #expect(provider.roots.isEmpty && !provider.isEnabled)
    }

    @Test(.enabled(if: Files.exists("/usr/share/zoneinfo/zone.tab"))) func theCountryFollowsTheTimeZone() async throws {
        let provider = makeProvider()
        let germany = try await provider.browse(makeQuery("countries"), in: 0..<500).first { $0.title == "Germany" }
        _ = try await provider.summary(of: #require(germany?.query))
        #expect(mirrors.searches.map { [$0.filter.countryCode, $0.preferredCountryCode] } == [["DE", "DE"]])
    }

    @Test func aFailedMirrorIsReplacedByAnother() async throws {
        let provider = makeProvider()
        mirrors.failureCount = 1
        #expect(try await provider.search("jazz").count == 1)
        _ = try await provider.search("rock")
        let servers = mirrors.searches.map(\.server)
        #expect(servers[0] != servers[1] && servers[1] == servers[2])
        #expect(
            Set(servers)
                == Set(mirrors.hosts.prefix(2).map { RadioBrowserServer(url: "https://" + $0, scope: .internet) }))
        mirrors.failureCount = .max
        await #expect(throws: TactusError("no route", code: .unavailable)) { try await provider.search("news") }
    }

    @Test func withoutAListOfMirrorsTheCommonNameIsUsed() async throws {
        mirrors.hosts = []
        _ = try await makeProvider().search("jazz")
        #expect(mirrors.searches.map(\.server.url) == ["https://all.api.radio-browser.info"])
    }

    @Test func aListIsRequestedOnceUntilItExpires() async throws {
        let provider = makeProvider()
        let query = makeQuery("popular")
        let summaryTask = Task { try await provider.summary(of: query).count }
        #expect(try await [provider.browse(query, in: 0..<10).count, summaryTask.value] == [1, 1])
        #expect(mirrors.searches.count == 1)
        clock.advance(by: .seconds(1800))
        _ = try await provider.summary(of: query)
        #expect(mirrors.searches.count == 2)
    }

    @Test func aSavedStationKeepsItsIdentityAndHasItsNewStreamAndLogoAfterARestart() async throws {
        let stateDirectory = try TemporaryDirectory()
        let documents = DocumentCache(store: UserStore(stateDirectory: stateDirectory.path))
        let saved = Track(streamURL: "http://radio.example/old", directoryKey: "1", title: "My jazz")
        let provider = makeProvider(savedStations: [saved], documents: documents)
        let item = try #require(try await provider.search("jazz").first)
        #expect(item.track == saved && item.isSaved)
        provider.storeDetails(of: saved)
        documents.flush()

        let jobCount = mirrors.jobCount
        let restarted = makeProvider(documents: DocumentCache(store: UserStore(stateDirectory: stateDirectory.path)))
        #expect(try await restarted.resolve(saved) == .url("http://radio.example/new", headers: [:], scope: .internet))
        #expect(
            try await restarted.artwork(for: MediaID(provider: .radio, key: "1"))
                == .url("http://radio.example/logo", headers: [:], scope: .internet))
        #expect(restarted.roots.count == 1 && mirrors.jobCount == jobCount)
    }
}
