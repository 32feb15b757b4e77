import TactusCore
import TactusMedia
import TactusPlaylists

/// Editing of the saved playlists and stations.
extension LocalLibraryAccess {
    /// Saves `stations`. A station whose URL is already known is renamed.
    package func addStations(_ stations: TrackList) throws {
        try savedLists.add(stations: stations, libraryStations: (try? read { try $0.catalogue.stations() }) ?? [])
    }

    /// Applies `edit` to the saved playlist `name`.
    package func edit(playlist name: String, _ edit: LibraryChange.PlaylistEdit) throws {
        switch edit {
        case .replace(let tracks): try savedLists.edit(name, expecting: .either) { try $0.replaceEntries(with: tracks) }
        case .append(let tracks): try savedLists.edit(name, expecting: .either) { try $0.append(tracks) }
        case .rename(let newName): try savedLists.rename(name, to: newName)
        case .delete: try savedLists.delete(name)
        case .remove(let index):
            try editEntries(of: name, forItemsAt: [index]) { text, resolved, entries in
                // An entry that is a directory or a playlist is replaced by its remaining tracks.
                let remaining = resolved.trackIndexes(ofEntry: entries[0]).filter { $0 != index }
                try text.replace(entries[0], with: remaining.map { resolved.tracks[$0] })
            }
        case .move(let source, let destination):
            try editEntries(of: name, forItemsAt: [source, destination]) { text, resolved, entries in
                // An entry with several tracks is first replaced by those tracks, so that one can move by itself.
                // Entries are replaced in descending order, which keeps the lower index valid.
                var newEntries = entries
                for entry in Set(entries).sorted(by: >) {
                    guard case let indexes = resolved.trackIndexes(ofEntry: entry), indexes.count > 1 else { continue }
                    try text.replace(entry, with: indexes.map { resolved.tracks[$0] })
                    for (slot, index) in [source, destination].enumerated() where entries[slot] >= entry {
                        newEntries[slot] += entries[slot] == entry ? index - indexes[0] : indexes.count - 1
                    }
                }
                text.move(newEntries[0], to: newEntries[1])
            }
        }
    }

    /// Maps item indexes to entry indexes of the playlist `name`, and passes those to `change`.
    ///
    /// - Parameter itemIndexes: Indexes into the playlist as it is listed: its tracks, then its errors.
    private func editEntries(
        of name: String, forItemsAt itemIndexes: [Int],
        _ change: (inout PlaylistText, ResolvedTracks, _ entryIndexes: [Int]) throws -> Void
    ) throws {
        try savedLists.edit(name, expecting: .existing) { text in
            let resolved = resolveTracks(at: [try savedLists.file(for: name, expecting: .existing)])
            let itemEntries: [Int32?] = resolved.trackEntries.map(Optional.init) + resolved.errorEntries
            let entryIndexes = try itemIndexes.map { index in
                guard itemEntries.indices.contains(index), let entry = itemEntries[index], entry < text.count else {
                    let count = itemEntries.count { $0 != nil }
                    throw TactusError(
                        "'\(name)' has no position \(index): it holds \(count), counted from 0.", code: .notFound)
                }
                return Int(entry)
            }
            try change(&text, resolved, entryIndexes)
        }
    }
}

extension ResolvedTracks {
    fileprivate func trackIndexes(ofEntry entry: Int) -> [Int] {
        trackEntries.indices.filter { trackEntries[$0] == entry }
    }
}
