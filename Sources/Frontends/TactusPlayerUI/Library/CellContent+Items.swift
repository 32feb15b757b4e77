import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUIComponents

extension CellContent {
    /// Creates the content of the cell for `item`, which is at `index` in `container`.
    init(_ item: LibraryItem, at index: Int, in container: LibraryItem, currentTrack: Track?) {
        self.init(
            item.screenTitle, subtitle: item.makeSubtitle(in: container.query ?? .empty),
            leading: .cover(item.coverSubject))
        isDimmed = item.isOffline
        progress = item.progressFraction
        if let track = item.track {
            isCurrent = track.isSame(as: currentTrack)
            trailing = track.duration.map { .text($0.clockTime) }
            if container.layout == .album {
                leading = isCurrent ? .icon(.playing) : .text("\(track.number ?? index + 1)")
                if item.subtitle == container.subtitle, !item.isOffline { subtitle = nil }
            } else if container.category == .directory || container.query == .directories {
                leading = .icon(isCurrent ? .playing : .note)
            }
        } else if item.category == .directory {
            leading = .icon(.folder)
        } else if item.progress?.isFinished == true {
            trailing = .icon(.check)
        }
    }
}

extension CellContent {
    /// Creates the content of the row for `track` in the queue or in a playlist.
    init(queued track: Track) {
        self.init(
            track.queueTitle, subtitle: track.queueSubtitle, leading: .cover(CoverSubject(track)),
            trailing: track.duration.map { .text($0.clockTime) })
    }
}
