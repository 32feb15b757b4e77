import TactusAccess
import TactusConfig
import TactusCore
import TactusPlayerAPI

/// The policy-enforcing services of one caller: a front end's only access to the player and the library.
@MainActor
package final class ServiceSession {
    package let caller: Caller
    package let queue: QueueService
    package let library: LibraryService
    package let policyChanges: Signal<AccessPolicy>

    init(caller: Caller, services: MediaServices) {
        self.caller = caller
        policyChanges = services.policies.changes
        library = LibraryService(services.library, caller: caller, policies: services.policies)
        queue = QueueService(library: library, caller: caller, services: services)
        library.queue = queue
    }

    package var policy: AccessPolicy { queue.policy }

    package func allows(_ permission: Permission) -> Bool { policy.allows(permission, to: caller) }

    /// Throws `PlayerError.notAllowed` unless the caller has `permission`.
    package func require(_ permission: Permission) throws {
        guard allows(permission) else { throw PlayerError.notAllowed }
    }
}
