import TactusAutomation
import TactusCore
import TactusPlayer
import TactusPrivilegedHelper
import TactusReceivers
import TactusServices
import TactusUIComponents

/// The dependencies that the AirPlay and Bluetooth receivers share.
@MainActor
final class ReceiverContext {
    /// The receivers' access to the player. They may play only while the guest policy and the schedule allow it.
    let host: ReceiverHost
    let hud: PlayerHUD
    /// The queue that keeps requests to the root helper in order. It exists only while one is pending.
    private weak var requestQueue: BackgroundQueue?

    init(player: Player, guest: ServiceSession, schedule: PlaybackSchedule, hud: PlayerHUD, loop: EventLoop) {
        self.hud = hud
        let policyChanges = Signal<Void>()
        guest.policyChanges.observe(policyChanges) { $0.emit() }
        schedule.changes.observe(policyChanges) { $0.emit() }
        host = ReceiverHost(
            loop: loop, clock: loop, player: guest.queue, policyChanges: policyChanges,
            mayPlay: { player.restriction.blockingError == nil && guest.policy.allowsReceivers },
            addSource: { try player.addSource($0) })
    }

    /// Sends a request to the root helper after all earlier ones. `makeRequest` runs on a background thread.
    func send(_ makeRequest: @escaping @Sendable () -> PrivilegedRequest) async throws {
        let queue = requestQueue ?? BackgroundQueue(name: "receivers")
        requestQueue = queue
        try await queue.runToCompletion { try PrivilegedHelperClient.perform(makeRequest()) }
    }
}

/// The base class of a feature that runs a receiver while its setting is on, and reports why it cannot start.
class ReceiverFeature: Feature {
    let context: ReceiverContext
    /// Whether the receiver's setting is on.
    var isEnabled = false
    private let title: String
    private var error: TactusError? { didSet { if error != oldValue { statusChanges.emit() } } }

    init(title: String, context: ReceiverContext) {
        self.title = title
        self.context = context
    }

    override var errors: [TactusError] {
        error.map { [TactusError("\(title): \($0)", code: $0.code)] } ?? []
    }

    /// Runs `operation`, which starts or stops the receiver. An error is reported only if the receiver is still enabled.
    func reconfigure(_ operation: @escaping @MainActor () async throws -> Void) {
        tasks.start { [self] in
            do {
                try await operation()
                error = nil
            } catch {
                self.error = isEnabled ? TactusError(error) : nil
                if isEnabled { context.hud.logAndReport(error) }
            }
        }
    }
}
