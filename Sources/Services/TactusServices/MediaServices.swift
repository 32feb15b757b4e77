import TactusAccess
import TactusMedia
import TactusPlayerAPI

/// The entry point of the service layer, which provides a `ServiceSession` for each `Caller`.
@MainActor
package final class MediaServices {
    let player: any PlayerControlling
    let library: any LibraryBrowsing
    let policies: AccessPolicyStore
    let preserver: (any QueuePreserving)?
    let undoOwnership = UndoOwnership()
    private var sessions: [Caller: ServiceSession] = [:]

    /// - Parameter preserver: The store for the owner's queue. If it is nil, a caller who may not edit the queue
    ///   cannot replace it.
    package init(
        player: any PlayerControlling, library: any LibraryBrowsing, policies: AccessPolicyStore,
        preserver: (any QueuePreserving)?
    ) {
        self.player = player
        self.library = library
        self.policies = policies
        self.preserver = preserver
    }

    /// Returns the session of `caller`, which is created on first use and shared by all front ends.
    package func session(for caller: Caller) -> ServiceSession {
        let session = sessions[caller] ?? ServiceSession(caller: caller, services: self)
        sessions[caller] = session
        return session
    }
}
