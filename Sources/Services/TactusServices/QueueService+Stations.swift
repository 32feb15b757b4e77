import TactusMedia
import TactusPlayerAPI

/// The lookups of stations in the queue, for Next, Previous and renaming.
extension QueueService {
    /// The number of entries on each side of the current one in which a renamed station is looked for.
    private static let renameSearchRadius = 500

    /// The queue's only entry, if it is a station and the queue is the active source.
    var soleStation: Track? {
        guard status.source == .queue, queue.count == 1, case let track = queue.tracks[0] else { return nil }
        return track.provider == .radio ? track : nil
    }

    /// Returns the station that is `offset` from `soleStation` in the list of stations, which wraps around.
    ///
    /// A live stream that is not in the list leads to the list's first or last station, or to itself if the list is
    /// empty. A recording that is not in the list gives nil, and is skipped as any track is.
    func findStation(at offset: Int) async throws -> Track? {
        let stations = try await library.tracks(in: .stations)
        guard let current = soleStation else { return nil }
        if let index = stations.firstIndex(where: current.isSame) {
            return stations[(index + offset + stations.count) % stations.count]
        }
        guard status.duration == nil else { return nil }
        return (offset > 0 ? stations.first : stations.last) ?? current
    }

    /// Returns the commands that give the title of `station` to its entries in the queue of `player`.
    static func makeRenameCommands(for station: Track, in player: any PlayerControlling) -> [Command] {
        let tracks = player.queue.tracks
        let currentIndex = player.status.queueIndex ?? 0
        let range = currentIndex - renameSearchRadius..<currentIndex + renameSearchRadius
        return range.clamped(to: tracks.indices).compactMap { index in
            var track = tracks[index]
            guard track.isSame(as: station), let title = station.title, title != track.title else { return nil }
            track.title = title
            return .retag(index: index, as: track)
        }
    }
}

extension Command {
    /// 1 for `next`, -1 for `previous` and `previousEntry`, and nil for any other command.
    var skipOffset: Int? {
        switch unwrapped {
        case .next: 1
        case .previous, .previousEntry: -1
        default: nil
        }
    }
}
