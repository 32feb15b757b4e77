import TactusCore
import TactusMedia
import TactusUIComponents

/// The controller that connects the heart button on the now-playing screen to the favourites.
@MainActor
final class FavouriteButtonController {
    /// The track that the button applies to, or `nil` if the user cannot make the current track a favourite.
    private(set) var track: Track?

    private let button: CoverButton
    private let context: ScreenContext
    private let loadTask = TaskSlot()
    private var pendingWriteCount = 0

    init(button: CoverButton, context: ScreenContext) {
        self.button = button
        self.context = context
        button.action = { [weak self] in self?.toggle() }
    }

    func show(_ currentTrack: Track?) {
        let newTrack = currentTrack.flatMap {
            context.library.allowedActions(for: LibraryItem($0)).contains(.favourite) ? $0 : nil
        }
        guard newTrack != track else { return }
        track = newTrack
        setButton(isOn: false)
        loadState()
    }

    /// Keeps the button in sync with the favourites until the returned subscription is released.
    func observeFavourites() -> Subscription {
        loadState()
        return context.library.observe(\.listeningRevision) { [weak self] in self?.loadState() }
    }

    private func toggle() {
        guard let track else { return }
        let isOn = !button.isOn
        setButton(isOn: isOn)
        loadTask.cancel()
        pendingWriteCount += 1
        context.perform { [self] in
            defer {
                pendingWriteCount -= 1
                loadState()
            }
            try await context.library.apply(.favourite(.plays(track), isOn: isOn))
        }
    }

    private func loadState() {
        // While a write is pending, `isFavourite` would return a stale value and overwrite `button.isOn`.
        guard let track, pendingWriteCount == 0 else { return loadTask.cancel() }
        loadTask.start { [self] in
            let isOn = try await context.library.isFavourite(.plays(track))
            try Task.checkCancellation()
            setButton(isOn: isOn)
        }
    }

    private func setButton(isOn: Bool) {
        button.isOn = isOn
        button.icon = isOn ? .fullHeart : .heart
    }
}
