import TactusAudioEngine
import TactusCore
import TactusPlayerAPI

/// The services that the application provides to every receiver.
@MainActor package struct ReceiverHost {
    let loop: EventLoop
    let clock: any Scheduler
    let player: any PlayerControlling
    let policyChanges: Signal<Void>
    let mayPlay: () -> Bool
    let addSource: ((AudioInput) throws -> ReceiverSource) throws -> ReceiverSource

    /// Creates a host.
    ///
    /// - Parameters:
    ///   - player: The player, with a guest's permissions.
    ///   - policyChanges: Emits when the result of `mayPlay` may have changed.
    ///   - mayPlay: Returns whether the schedule and the access policy currently let a sender play.
    ///   - addSource: Registers a source with the player, as `Player.addSource` does.
    package init(
        loop: EventLoop, clock: any Scheduler, player: any PlayerControlling, policyChanges: Signal<Void>,
        mayPlay: @escaping () -> Bool,
        addSource: @escaping ((AudioInput) throws -> ReceiverSource) throws -> ReceiverSource
    ) {
        self.loop = loop
        self.clock = clock
        self.player = player
        self.policyChanges = policyChanges
        self.mayPlay = mayPlay
        self.addSource = addSource
    }
}
