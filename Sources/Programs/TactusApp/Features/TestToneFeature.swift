import TactusAudioEngine
import TactusConfig
import TactusControl
import TactusCore
import TactusPlayer

/// The feature that plays a test tone on each channel. It runs in the kiosk, whose player holds the sound card.
final class TestToneFeature: Feature {
    private let player: Player
    private let store: SettingsStore
    /// The queue that serialises overlapping tests. It exists only while one is running.
    private var queue: BackgroundQueue?
    private var runningCount = 0

    init(player: Player, store: SettingsStore) {
        self.player = player
        self.store = store
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("test audio") { [self] request -> MessageReply in
            try await play { request.stream($0) }
            return MessageReply("Done.")
        }
    }

    /// Pauses the player, makes it release the sound card, and plays the tone.
    func play(reportProgress: @escaping @MainActor (JSON) -> Void = { _ in }) async throws {
        let output = player.activeOutput
        if case .wav = output { throw TactusError("the kiosk records to a file", advice: "Name a card with --audio.") }
        player.send(.pause)
        var settings = store.settings
        settings.audioReleaseAfter = .zero
        player.apply(settings)
        let queue = queue ?? BackgroundQueue(name: "audio test")
        self.queue = queue
        runningCount += 1
        defer {
            runningCount -= 1
            if runningCount == 0 {
                self.queue = nil
                player.apply(store.settings)
            }
        }
        try await queue.runToCompletion {
            try ChannelTest(output, timeout: .seconds(3)).play { progress in
                Task { @MainActor in reportProgress(progress) }
            }
        }
    }
}
