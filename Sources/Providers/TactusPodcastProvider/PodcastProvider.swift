import TactusCatalogue
import TactusCore
import TactusFeedProtocol
import TactusMedia

/// The provider of subscribed podcasts and their episodes. It has no root while there is no subscription.
///
/// A podcast lists all its episodes, but plays only the newest unplayed one, as an RFID card or an alarm requires.
@MainActor package final class PodcastProvider: MediaProvider {
    /// An episode, with the state that its row shows.
    package struct Row: Sendable {
        package let episode: Episode
        package let progress: BookProgress?
        package let download: EpisodeDownloads.State?
    }

    private static let rootID = BrowseQuery.podcasts.id
    private static let newEpisodesID = MediaID(provider: .podcast, key: "new")
    private nonisolated static let maxMatchCount = 20

    package let id = ProviderID.podcast
    package let library: PodcastLibrary

    private let setPlayed: @MainActor (Track, Bool) async throws -> Void

    /// - Parameter setPlayed: Marks an episode as played or unplayed in the player's resume positions.
    package init(library: PodcastLibrary, setPlayed: @escaping @MainActor (Track, Bool) async throws -> Void) {
        self.library = library
        self.setPlayed = setPlayed
    }

    package var roots: [LibraryItem] { library.podcasts.isEmpty ? [] : [.podcastsRoot] }

    package var shelves: [LibraryItem] {
        var shelf = LibraryItem(.node(Self.newEpisodesID), titleMessage: translatable("New episodes"))
        shelf.actions = [.play, .enqueue, .saveReference]
        return library.podcasts.isEmpty ? [] : [shelf]
    }

    // MARK: Browsing

    package func summary(of query: BrowseQuery) async throws -> BrowseSummary {
        switch query.id {
        case Self.rootID: return BrowseSummary(sortedTitles: library.podcasts.map(\.title))
        case Self.newEpisodesID: return BrowseSummary(count: try await loadNewEpisodes().count)
        default:
            let podcast = try getPodcast(key: query.id?.key)
            try await library.loadIfNeeded(podcast)
            return BrowseSummary(count: try await library.store.run { try $0.countEpisodes(of: podcast.key) })
        }
    }

    package func browse(_ query: BrowseQuery, in range: Range<Int>) async throws -> [LibraryItem] {
        switch query.id {
        case Self.rootID: library.podcasts.page(range).map { makeItem(for: $0) }
        case Self.newEpisodesID: try await makeItems(for: loadNewEpisodes().page(range), namesPodcast: true)
        default:
            try await makeItems(for: loadEpisodes(of: getPodcast(key: query.id?.key), in: range), namesPodcast: false)
        }
    }

    package func tracks(in query: BrowseQuery, recursive: Bool) async throws -> TrackList {
        if query.id == Self.rootID || query.id == Self.newEpisodesID {
            return TrackList(try await makeItems(for: loadNewEpisodes(), namesPodcast: true).compactMap(\.track))
        }
        let podcast = try getPodcast(key: query.id?.key)
        try await library.loadIfNeeded(podcast)
        let episode = try await library.store.run { [positions = library.getResumePositions()] database in
            let progress = EpisodeProgress(positions)
            let episodes = try database.readEpisodes(of: podcast.key, in: 0..<Int.max)
            return episodes.first { !progress.isPlayed($0.key) } ?? episodes.first
        }
        return TrackList(episode.map { [$0.makeTrack(of: podcast)] } ?? [])
    }

    package func search(_ text: String) async throws -> [LibraryItem] {
        let query = SearchQuery(text)
        guard !library.podcasts.isEmpty, !query.words.isEmpty else { return [] }
        let rows = try await loadRows { try $0.findEpisodes(matching: SearchQuery(text), limit: Self.maxMatchCount) }
        return library.podcasts.filter { query.matches($0.title) }.map { makeItem(for: $0) }
            + makeItems(for: rows, namesPodcast: true)
    }

    package func lookUp(_ id: MediaID) async throws -> LibraryItem? {
        if let list = (roots + shelves).first(where: { $0.query?.id == id }) { return list }
        guard let key = Episode.Key(id.key) else { return (try? getPodcast(key: id.key)).map { makeItem(for: $0) } }
        guard let podcast = try? getPodcast(key: key.podcast) else { return nil }
        try await library.loadIfNeeded(podcast)
        let rows = try await loadRows { try $0.readEpisode(key).map { [$0] } ?? [] }
        return makeItems(for: rows, namesPodcast: true).first
    }

    package func findID(of url: Path) -> MediaID? {
        MediaID(location: url)?.provider == .radio ? library.findPodcast(at: url.description)?.id : nil
    }

    package func artwork(for id: MediaID) async throws -> CoverArt? {
        let key = Episode.Key(id.key)
        guard let podcast = try? getPodcast(key: key?.podcast ?? id.key) else { return nil }
        let episodeImageURL = try await library.store.run { try key.flatMap($0.readEpisode)?.imageURL }
        return (episodeImageURL ?? podcast.imageURL).map { .url(Path($0), headers: [:], scope: podcast.scope) }
    }

    /// Returns the episodes of `podcast` at the positions `range`, newest first.
    package func loadEpisodes(of podcast: Podcast, in range: Range<Int>) async throws -> [Row] {
        try await library.loadIfNeeded(podcast)
        return try await loadRows { try $0.readEpisodes(of: podcast.key, in: range) }
    }

    // MARK: Playback

    package func resolve(_ track: Track) async throws -> PlaybackSource {
        if let key = Episode.Key(track.id.key), let file = try await library.downloads.findFile(of: key) {
            return .file(file)
        }
        let (episode, podcast) = try await loadEpisode(track.id)
        return .url(Path(episode.audioURL), headers: [:], scope: podcast.scope)
    }

    package func extras(of track: Track) async throws -> TrackExtras {
        let (episode, podcast) = try await loadEpisode(track.id)
        var extras = TrackExtras()
        guard let details = try await library.store.run({ try $0.readDetails(of: episode.key) }) else { return extras }
        extras.lyrics = Lyrics(
            limiting: (details.notes ?? "").split(separator: "\n").map { Lyrics.Line(text: String($0)) })
        extras.chapters = details.chapters
        guard details.chapters.isEmpty, let url = details.chaptersURL else { return extras }
        // The episode plays, and shows its notes, even if its chapters cannot be fetched.
        guard let chapters = try? await library.jobs.run(FetchChapters(url: url, scope: podcast.scope)) else {
            return extras
        }
        extras.chapters = chapters
        let updated = EpisodeDatabase.Details(
            notes: details.notes, chapters: chapters, chaptersURL: chapters.isEmpty ? nil : url)
        try? await library.store.run { try $0.store(updated, of: episode.key) }
        return extras
    }

    package func perform(_ action: ProviderAction, on id: MediaID) async throws {
        switch action {
        case .refresh: try await library.refresh(getPodcast(key: id.key))
        case .remove: try await library.unsubscribe(from: getPodcast(key: id.key))
        case .setPlayed(let isPlayed):
            let (episode, podcast) = try await loadEpisode(id)
            try await setPlayed(episode.makeTrack(of: podcast), isPlayed)
            library.changes.emit()
        case .setDownloaded(true):
            let (episode, podcast) = try await loadEpisode(id)
            library.downloads.enqueue(episode, scope: podcast.scope)
        case .setDownloaded(false): try await library.downloads.removeAll { $0.id == id }
        }
    }

    // MARK: Loading

    private func getPodcast(key: String?) throws(TactusError) -> Podcast {
        guard let podcast = library.podcasts.first(where: { $0.key == key }) else {
            throw TactusError(translatable("you no longer subscribe to that podcast"), code: .notFound)
        }
        return podcast
    }

    private func loadEpisode(_ id: MediaID) async throws -> (episode: Episode, podcast: Podcast) {
        let key = Episode.Key(id.key)
        try await library.loadIfNeeded(getPodcast(key: key?.podcast))
        guard let episode = try await library.store.run({ try key.flatMap($0.readEpisode) }) else {
            throw TactusError(translatable("the podcast no longer has that episode"), code: .notFound)
        }
        return (episode, try getPodcast(key: key?.podcast))
    }

    /// Returns the unplayed ones among the newest episodes of each podcast, newest first.
    private func loadNewEpisodes() async throws -> [Row] {
        let podcastKeys = Set(library.podcasts.map(\.key))
        let rows = try await loadRows { try $0.readNewestEpisodes() }
        return rows.filter { $0.progress?.isFinished != true && podcastKeys.contains($0.episode.key.podcast) }
    }

    private func loadRows(_ read: @escaping @Sendable (EpisodeDatabase) throws -> [Episode]) async throws -> [Row] {
        let downloadStates = try await library.downloads.listStates()
        return try await library.store.run { [positions = library.getResumePositions()] database in
            let progress = EpisodeProgress(positions)
            return try read(database).map {
                Row(
                    episode: $0, progress: progress.findProgress(of: $0.key, duration: $0.duration),
                    download: downloadStates[$0.key])
            }
        }
    }

    // MARK: Items

    package func makeItem(for podcast: Podcast) -> LibraryItem {
        var item = LibraryItem(
            .opens(.node(podcast.id)), title: podcast.title, subtitle: podcast.author, cover: .provider(podcast.id))
        item.actions.remove(.shuffle)
        item.providerActions = [.refresh, .remove]
        item.statusText = library.errors[podcast.key]?.screenMessage
        return item
    }

    /// - Parameter namesPodcast: Whether each subtitle names the podcast, rather than the day of publication.
    private func makeItems(for rows: [Row], namesPodcast: Bool) -> [LibraryItem] {
        rows.compactMap { row in
            guard let podcast = try? getPodcast(key: row.episode.key.podcast) else { return nil }
            let isPlayed = row.progress?.isFinished == true
            var item = LibraryItem(row.episode.makeTrack(of: podcast))
            item.subtitle = namesPodcast ? podcast.title : row.episode.date
            item.progress = row.progress
            let isStored = row.download == .queued || row.download == .downloaded
            item.providerActions = [.setPlayed(!isPlayed), .setDownloaded(!isStored)]
            item.statusText =
                switch row.download {
                case .queued: translatable("Downloading…")
                case .downloaded: translatable("Downloaded")
                case .failed(let error): error.screenMessage
                case nil: nil
                }
            return item
        }
    }
}
