import TactusLocalization
import TactusMedia
import TactusUIComponents
import TactusWidgets

/// The actions that add to and rename saved playlists.
extension LibraryItemActions {
    /// Presents a sheet that adds the tracks of `item` to a saved playlist or a new one.
    func presentPlaylists(adding item: LibraryItem) {
        navigator?.pages.last?.load { [self] in
            let tracks = try await loadTracks(of: item)
            let playlists = try await context.library.items(of: .playlists, in: 0..<Int.max)
            guard let navigator else { return }
            let append: TextEntryPage.Submit = { [context] name in
                try await context.library.apply(.playlist(name, .append(tracks)))
                context.hud.show(tr("Added to “%s”", name))
            }
            let create = Action("new", tr("New playlist"), icon: .plus) { [unowned navigator] in
                navigator.push(NamePage(tr("New playlist"), text: tracks.summary, in: navigator, submit: append))
            }
            let saved = playlists.filter(\.isSaved).enumerated().map { [context] index, playlist in
                Action("playlist.\(index)", playlist.title, icon: .playlist) {
                    context.perform { try await append(playlist.title) }
                }
            }
            navigator.present([create] + saved, title: tr("Add to playlist"), subtitle: item.screenTitle)
        }
    }

    /// Asks for a new name for the saved playlist `name`.
    /// - Parameter page: The playlist's page, which closes if the playlist is renamed.
    func promptForPlaylistName(replacing name: String, closing page: Page?) {
        guard let navigator else { return }
        let namePage = NamePage(tr("Rename the playlist"), text: name, in: navigator) { [context, weak page] newName in
            guard newName != name else { return }
            try await context.library.apply(.playlist(name, .rename(to: newName)))
            if let page { page.navigator.dismiss(page) }
        }
        namePage.text = name
        navigator.push(namePage)
    }

    /// Returns the track of `item`, or all the tracks that it contains. It throws as `withProgressNotice(_:)` does.
    func loadTracks(of item: LibraryItem) async throws -> TrackList {
        try await withProgressNotice { try await context.player.loadTracks(of: item.target) }
    }
}
