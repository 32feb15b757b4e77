import FoundationEssentials
import TactusCatalogue
import TactusCore
import TactusFeedProtocol
import TactusMedia
import TactusText

/// The SQLite cache of the subscribed feeds, which a refresh can recreate. Every method blocks.
///
/// Only `EpisodeStore`'s queue uses an instance.
final class EpisodeDatabase {
    /// The outcome of the last successful request for a feed.
    struct FeedState: Sendable {
        let validators: FetchFeed.Validators
        /// The time of the request, in seconds since 1970.
        let refreshTime: Double
    }

    /// The parts of an episode that only its own page needs.
    struct Details: Sendable {
        let notes: String?
        let chapters: [Chapter]
        let chaptersURL: String?
    }

    private static let version = 1
    private static let schema = """
        PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;
        CREATE TABLE IF NOT EXISTS feeds (podcast TEXT PRIMARY KEY, entity_tag TEXT, last_modified TEXT, refreshed REAL);
        CREATE TABLE IF NOT EXISTS episodes (
            podcast TEXT, position INTEGER, episode TEXT, title TEXT, words TEXT, audio_url TEXT, published INTEGER,
            duration REAL, image_url TEXT, PRIMARY KEY (podcast, position), UNIQUE (podcast, episode)) WITHOUT ROWID;
        CREATE INDEX IF NOT EXISTS newest ON episodes (published) WHERE position < 3;
        CREATE TABLE IF NOT EXISTS details (
            podcast TEXT, episode TEXT, notes TEXT, chapters TEXT, chapters_url TEXT, UNIQUE (podcast, episode));
        PRAGMA user_version = \(version);
        """

    private let database: Database

    /// Opens `file`. Throws a corruption error for another version's file too, so that it is recreated.
    init(_ file: Path) throws {
        // The URLs may contain credentials, and SQLite gives its other files the mode of this one.
        if !Files.exists(file) {
            try Files.createDirectory(file.parent)
            try Files.write([], to: file, mode: 0o600)
        }
        database = try Database(file, access: .create)
        guard try [0, Self.version].contains(database.queryInteger("PRAGMA user_version")) else {
            throw TactusError("\(file) has an unknown format version", code: .catalogueCorrupt)
        }
        try database.execute(Self.schema)
    }

    func readFeedStates() throws -> [String: FeedState] {
        let rows = try database.map("SELECT podcast, entity_tag, last_modified, refreshed FROM feeds") {
            (
                $0.string(),
                FeedState(
                    validators: FetchFeed.Validators(entityTag: $0.text(), lastModified: $0.text()),
                    refreshTime: $0.real() ?? 0)
            )
        }
        return Dictionary(rows) { state, _ in state }
    }

    func store(_ state: FeedState, of podcast: String) throws {
        try database.run(
            """
            REPLACE INTO feeds
            VALUES (\(podcast), \(state.validators.entityTag), \(state.validators.lastModified), \(state.refreshTime))
            """)
    }

    /// Replaces the episodes of `podcast` with `episodes`.
    ///
    /// - Parameter isKept: Whether a stored episode stays although the feed no longer lists it.
    func store(_ episodes: [Feed.Episode], state: FeedState, of podcast: String, isKept: (Episode.Key) -> Bool) throws {
        try database.transaction {
            let keys = episodes.map { Episode.Key(podcast: podcast, episode: String($0.guid.sha256.prefix(16))) }
            let listedKeys = Set(keys)
            let unlisted = try readEpisodes(of: podcast, in: 0..<Int.max).filter { !listedKeys.contains($0.key) }
            let kept = unlisted.filter { isKept($0.key) }
            try database.run("DELETE FROM episodes WHERE podcast = \(podcast)")
            for (position, (key, episode)) in zip(keys, episodes).enumerated() {
                let row = Episode(
                    key: key, title: episode.title, audioURL: episode.audioURL, published: episode.published,
                    duration: episode.duration, imageURL: episode.imageURL)
                try insert(row, at: position)
                try store(
                    Details(notes: episode.notes, chapters: episode.chapters, chaptersURL: episode.chaptersURL), of: key
                )
            }
            for (position, episode) in zip(keys.count..., kept) { try insert(episode, at: position) }
            try database.run(
                """
                DELETE FROM details WHERE podcast = \(podcast)
                AND episode NOT IN (SELECT episode FROM episodes WHERE podcast = \(podcast))
                """)
            try store(state, of: podcast)
        }
    }

