/// A store for the owner's queue while a restricted caller's selection has replaced it.
@MainActor
package protocol QueuePreserving: AnyObject {
    /// Whether the owner's queue is stored, and the player's queue belongs to a restricted caller.
    var isHoldingQueue: Bool { get }

    /// Stops a ringing alarm, as any new selection does. Until then the player's queue is the alarm's.
    func stopAlarm()

    /// Calls `send`, which replaces the queue or adds to it on behalf of `caller`.
    ///
    /// - Parameter isRequired: Whether the current queue must be restored later, if it is the owner's.
    func preserveQueue(from caller: Caller, isRequired: Bool, during send: () -> Void)
}
