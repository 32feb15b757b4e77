import TactusCore
import TactusHost
import TactusMedia
import TactusRadioBrowserProtocol
import TactusUserData
import TactusWorkerProtocol

/// The stations, languages and genres of Radio Browser. It sends a request only when one of its methods needs it.
@MainActor package final class RadioDirectory {
    /// The server that the directory asks.
    package enum Source: Equatable, Sendable {
        case off, publicMirrors
        case server(url: String)
    }

    /// The countries of tzdata, and the one among them whose stations come first.
    struct Countries: Sendable {
        /// The countries, sorted by name.
        let all: [TimeZones.Country]
        let homeCode: String?
    }

    /// The client of one `Source`, and its cached replies.
    private struct Session {
        let client: RadioBrowserClient
        let stations: ReplyCache<StationFilter, [DirectoryStation]>
        let categories: ReplyCache<ListStationCategories.Kind, [String]>
    }

    /// Emits when `isListed` or the contents of the lists change.
    package let changes = Signal<Void>()
    package private(set) var source = Source.off

    private let jobs: any NetworkJobRunning
    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private let fileQueue = BackgroundQueue(name: "countries")
    private var countryCode: String?
    private var timeZone: String?
    private var countries: Countries?
    private var session: Session?
    private var state: DirectoryState {
        didSet { if state != oldValue { documents.save(state, as: DirectoryState.document) } }
    }

    package init(jobs: any NetworkJobRunning, documents: DocumentCache, scheduler: any Scheduler) {
        self.jobs = jobs
        self.documents = documents
        self.scheduler = scheduler
        state = documents.load(DirectoryState.document)
    }

    /// Whether the directory is among the library's roots. The public one is not until the owner has used it, so that
    /// an MPD client that walks the tree contacts nothing.
    var isListed: Bool { source == .publicMirrors ? state.isInUse : source != .off }

    /// - Parameters:
    ///   - countryCode: The country whose stations come first, or nil for that of `timeZone`.
    ///   - timeZone: The name of the time zone, or nil for the system's.
    package func configure(source: Source, countryCode: String?, timeZone: String?) {
        guard (source, countryCode, timeZone) != (self.source, self.countryCode, self.timeZone) else { return }
        let wasListed = isListed
        self.source = source
        self.countryCode = countryCode
        self.timeZone = timeZone
        countries = nil
        session = nil
        if wasListed || isListed { changes.emit() }
    }

    // MARK: Lists

    func loadCountries() async throws -> Countries {
        if let countries { return countries }
        let timeZones = try await fileQueue.run { TimeZones() }
        let zone = timeZones.zones.first { $0.name == timeZone ?? timeZones.current }
        let loaded = Countries(all: timeZones.countries, homeCode: countryCode?.uppercased() ?? zone?.country)
        countries = loaded
        return loaded
    }

    /// Returns the most popular stations that pass `filter`, with those of the owner's country first.
    func findStations(_ filter: StationFilter) async throws -> [DirectoryStation] {
        let homeCode = try await loadCountries().homeCode
        return try await getSession().stations.getValue(for: filter) {
            try await run { FindStations(server: $0, filter: filter, preferredCountryCode: homeCode) }
        }
    }

    func listCategories(_ kind: ListStationCategories.Kind) async throws -> [String] {
        try await getSession().categories.getValue(for: kind) {
            try await run { ListStationCategories(server: $0, kind: kind) }
        }
    }

    // MARK: Single stations

    /// Returns the station that has `key` if it is stored or in a recent list. It sends no request.
    func findKnownStation(key: String) -> DirectoryStation? {
        state.findStation(key: key) ?? session?.stations.values.joined().first { $0.key == key }
    }

    /// Asks the server for the current details of the station that has `key`.
    func lookUpStation(key: String) async throws -> DirectoryStation? {
        try await run { LookUpStation(server: $0, key: key) }
    }

    /// Keeps `station`, so that `findKnownStation(key:)` finds it after a restart.
    func store(_ station: DirectoryStation) { state.store(station) }

    private func run<Job: NetworkJob>(_ makeJob: (RadioBrowserServer) -> Job) async throws -> Job.Reply {
        let reply = try await getSession().client.run(makeJob)
        let wasListed = isListed
        state.isInUse = true
        if isListed != wasListed { changes.emit() }
        return reply
    }

    private func getSession() throws(TactusError) -> Session {
        if let session { return session }
        guard source != .off else {
            throw TactusError(
                translatable("the radio directory is switched off"), code: .unavailable,
                advice: "Switch it on with: tactus config set radio.directory_url auto")
        }
        let url: String? = if case .server(let url) = source { url } else { nil }
        let created = Session(
            client: RadioBrowserClient(url: url, jobs: jobs), stations: ReplyCache(scheduler: scheduler),
            categories: ReplyCache(scheduler: scheduler))
        session = created
        return created
    }
}
