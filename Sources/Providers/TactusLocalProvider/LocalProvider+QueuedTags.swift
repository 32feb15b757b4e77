import TactusCatalogue
import TactusCore
import TactusMedia
import TactusText

extension LocalProvider {
    /// Compares the work, grouping and artist-list tags in `range` of `tracks` with those in the catalogue. Titles are
    /// not compared, since a playlist may have supplied them.
    ///
    /// - Returns: Each track that differs, updated, with its index in `tracks`. Empty if the catalogue is unreadable.
    package func findUpdatedTags(of tracks: TrackList, in range: Range<Int>) async -> [(index: Int, track: Track)] {
        let tags: [Tag] = [.work, .grouping, .artists, .albumArtists]
        let updates = try? await perform { access -> [(index: Int, track: Track)] in
            try access.read { executor in
                try range.clamped(to: tracks.indices).compactMap { index in
                    var track = tracks[index]
                    guard let entry = try executor.catalogue.track(inFile: track.path, span: track.span),
                        tags.contains(where: { track[$0] != entry[$0] })
                    else { return nil }
                    for tag in tags { track[tag] = entry[tag] }
                    return (index, track)
                }
            }
        }
        return updates ?? []
    }
}

extension Catalogue {
    /// Returns the track of the file `path` that starts at `span`, without reading the other tracks of a CUE image.
    fileprivate func track(inFile path: Path, span: Track.Span?) throws -> Track? {
        guard let directory = try directory(at: path.parent) else { return nil }
        let sort = SortKey.natural(path.name.description)
        return try tracks(
            "WHERE t.folder = \(directory.id) AND t.sort = \(sort) AND t.name = \(path.name) AND t.span_start IS \(span?.start)"
        ).first?.track
    }
}
