import TactusCore

/// The resume position, bookmarks and playback speed of each audiobook.
///
/// A book is identified by its directory and by a key derived from its tags. Either may change, so an entry also
/// matches the same file with new tags, and the same tags in a new directory.
package struct ResumePositionStore: Equatable, Codable, Sendable {
    /// The limit on entries. Beyond it, finished books are evicted first, then the least recently played.
    package static let maxBookCount = 5000
    package static let maxBookmarksPerBook = 100
    /// The number of tracks at the start of a list that are searched for a resume position, on the main actor.
    package static let maxSearchedTrackCount = 3000

    /// The identity of a track within its book.
    private struct Part: Hashable, Codable {
        var fileName: Path
        var disc: Int?
        /// The start in seconds, which distinguishes the tracks of a CUE image.
        var spanStart: Double?

        init(_ track: Track) {
            fileName = track.path.name
            disc = track.disc
            spanStart = track.span?.start
        }
    }

    /// A user's bookmark: a track of the book, and an offset in seconds from its start.
    private struct Bookmark: Equatable, Codable {
        var part: Part
        var position: Double
    }

    /// The stored state of one book.
    private struct ResumePosition: Equatable, Codable {
        var book: Track.Key
        var part: Part
        var position: Double
        // Release 0.1 stored none of the following properties.
        var file: Path?
        var key: Track.Key?
        var duration: Double?
        /// Whether `part` was played to its end, so that playback resumes at the start of the next part.
        var isHeard: Bool?
        /// Whether `file` was absent when it was last checked.
        var isMissing: Bool?
        /// The time at which `position` last changed, in seconds since 1970.
        var time: Double?
        var bookmarks: [Bookmark]?
        var speed: Double?

        private enum CodingKeys: String, CodingKey {
            case book, part, position, file, key, duration, isHeard, isMissing, time, speed
            case bookmarks = "pins"
        }

        /// Returns whether `track` has this entry's book key and directory.
        func belongs(to track: Track) -> Bool {
            guard book == track.book, let file else { return false }
            if let key, let other = track.key, key.volume == other.volume {
                return key.relativePath.parent.withoutDisc == other.relativePath.parent.withoutDisc
            }
            return file.parent.withoutDisc == track.path.parent.withoutDisc
        }

        func isInSameFile(as track: Track) -> Bool {
            (file == track.path || key != nil && key == track.key) && part.spanStart == track.span?.start
        }

        /// Returns whether this entry may have been made for `track` before it was retagged or moved.
        func isPreviousVersion(of track: Track) -> Bool {
            guard let file else { return book == track.book && part == Part(track) }
            guard abs((duration ?? 0) - (track.duration ?? 0)) < 1 else { return false }
            if isInSameFile(as: track) { return true }
            // The key of a single-file book is its file name, which identifies it in any directory.
            let hasMoved =
                isMissing == true || book.relativePath == part.fileName
                || file.parent.withoutDisc.name == track.path.parent.withoutDisc.name
            return hasMoved && book == track.book && part == Part(track)
        }
    }

    /// The entries, least recently played first.
    private var entries: [ResumePosition] = []

    private enum CodingKeys: String, CodingKey {
        case entries = "marks"
    }

    package init() {}

    package var files: [Path] { entries.compactMap(\.file) }
    package var count: Int { entries.count }

    /// The sort data of all entries, by book key. It is much cheaper than calling `progress(in:)` for each book.
    package var sortInfo: [Track.Key: [BookSortInfo]] {
        entries.enumerated().reduce(into: [:]) { all, element in
            let (index, entry) = element
            let finished = entry.isHeard == true ? (entry.part.fileName, entry.part.spanStart) : nil
            all[entry.book, default: []].append(BookSortInfo(recency: index, file: entry.file, finishedPart: finished))
        }
    }

    /// Stores `position`, in seconds, as the resume position of the book of `track`.
    ///
    /// - Parameter isHeard: Whether `track` was played to its end.
    /// - Parameter time: The current time, in seconds since 1970.
    package mutating func recordPosition(
        _ track: Track, position: Double, isHeard: Bool = false, at time: Double? = nil
    ) {
        let track = applyingLegacyBookKey(track)
        guard let book = track.book else { return }
        let position = isHeard ? 0 : position
        let current = index(ofEntryIn: track).map { entries[$0] }
        let hasMoved = current.map { abs($0.position - position) >= 0.5 } ?? true
        let previous = entries.last { $0.belongs(to: track) } ?? current
        // An entry that matched from another copy of the book is kept for that copy.
        entries.removeAll {
            $0.belongs(to: track) || $0.isInSameFile(as: track) || $0.file == nil && $0.isPreviousVersion(of: track)
        }
        entries.append(
            ResumePosition(
                book: book, part: Part(track), position: position, file: track.path, key: track.key,
                duration: track.duration, isHeard: isHeard ? true : nil, time: hasMoved ? time : current?.time,
                bookmarks: previous?.bookmarks, speed: previous?.speed)
        )
        if entries.count > Self.maxBookCount {
            entries.remove(at: entries.dropLast().firstIndex { $0.isHeard == true } ?? 0)
        }
    }

    /// Transfers the bookmarks and the speed of a book that was moved or retagged to its new identity. Call it before
    /// playing any of `parts`, since only the part with the resume position still matches the old entry.
    package mutating func migrateBookmarks(to parts: some Sequence<Track>) {
        let names = Set(entries.lazy.filter { $0.bookmarks?.isEmpty == false || $0.speed != nil }.map(\.part.fileName))
        guard !names.isEmpty else { return }
        for part in parts.prefix(Self.maxSearchedTrackCount) where names.contains(part.path.name) {
            guard let entry = index(ofEntryIn: part).map({ entries[$0] }), !entry.belongs(to: part) else { continue }
            recordPosition(part, position: entry.position, isHeard: entry.isHeard == true)
        }
    }

    /// Marks the entries whose file is in `files` as missing, and all others as present.
    package mutating func setMissingFiles(_ files: Set<Path>) {
        for index in entries.indices {
            entries[index].isMissing = entries[index].file.map(files.contains) == true ? true : nil
        }
    }

    /// Returns the resume position in seconds, or nil if the book's position is not in `track`.
    package func position(in track: Track) -> Double? { index(ofEntryIn: track).map { entries[$0].position } }

    /// Returns the time at which the position in `track` was reached, in seconds since 1970.
    package func time(ofPositionIn track: Track) -> Double? { index(ofEntryIn: track).flatMap { entries[$0].time } }

    /// Returns the index in `tracks` at which the most recently played unfinished book resumes.
    package func resumeIndex(among tracks: some Sequence<Track>) -> Int? {
        findPositions(among: tracks).unfinished?.offset
    }

    /// Returns the progress in the book whose tracks are `parts`.
    package func progress(in parts: TrackList) -> BookProgress {
        var progress = BookProgress(length: parts.duration)
        let found = findPositions(among: parts)
        guard let index = found.unfinished?.entry ?? found.finished else { return progress }
        progress.speed = Self.speed(of: entries[index])
        progress.isFinished = found.unfinished == nil
        progress.position = found.unfinished.map { BookPosition(part: $0.offset, seconds: entries[index].position) }
        progress.elapsed = progress.position.map(parts.seconds) ?? progress.length
        if let bookmarks = entries[index].bookmarks, !bookmarks.isEmpty {
            let offsets = Dictionary(zip(parts.prefix(Self.maxSearchedTrackCount).map(Part.init), 0...)) { first, _ in
                first
            }
            progress.bookmarks = bookmarks.compactMap { bookmark in
                offsets[bookmark.part].map { BookPosition(part: $0, seconds: bookmark.position) }
            }
            progress.bookmarks.sort()
        }
        return progress
    }

    /// Adds or removes a bookmark at `position` in `track`. The book must have a resume position.
    ///
    /// - Returns: False if the book already has `maxBookmarksPerBook` bookmarks.
    package mutating func setBookmark(_ isOn: Bool, in track: Track, at position: Double) -> Bool {
        guard let index = index(ofBookOf: track) else { return true }
        let others =
            entries[index].bookmarks?.filter { $0.part != Part(track) || abs($0.position - position) >= 1 } ?? []
        guard !isOn || others.count < Self.maxBookmarksPerBook else { return false }
        entries[index].bookmarks = others + (isOn ? [Bookmark(part: Part(track), position: position)] : [])
        return true
    }

    /// Returns the playback speed of the book of `track`, or 1 if there is none.
    package func speed(of track: Track) -> Double { index(ofBookOf: track).map { Self.speed(of: entries[$0]) } ?? 1 }

    /// Stores the playback `speed` of the book of `track`. The book must have a resume position.
    package mutating func setSpeed(_ speed: Double, of track: Track) {
        if let index = index(ofBookOf: track) { entries[index].speed = speed == 1 ? nil : speed }
    }

    private static func speed(of entry: ResumePosition) -> Double { entry.speed?.clamped(to: 0.5...3) ?? 1 }

    private func index(ofBookOf track: Track) -> Int? {
        track.book.flatMap { _ in entries.lastIndex { $0.belongs(to: track) } } ?? index(ofEntryIn: track)
    }

    /// Splits the store into the `count` most recently played books and the rest.
    package func split(latest count: Int) -> (latest: ResumePositionStore, earlier: ResumePositionStore) {
        var latest = self
        var earlier = self
        latest.entries = Array(entries.suffix(count))
        earlier.entries = Array(entries.dropLast(count))
        return (latest, earlier)
    }

    /// Adds the entries of `older` for the books that this store lacks.
    package mutating func merge(older: ResumePositionStore) {
        let newer = Dictionary(grouping: entries, by: \.book)
        entries.insert(
            contentsOf: older.entries.filter { old in
                newer[old.book]?.contains { $0.file?.parent.withoutDisc == old.file?.parent.withoutDisc } != true
            }, at: 0)
    }

    /// Searches `tracks` for resume positions.
    ///
    /// - Returns: The entry index and the track offset of the most recent unfinished book, and the entry index of a
    ///   book whose last part was played to its end.
    private func findPositions(among tracks: some Sequence<Track>) -> (
        unfinished: (entry: Int, offset: Int)?, finished: Int?
    ) {
        guard !entries.isEmpty else { return (nil, nil) }
        var entryIndexesByFileName: [Path: [Int]] = [:]
        let listed = Array(tracks.prefix(Self.maxSearchedTrackCount))
        let names = Set(listed.lazy.map(\.path.name))
        for index in entries.indices where names.contains(entries[index].part.fileName) {
            entryIndexesByFileName[entries[index].part.fileName, default: []].append(index)
        }
        var best: (entry: Int, offset: Int)?
        var finished: (entry: Int, track: Track)?
        for (offset, listed) in listed.enumerated() {
            let track = entryIndexesByFileName[listed.path.name] == nil ? listed : applyingLegacyBookKey(listed)
            var entry = finished.take().flatMap { $0.track.isOfSameBook(as: track) ? $0.entry : nil }
            let mayHaveEntry = entryIndexesByFileName[track.path.name]?.contains {
                entries[$0].book == track.book || entries[$0].isInSameFile(as: track)
            }
            if mayHaveEntry == true, let index = index(ofEntryIn: track) {
                if entries[index].isHeard == true { finished = (index, track) } else { entry = index }
            }
            if let entry, entry > best?.entry ?? -1 { best = (entry, offset) }
        }
        return (best, finished?.entry)
    }

    /// Returns `track` with the book key of its unfinished entry, if it has one. Release 0.1 treated every file of 30
    /// minutes or more as a book, and such a file keeps resuming until it is finished.
    private func applyingLegacyBookKey(_ track: Track) -> Track {
        guard track.book == nil, track.span == nil, track.duration ?? 0 >= 30 * 60 else { return track }
        var book = track
        book.book =
            entries.last {
                $0.book.relativePath == track.path.name && $0.isHeard != true
                    && ($0.file == nil || $0.isInSameFile(as: track))
            }?.book
        return book
    }

    private func index(ofEntryIn track: Track) -> Int? {
        let track = applyingLegacyBookKey(track)
        guard track.book != nil else { return nil }
        guard let own = entries.lastIndex(where: { $0.belongs(to: track) }) else {
            return entries.lastIndex { $0.isPreviousVersion(of: track) }
        }
        return entries[own].part == Part(track) || entries[own].isInSameFile(as: track) ? own : nil
    }
}

extension Track {
    /// Returns whether both tracks have the same book key and directory. The books of a series may share all their
    /// tags.
    package func isOfSameBook(as other: Track?) -> Bool {
        book != nil && book == other?.book && bookDirectory == other?.bookDirectory
    }

    var bookDirectory: Path { (key?.relativePath ?? path).parent.withoutDisc }
}
