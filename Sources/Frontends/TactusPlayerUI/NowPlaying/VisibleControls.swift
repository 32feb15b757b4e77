import TactusConfig
import TactusUIComponents

/// The set of controls that the now-playing screen reserves space for. It omits those that the policy forbids.
struct VisibleControls: Equatable {
    private let items: Set<ControlArrangement.Item>
    /// Whether the layout should avoid the overflow sheet, which visitors would not discover.
    let isVisitorMode: Bool

    @MainActor
    init(context: ScreenContext) {
        func allows(_ permissions: Permission...) -> Bool { permissions.contains { context.allows($0) } }
        isVisitorMode = context.session.policy.isVisitorMode
        let visibility: [ControlArrangement.Item: Bool] = [
            // Visitors get fewer and larger buttons. They find these on the queue's, the track's and the book's pages.
            .shuffle: !isVisitorMode, .repeat: !isVisitorMode, .lyrics: !isVisitorMode, .speed: !isVisitorMode,
            .play: true, .previous: allows(.skip), .next: allows(.skip), .back: allows(.seek), .forward: allows(.seek),
            .volume: allows(.changeVolume, .mute), .sleep: allows(.setSleepTimer), .library: allows(.browse, .search),
            .queue: allows(.editQueue, .shuffle, .repeat),
            // For the owner, `about` is on the cover.
            .about: isVisitorMode && allows(.browse),
            // A user who may browse reaches the settings from the library.
            .settings: !allows(.browse) && context.settings.showsSettingsButton,
        ]
        items = Set(visibility.filter(\.value).keys)
    }

    /// Returns the controls of an audiobook, or those of music.
    func getItems(isBook: Bool) -> Set<ControlArrangement.Item> {
        items.subtracting(isBook ? [.shuffle, .repeat, .lyrics] : [.back, .forward, .speed])
    }
}
