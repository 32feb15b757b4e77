import TactusCore
import TactusText

/// The key of an album: a directory and a title, both without any disc number.
package struct AlbumIdentity: Hashable, Sendable {
    package let directory: Path
    /// The album title. Nil for the directory's tracks that have no album tag.
    package let title: String?
    /// The text that distinguishes albums with the same title and directory. Empty for the first of them.
    package fileprivate(set) var edition = ""

    package init(of track: Track) {
        directory = track.path.parent.withoutDisc
        title = track.album.map { DiscName($0)?.rest.nonEmpty ?? $0 }
    }
}

/// The rules that group tracks with the same album title into albums.
///
/// An album never has the same disc and track number twice. So a directory with duplicate numbers holds several albums
/// or discs, and directories with disjoint numbers may hold one album.
package enum AlbumGrouping {
    /// An album that `albums(among:)` returns.
    package struct Album {
        package let identity: AlbumIdentity
        /// The album's tracks, as indexes into the input, each with its sort key within the album.
        package var members: [(index: Int, position: String)]
    }

    /// A disc number and a track number.
    private struct Slot: Hashable {
        let disc: Int
        let number: Int

        init?(_ track: Track) {
            guard let number = track.number else { return nil }
            disc = track.disc ?? 1
            self.number = number
        }
    }

    /// The tags that must be equal for the albums of two directories to be merged.
    private struct Release: Hashable {
        /// The MusicBrainz release id, or else the artist.
        let name: String
        let date: String?
        /// The parent of the album's directory. Nil if the track has a release id or an album artist.
        let parentDirectory: Path?
    }

    /// The properties that may distinguish two albums in one directory, most reliable first.
    private static let discriminators: [@Sendable (Track) -> String] = [
        { $0[.releaseID] ?? "" }, { $0.albumArtist?.folded ?? "" }, { $0.path.fileExtension },
        { $0.artist?.folded ?? "" }, { $0.date ?? "" },
    ]

    /// Groups `tracks`, which all have the same album title.
    package static func albums(among tracks: [Track]) -> [Album] {
        let directories = Dictionary(grouping: tracks.indices) { tracks[$0].path.parent.withoutDisc }
            .sorted { $0.key < $1.key }
        // Directories whose names differ only in Unicode normalisation are merged, unless track numbers collide.
        let equivalents = Dictionary(grouping: directories) { $0.key.precomposed }.sorted { $0.key < $1.key }
        let candidates = equivalents.flatMap { _, spellings -> [Album] in
            let indexes = spellings.flatMap(\.value)
            let slots = indexes.compactMap { Slot(tracks[$0]) }
            let groups = Set(slots).count == slots.count ? [indexes] : spellings.map(\.value)
            return groups.flatMap { splitDirectory($0, of: tracks) }
        }
        return candidates.count == 1 ? candidates : mergeAlbums(candidates, of: tracks)
    }

    /// Splits the tracks of one directory into editions or discs, if they have duplicate numbers.
    private static func splitDirectory(_ directory: [Int], of tracks: [Track]) -> [Album] {
        func maxSlotCount(_ indexes: [Int]) -> Int {
            Dictionary(indexes.compactMap { Slot(tracks[$0]) }.map { ($0, 1) }, uniquingKeysWith: +).values.max() ?? 1
        }
        func album(_ indexes: [Int], edition: String = "", discs: [Int: Int] = [:]) -> Album {
            var identity = AlbumIdentity(of: tracks[indexes[0]])
            identity.edition = edition
            return Album(
                identity: identity,
                members: indexes.map { ($0, AlbumOrder.sortKey(of: tracks[$0], onDisc: discs[$0])) })
        }
        let count = maxSlotCount(directory)
        guard count > 1 else { return [album(directory)] }
        for discriminator in discriminators {
            let editions = Dictionary(grouping: directory) { discriminator(tracks[$0]) }.sorted { $0.key < $1.key }
            guard editions.count == count, editions.allSatisfy({ maxSlotCount($0.value) == 1 }) else { continue }
            return editions.enumerated().map { album($1.value, edition: $0 == 0 ? "" : $1.key) }
        }
        let discs = inferDiscNumbers(directory, of: tracks)
        return [album(directory, discs: discs.values.max() == count ? discs : [:])]
    }

    /// Returns a disc number for each track index. In file name order, a new disc starts wherever the track number does
    /// not increase.
    private static func inferDiscNumbers(_ directory: [Int], of tracks: [Track]) -> [Int: Int] {
        let byName = directory.map { (SortKey.natural(tracks[$0].path.description), tracks[$0].number ?? 0, $0) }
        var discs = [Int: Int]()
        var disc = 1
        var last = Int.min
        for (_, number, index) in byName.sorted(by: <) {
            if number <= last { disc += 1 }
            discs[index] = disc
            last = number
        }
        return discs
    }

    /// Merges the `candidates` that have the same `Release` and disjoint track numbers.
    private static func mergeAlbums(_ candidates: [Album], of tracks: [Track]) -> [Album] {
        var albums: [Album] = []
        var mergeTargets: [Release: (album: Int, slots: Set<Slot>)] = [:]
        for candidate in candidates {
            let members = candidate.members.map { tracks[$0.index] }
            let slots = Set(members.compactMap(Slot.init))
            let releases = Set(members.map { release(of: $0, in: candidate.identity) })
            guard slots.count == members.count, releases.count == 1, case let release?? = releases.first else {
                albums.append(candidate)
                continue
            }
            if let first = mergeTargets[release], first.slots.isDisjoint(with: slots) {
                albums[first.album].members += candidate.members
                mergeTargets[release]?.slots.formUnion(slots)
            } else {
                mergeTargets[release] = (albums.count, slots)
                albums.append(candidate)
            }
        }
        return albums
    }

    private static func release(of track: Track, in album: AlbumIdentity) -> Release? {
        // Rippers tag every unidentified disc "Unknown Album", and the books of a series may share all tags.
        guard album.title?.lowercased().hasPrefix("unknown") == false, track.book == nil else { return nil }
        if let id = track[.releaseID] { return Release(name: id, date: nil, parentDirectory: nil) }
        if let artist = track.albumArtist {
            return Release(name: artist.folded, date: track.date, parentDirectory: nil)
        }
        guard let artist = track.artist, track.disc != nil else { return nil }
        return Release(name: artist.folded, date: track.date, parentDirectory: album.directory.parent)
    }
}
