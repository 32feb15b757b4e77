import Glibc
import TactusCore
import TactusMedia

/// A file's fingerprint and modification time, used to detect that a loudness measurement is out of date.
package struct FileVersion {
    package let fingerprint: Int
    let modifiedSeconds: Int

    package init(fingerprint: Int, modifiedSeconds: Int) {
        self.fingerprint = fingerprint
        self.modifiedSeconds = modifiedSeconds
    }
}

/// The `loudness` table, with the measurements of tracks that have no ReplayGain tags. A row with null values marks a
/// track that has such tags, or cannot be measured. Each instance has its own connection.
package struct LoudnessTable {
    /// The reference level of ReplayGain 2.
    private static let referenceLUFS = -18.0

    private let database: Database

    package init(_ catalogue: Path, access: Database.Access) throws {
        database = try Database(catalogue, access: access)
        try database.execute("PRAGMA cache_size = -128; PRAGMA synchronous = NORMAL")
    }

    /// Returns the next 100 tracks after `id` that have no row. Audiobooks and offline tracks are omitted.
    package func unmeasuredTracks(after id: Int, in roots: [LibraryRoot]) throws -> [(id: Int, track: Track)] {
        try Catalogue.read(database, roots: roots) { catalogue in
            try database.map(
                """
                SELECT t.id, t.root, f.path, t.name, t.span_start, t.span_end FROM tracks t JOIN folders f ON f.id = t.folder
                WHERE t.id > \(id) AND +t.root IN \(catalogue.rootIDList) AND NOT f.offline AND t.book_volume IS NULL
                AND t.id NOT IN (SELECT track FROM loudness) ORDER BY t.id LIMIT 100
                """
            ) { row in
                let id = row.int()
                var track = Track(path: catalogue.readAbsolutePath(&row))
                let start = row.real()
                let end = row.real()
                track.span = start.map { Track.Span(start: $0, end: end) }
                return (id, track)
            }
        }
    }

    /// Stores the measurement of the track `id`.
    /// - Parameter version: The version of the file before it was measured.
    package func store(_ loudness: (lufs: Double, peak: Double)?, for id: Int, version: FileVersion? = nil) throws {
        try database.run(
            "INSERT OR REPLACE INTO loudness VALUES (\(id), \(loudness?.lufs), \(loudness?.peak), \(version?.fingerprint))"
        )
    }

    /// Deletes the rows of deleted tracks. A changed file gets a new track id, and so is measured again.
    package func removeOrphanedRows() throws {
        try database.run("DELETE FROM loudness WHERE track NOT IN (SELECT id FROM tracks)")
    }

    /// Returns the gains of `track`. The album gain is that of the mean power of its tracks, and is nil until each of
    /// them has a row.
    /// - Parameter version: The current version of the file. A measurement of another version gives no gain. A row
    ///   without a fingerprint is checked against the modification time in `tracks`.
    package func gains(of track: Track, version: FileVersion) throws -> FileTags.ReplayGain {
        var gains = FileTags.ReplayGain()
        guard let key = track.key else { return gains }
        let directory = key.relativePath.bytes.contains(UInt8(ascii: "/")) ? key.relativePath.parent : ""
        var album: Int?
        try database.forEach(
            """
            SELECT t.album, l.lufs, l.peak FROM roots r JOIN folders f ON f.root = r.id JOIN tracks t ON t.folder = f.id
            JOIN loudness l ON l.track = t.id WHERE r.volume = \(key.volume) AND f.path = \(directory)
            AND t.name = \(key.relativePath.name) AND t.span_start IS \(track.span?.start) AND l.lufs IS NOT NULL
            AND t.span_end IS \(track.span?.end)
            AND coalesce(l.fingerprint = \(version.fingerprint), t.modified = \(version.modifiedSeconds))
            """
        ) { row in
            album = row.int()
            gains.trackGain = row.real().map { Self.referenceLUFS - $0 }
            gains.trackPeak = row.real()
        }
        guard let album else { return gains }
        var energy = 0.0
        var seconds = 0.0
        var peak = 0.0
        var isComplete = true
        try database.forEach(
            "SELECT l.track, t.duration, l.lufs, l.peak FROM tracks t LEFT JOIN loudness l ON l.track = t.id WHERE t.album = \(album)"
        ) { row in
            isComplete = row.integer() != nil && isComplete
            guard let duration = row.real(), let lufs = row.real() else { return }
            energy += duration * pow(10, lufs / 10)
            seconds += duration
            peak = max(peak, row.real() ?? 1)
        }
        if isComplete, energy > 0 {
            gains.albumGain = Self.referenceLUFS - 10 * log10(energy / seconds)
            gains.albumPeak = peak
        }
        return gains
    }
}
