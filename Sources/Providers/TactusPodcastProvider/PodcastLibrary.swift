import TactusCore
import TactusFeedProtocol
import TactusMedia
import TactusText
import TactusUserData
import TactusWorkerProtocol

/// The user's podcast subscriptions, and their periodic refresh. Without a subscription it has no timer or thread.
@MainActor package final class PodcastLibrary {
    static let refreshInterval = Duration.seconds(3 * 3600)
    /// The delay of the first refresh after startup, which lets the network come up.
    static let startupDelay = Duration.seconds(60)
    /// The interval at which feeds are tested for being due, and so at which a failed refresh is repeated.
    static let checkInterval = Duration.seconds(20 * 60)
    private static let databaseName: Path = "podcasts.sqlite"

    /// Emits when the subscriptions, their episodes or their errors change.
    package let changes = Signal<Void>()
    /// The subscriptions, in the order of their titles.
    package private(set) var podcasts: [Podcast]
    /// The error of each podcast whose last refresh failed, by key.
    package private(set) var errors: [String: TactusError] = [:]
    package let downloads: EpisodeDownloads
    /// Returns the current time, in seconds since 1970.
    package var getWallTime: () -> Double = { WallClock.now }

    let store: EpisodeStore
    let jobs: any NetworkJobRunning
    let getResumePositions: () -> ResumePositionStore

    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private let periodicRefresh = TaskSlot()

    package init(
        stateDirectory: Path, documents: DocumentCache, jobs: any NetworkJobRunning, downloads: EpisodeDownloads,
        scheduler: any Scheduler, getResumePositions: @escaping () -> ResumePositionStore
    ) {
        self.documents = documents
        self.jobs = jobs
        self.downloads = downloads
        self.scheduler = scheduler
        self.getResumePositions = getResumePositions
        store = EpisodeStore(file: stateDirectory / Self.databaseName)
        podcasts = documents.load(Podcast.document)
        downloads.changes.observe(self) { $0.changes.emit() }
    }

    /// Deletes the downloads and the episodes, whose URLs may contain credentials, for a factory reset. It blocks.
    package static func removeEpisodes(in stateDirectory: Path) {
        EpisodeStore.removeDatabase(stateDirectory / databaseName)
        try? Files.removeTree(stateDirectory / EpisodeDownloads.directoryName)
    }

    /// Starts the periodic refresh if there is a subscription, and stops it otherwise.
    package func updatePeriodicRefresh() {
        guard !podcasts.isEmpty else { return periodicRefresh.cancel() }
        guard !periodicRefresh.isRunning else { return }
        periodicRefresh.start { [weak self, scheduler] in
            try await scheduler.sleep(for: Self.startupDelay)
            while self != nil {
                try await self?.refreshDueFeeds()
                try await scheduler.sleep(for: Self.checkInterval)
            }
        }
    }

    // MARK: Subscriptions

    /// Returns the subscription whose current or original URL is `address`.
    package func findPodcast(at address: String) -> Podcast? {
        podcasts.isEmpty ? nil : (try? Podcast(address: address)).flatMap { podcasts.first(where: $0.hasSameFeed) }
    }

    private func findPodcast(key: String) -> Podcast? { podcasts.first { $0.key == key } }

    /// Fetches the feed at `address`, and subscribes to it. A feed that is subscribed already is refreshed.
    @discardableResult
    package func subscribe(to address: String) async throws -> Podcast {
        if let existing = findPodcast(at: address) { return try await refresh(existing) }
        let podcast = try Podcast(address: address)
        try checkRoomForSubscription()
        guard let response = try await jobs.run(FetchFeed(url: podcast.url, scope: podcast.scope)) else {
            throw TactusError(translatable("that address is not a podcast feed"), code: .invalidData)
        }
        // Two addresses may lead to one feed.
        if let existing = findPodcast(at: response.url) { return existing }
        try await storeEpisodes(of: response, for: podcast)
        let updated = podcast.applying(response)
        try await save(podcasts.filter { $0.key != updated.key } + [updated])
        return updated
    }

    /// Subscribes to the feed at `address` without fetching it, so that an import loses no feed whose server is down.
    package func importSubscription(to address: String, title: String?) async throws -> Podcast {
        if let existing = findPodcast(at: address) { return existing }
        let podcast = try Podcast(address: address, title: title)
        try checkRoomForSubscription()
        try await save(podcasts + [podcast])
        return podcast
    }

    /// Removes `podcast`, with its episodes and downloads. Resume positions stay, and apply if it is subscribed again.
    package func unsubscribe(from podcast: Podcast) async throws {
        errors[podcast.key] = nil
        try await save(podcasts.filter { $0.key != podcast.key })
        try await downloads.removeAll { $0.podcast == podcast.key }
        try await store.run { [keys = Set(podcasts.map(\.key))] in try $0.removeAll(except: keys) }
    }

    package func setDownloadsNewEpisodes(_ isOn: Bool, of podcast: Podcast) async throws {
        try await update(podcast) { $0.downloadsNewEpisodes = isOn }
        if isOn { try await downloadNewestEpisode(of: podcast) }
    }

    private func checkRoomForSubscription() throws(TactusError) {
        guard podcasts.count >= Podcast.maxCount else { return }
        throw TactusError(translatable("that is over the limit of \(Podcast.maxCount) podcasts"), code: .limitExceeded)
    }

    private func update(_ podcast: Podcast, _ edit: (inout Podcast) -> Void) async throws {
        var updated = podcasts
        guard let index = updated.firstIndex(where: { $0.key == podcast.key }) else { return }
        edit(&updated[index])
        if updated != podcasts { try await save(updated) }
    }

    private func save(_ newPodcasts: [Podcast]) async throws {
        podcasts = newPodcasts.map { (SortKey.ignoringArticle($0.title), $0) }.sorted { $0.0 < $1.0 }.map(\.1)
        documents.save(podcasts, as: Podcast.document)
        updatePeriodicRefresh()
        changes.emit()
        try await documents.waitUntilSaved(Podcast.document)
    }

    // MARK: Refreshing

    /// Fetches the feed of `podcast` if it has changed. A failure is thrown, and kept in `errors`.
    @discardableResult
    package func refresh(_ podcast: Podcast) async throws -> Podcast {
        do {
            try await fetchFeed(of: podcast)
            if errors.removeValue(forKey: podcast.key) != nil { changes.emit() }
        } catch {
            try Task.checkCancellation()
            let failure = TactusError(error)
            if errors.updateValue(failure, forKey: podcast.key) != failure { changes.emit() }
            throw error
        }
        return findPodcast(key: podcast.key) ?? podcast
    }

    /// Fetches the feed of `podcast` if the database lacks it, as after an import or a restore.
    func loadIfNeeded(_ podcast: Podcast) async throws {
        if try await readFeedState(of: podcast) == nil { try await refresh(podcast) }
    }

    private func readFeedState(of podcast: Podcast) async throws -> EpisodeDatabase.FeedState? {
        try await store.run { try $0.readFeedStates()[podcast.key] }
    }

    private func refreshDueFeeds() async throws {
        for podcast in podcasts {
            let age = (try? await readFeedState(of: podcast)).map { getWallTime() - $0.refreshTime }
            // A negative age means that the clock has been set back.
            if let age, (0..<Self.refreshInterval.seconds).contains(age) { continue }
            let hadError = errors[podcast.key] != nil
            do { try await refresh(podcast) } catch {
                try Task.checkCancellation()
                if !hadError { Log.warning("cannot refresh a podcast: \(error)") }
            }
        }
    }

    private func fetchFeed(of podcast: Podcast) async throws {
        let storedValidators = try await readFeedState(of: podcast)?.validators
        // The subscription may have changed or ended since the caller read it.
        guard let podcast = findPodcast(key: podcast.key) else { return }
        // Only a full response sets the scope and the title. After a restore, the database may have validators already.
        let validators = (podcast.scope == .ofFirstHost ? nil : storedValidators) ?? FetchFeed.Validators()
        let response = try await jobs.run(FetchFeed(url: podcast.url, scope: podcast.scope, validators: validators))
        // The user may have unsubscribed meanwhile.
        guard findPodcast(key: podcast.key) != nil else { return }
        let previousNewest = try await readNewestEpisode(of: podcast)
        if let response {
            try await storeEpisodes(of: response, for: podcast)
            changes.emit()
            try await update(podcast) { $0 = $0.applying(response) }
        } else {
            let state = EpisodeDatabase.FeedState(validators: validators, refreshTime: getWallTime())
            try await store.run { try $0.store(state, of: podcast.key) }
        }
        guard findPodcast(key: podcast.key)?.downloadsNewEpisodes == true,
            let newest = try await readNewestEpisode(of: podcast),
            newest.key != previousNewest?.key || downloads.hasRetryableError(for: newest.key)
        else { return }
        try await downloadNewestEpisode(of: podcast)
    }

    /// Replaces the stored episodes of `podcast`. One that is downloaded or in progress stays after it leaves the feed.
    private func storeEpisodes(of response: FetchFeed.Response, for podcast: Podcast) async throws {
        let state = EpisodeDatabase.FeedState(validators: response.validators, refreshTime: getWallTime())
        let downloadedKeys = try await downloads.listKeys()
        try await store.run { [positions = getResumePositions()] database in
            let progress = EpisodeProgress(positions)
            try database.store(response.feed.episodes, state: state, of: podcast.key) {
                downloadedKeys.contains($0) || progress.isInProgress($0)
            }
        }
    }

    private func readNewestEpisode(of podcast: Podcast) async throws -> Episode? {
        try await store.run { try $0.readEpisodes(of: podcast.key, in: 0..<1).first }
    }

    private func downloadNewestEpisode(of podcast: Podcast) async throws {
        guard let episode = try await readNewestEpisode(of: podcast),
            let scope = findPodcast(key: podcast.key)?.scope,
            !EpisodeProgress(getResumePositions()).isPlayed(episode.key)
        else { return }
        downloads.enqueue(episode, scope: scope)
    }
}

extension Podcast {
    /// Returns the subscription with the URL, the scope and the names in `response`.
    fileprivate func applying(_ response: FetchFeed.Response) -> Podcast {
        var podcast = self
        podcast.url = response.url
        podcast.scope = response.scope
        podcast.title = response.feed.title ?? title
        podcast.author = response.feed.author
        podcast.imageURL = response.feed.imageURL
        return podcast
    }
}
