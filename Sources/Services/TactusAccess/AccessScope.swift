import TactusCore
import TactusMedia
import TactusPlaylists

/// The part of the library to which `ui.visitor_folder` confines a caller. It excludes every other provider.
package enum AccessScope: Equatable, Sendable {
    case directory(Path)
    case playlist(Path)
    /// No part of the library, so that the caller has only the queue.
    case nothing

    /// Parses the value of `ui.visitor_folder`. Anything but an absolute path gives `nothing`.
    init(setting: String) {
        let path = Path(setting).normalized
        if !path.isAbsolute {
            self = .nothing
        } else {
            self = Playlist.fileExtensions.contains(path.fileExtension) ? .playlist(path) : .directory(path)
        }
    }

    /// The query that lists the top level of the scope.
    package var query: BrowseQuery {
        switch self {
        case .directory(let path): .directory(path)
        case .playlist(let path): .playlist(path)
        case .nothing: .empty
        }
    }
}
