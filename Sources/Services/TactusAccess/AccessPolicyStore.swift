import TactusConfig
import TactusCore
import TactusMedia

/// The holder of the process's one `AccessPolicy`, which it derives from the settings, the visitors' playlist and
/// the autoplay paths.
@MainActor
package final class AccessPolicyStore {
    package private(set) var policy: AccessPolicy { didSet { if policy != oldValue { changes.emit(policy) } } }
    package let changes = Signal<AccessPolicy>()

    private let library: any LibraryBrowsing
    /// The tasks that read the visitors' playlist. A new read cancels none, since a scan's updates would starve them.
    private let playlistTasks = TaskScope()
    private var libraryRevision: Int

    package init(settings: Settings, library: any LibraryBrowsing) {
        policy = AccessPolicy(settings)
        self.library = library
        libraryRevision = library.status.revision
        library.statusChanges.observe(self) { this, status in
            guard status.revision != this.libraryRevision else { return }
            this.libraryRevision = status.revision
            this.reloadPlaylist()
        }
        reloadPlaylist()
    }

    package func apply(_ settings: Settings) {
        var updated = AccessPolicy(settings)
        let isSameScope = updated.visitorScope == policy.visitorScope
        updated.autoplayPaths = policy.autoplayPaths
        if isSameScope { updated.playlistPaths = policy.playlistPaths }
        policy = updated
        if isSameScope { return }
        playlistTasks.cancelAll()
        reloadPlaylist()
    }

    /// Sets the directory or the files of autoplay, which restricted callers may hear even outside their scope.
    package func setAutoplayPaths(_ paths: Set<Path>) { policy.autoplayPaths = paths }

    /// Reads the paths of the visitors' playlist, if the scope is a playlist. An unreadable playlist permits nothing.
    private func reloadPlaylist() {
        guard case .playlist(let file) = policy.visitorScope else { return }
        playlistTasks.start { [self] in
            let tracks = try? await library.tracks(in: .playlist(file))
            try Task.checkCancellation()
            policy.playlistPaths = Set(tracks?.map(\.path) ?? [])
        }
    }
}