    /// Stores `details`. Chapters that were fetched from an unchanged `chaptersURL` stay.
    func store(_ details: Details, of key: Episode.Key) throws {
        let chapters = details.chapters.isEmpty ? nil : try JSONEncoder().encode(details.chapters)
        try database.run(
            """
            INSERT INTO details VALUES (
                \(key.podcast), \(key.episode), \(details.notes), \(chapters.map { String(decoding: $0, as: UTF8.self) }),
                \(details.chaptersURL))
            ON CONFLICT DO UPDATE
            SET notes = excluded.notes, chapters_url = excluded.chapters_url,
                chapters = coalesce(excluded.chapters, iif(chapters_url = excluded.chapters_url, chapters, NULL))
            """)
    }

    /// Deletes the rows of every podcast whose key is not in `podcasts`.
    func removeAll(except podcasts: Set<String>) throws {
        for podcast in try readFeedStates().keys where !podcasts.contains(podcast) {
            try database.transaction {
                for table: SQL in ["details", "episodes", "feeds"] {
                    try database.run("DELETE FROM \(table) WHERE podcast = \(podcast)")
                }
            }
        }
    }

    func countEpisodes(of podcast: String) throws -> Int {
        try database.queryInteger("SELECT max(position) + 1 FROM episodes WHERE podcast = \(podcast)") ?? 0
    }

    /// Returns the episodes at the positions `range`, where the newest has position 0.
    func readEpisodes(of podcast: String, in range: Range<Int>) throws -> [Episode] {
        try select(
            "podcast = \(podcast) AND position >= \(range.lowerBound) AND position < \(range.upperBound) ORDER BY position"
        )
    }

    func readEpisode(_ key: Episode.Key) throws -> Episode? {
        try select("podcast = \(key.podcast) AND episode = \(key.episode)").first
    }

    /// Returns the three newest episodes of each podcast, newest first.
    func readNewestEpisodes() throws -> [Episode] { try select("position < 3 ORDER BY published DESC") }

    func findEpisodes(matching query: SearchQuery, limit: Int) throws -> [Episode] {
        try select("\(query.prefixCondition(in: "words")) ORDER BY published DESC LIMIT \(limit)")
    }

    func readDetails(of key: Episode.Key) throws -> Details? {
        try database.map(
            "SELECT notes, chapters, chapters_url FROM details WHERE podcast = \(key.podcast) AND episode = \(key.episode)"
        ) { row in
            Details(
                notes: row.text(),
                chapters: row.text().flatMap { try? JSONDecoder().decode([Chapter].self, from: Data($0.utf8)) } ?? [],
                chaptersURL: row.text())
        }.first
    }

    private func insert(_ episode: Episode, at position: Int) throws {
        try database.run(
            """
            INSERT OR IGNORE INTO episodes VALUES (
                \(episode.key.podcast), \(position), \(episode.key.episode), \(episode.title),
                \(SearchQuery.makeSearchText([episode.title])), \(episode.audioURL), \(episode.published),
                \(episode.duration), \(episode.imageURL))
            """)
    }

    private func select(_ condition: SQL) throws -> [Episode] {
        try database.map(
            "SELECT podcast, episode, title, audio_url, published, duration, image_url FROM episodes WHERE \(condition)"
        ) {
            Episode(
                key: Episode.Key(podcast: $0.string(), episode: $0.string()), title: $0.string(), audioURL: $0.string(),
                published: $0.integer(), duration: $0.real(), imageURL: $0.text())
        }
    }
}
