import TactusCore
import TactusMedia

/// The player's interface for screens and remote controls: `Command` in, `Status` out.
@MainActor package protocol PlayerControlling: AnyObject {
    /// The current state, including an up-to-date position.
    var status: Status { get }
    var queue: QueueEntries { get }
    /// The resume positions and bookmarks of audiobooks, including the current position.
    var bookmarks: ResumePositionStore { get }
    /// Emits on each change of `status`, and at each whole second of the position.
    var statusChanges: Signal<Status> { get }
    var events: Signal<PlayerEvent> { get }

    /// Runs `command` at once. Callers normally use `send` or `perform`.
    ///
    /// - Returns: A promise that resolves when `status` shows the effect, or is rejected with the command's error.
    func submit(_ command: Command) -> Promise<Void>
    /// Returns whether the access policy permits `command`. Front ends hide the controls that it does not.
    func allows(_ command: Command) -> Bool
    /// Returns the list index of the queue entry `id`.
    func index(ofEntry id: Int) -> Int?
    /// Returns `seconds` of PCM around the playback position, before EQ and gain, or `nil` if nothing is audible.
    func recentSamples(seconds: Double) -> AudioTapBuffer?
}

extension PlayerControlling {
    /// Runs `command` at once, and ignores its outcome.
    package func send(_ command: Command) { _ = submit(command) }

    /// Runs `command`, and returns when `status` shows its effect.
    package func perform(_ command: Command) async throws { try await submit(command).value }

    package func allows(_ command: Command) -> Bool { true }
    package func index(ofEntry id: Int) -> Int? { queue.ids.firstIndex(of: id) }
    package func recentSamples(seconds: Double) -> AudioTapBuffer? { nil }

    /// Returns whether `tracks` are the queue, playing or paused. Only the count and both ends are compared.
    package func isCurrentQueue(_ tracks: TrackList) -> Bool {
        let queued = queue.tracks
        guard status.state != .stopped, status.source == .queue, queued.count == tracks.count else { return false }
        return tracks.first?.isSame(as: queued.first) == true && tracks.last?.isSame(as: queued.last) == true
    }

    /// Resumes `tracks` if they are the current queue, and otherwise replaces the queue with them.
    package func playOrResume(_ tracks: TrackList) async throws {
        try await perform(isCurrentQueue(tracks) ? .play : .open(tracks, .inOrder(from: nil)))
    }
}

extension Promise<Void> {
    /// Creates a promise that is already settled with the outcome of `body`.
    package convenience init(catching body: () throws -> Void) {
        self.init()
        do { resolve(try body()) } catch { reject(error) }
    }
}

/// A one-time occurrence in the player. It is emitted before the status that shows its effect.
package enum PlayerEvent: Equatable, Sendable {
    /// The `name` that output events give to Bluetooth headphones and speakers.
    package static let bluetoothOutputName = "Bluetooth"

    case added(count: Int)
    case skipped(Track, reason: TactusError)
    case seeked
    /// A volume command ran, even if it changed nothing, as at the volume limit.
    case volumeRequested
    case outputLost(name: String)
    case outputFound(name: String)
}
