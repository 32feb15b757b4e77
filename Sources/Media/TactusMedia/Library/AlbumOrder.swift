import TactusCore
import TactusText

/// The playing order of albums and of the tracks in them.
package enum AlbumOrder {
    /// Returns the key that orders `track` within its album: by disc, then number, then file name.
    ///
    /// - Parameter disc: An inferred disc number that overrides the tag.
    package static func sortKey(of track: Track, onDisc disc: Int? = nil) -> String {
        SortKey.natural("\(disc ?? track.disc ?? 1) \(track.number ?? 99999) \(track.path.name)")
    }

    /// Groups `tracks` into albums, and sorts the albums by directory.
    package static func sorted(_ tracks: TrackList) -> TrackList {
        var indexesByTitle: [[UInt8]: [Int32]] = [:]
        for (index, track) in zip(Int32(0)..., tracks) {
            let album = AlbumIdentity(of: track)
            indexesByTitle[album.title?.foldedBytes ?? [0] + album.directory.bytes, default: []].append(index)
        }
        let albums = indexesByTitle.values.flatMap { indexes in
            AlbumGrouping.albums(among: indexes.map { tracks[Int($0)] }).map { album in
                let members = album.members.sorted { $0.position.utf8.lexicographicallyPrecedes($1.position.utf8) }
                return (key: sortKey(of: album.identity), indexes: members.map { indexes[$0.index] })
            }
        }
        var sorted = tracks
        sorted.rearrange(
            tracks.indices, as: albums.sorted { $0.key.lexicographicallyPrecedes($1.key) }.flatMap(\.indexes))
        return sorted
    }

    private static func sortKey(of album: AlbumIdentity) -> [UInt8] {
        // The separator sorts before any letter, so a directory's subdirectories precede a sibling with a longer name.
        let directories = album.directory.components.flatMap { SortKey.natural($0.description).utf8 + [1] }
        let title = album.title ?? ""
        let parts: [[UInt8]] = [
            directories, album.directory.bytes, Array(SortKey.natural(title).utf8), Array(title.utf8),
            Array(album.edition.utf8),
        ]
        return Array(parts.joined(separator: [0]))
    }
}
