import TactusCore

/// The UI thread's non-blocking interface to an `ALSAMixer`.
@MainActor final class HardwareVolume {
    /// A change that did not come from `setVolume`.
    enum Event {
        case changed(ALSAMixer.Change)
        /// The card has been removed, or rejected a write.
        case failed
    }

    let events = Signal<Event>()

    private let mixer: ALSAMixer
    private let descriptor: Int32?
    private let loop: EventLoop
    private let queue: BackgroundQueue
    private let tasks = TaskScope()
    private let writeCompletions = Signal<Void>()
    private var subscription: Subscription?
    private var pendingVolume: Int?
    private var isWriting = false

    /// Creates an interface that calls `mixer` only on `queue`.
    init(_ mixer: ALSAMixer, runtime: any AudioRuntime, queue: BackgroundQueue) {
        self.mixer = mixer
        self.queue = queue
        loop = runtime.loop
        descriptor = mixer.descriptor
        watchMixer()
        tasks.start { [weak self, clock = runtime.clock] in
            let deadline = clock.now + ALSARestore.timeout
            while await self?.updateRestoreLock(hasTimedOut: clock.now >= deadline) == true {
                try await clock.sleep(for: .seconds(1))
            }
        }
    }

    deinit {
        MainActor.assumeIsolated {
            subscription = nil
            // Closing the mixer may block, so the queue releases it.
            queue.enqueue { [mixer] in withExtendedLifetime(mixer) {} }
        }
    }

    /// Sets `volume` (0 to 100). Calls during a write are coalesced, since a slider can outpace a USB card's writes.
    func setVolume(_ volume: Int) {
        pendingVolume = volume
        guard !isWriting else { return }
        isWriting = true
        tasks.start { [self] in
            var succeeded = true
            while succeeded, let volume = pendingVolume.take() {
                succeeded = await queue.runToCompletion { [mixer] in mixer.set(volume: volume) }
            }
            isWriting = false
            if !succeeded { events.emit(.failed) }
            writeCompletions.emit()
        }
    }

    /// Returns when the most recent volume has been written, or writing it has failed.
    func waitUntilApplied() async throws { if isWriting { try await writeCompletions.next() } }

    /// Returns whether the control is still locked. The polling task must not retain `mixer` between these calls, since
    /// the lock lasts until that is released.
    private func updateRestoreLock(hasTimedOut: Bool) async -> Bool {
        await queue.runToCompletion { [mixer] in mixer.updateRestoreLock(hasTimedOut: hasTimedOut) }
    }

    private func watchMixer() {
        guard let descriptor else { return }
        subscription = try? loop.watch(descriptor) { [weak self] _ in self?.readChange() }
    }

    private func readChange() {
        // The descriptor stays readable until the queue has handled its events.
        subscription = nil
        tasks.start { [self] in
            // `queue.run` would resume one main actor job later, so a later write could finish first, and this stale
            // change would then replace its volume.
            guard let change = await queue.runToCompletion({ [mixer] in mixer.readChange() }) else {
                return events.emit(.failed)
            }
            watchMixer()
            if !isWriting || change.isRestore, change != ALSAMixer.Change() { events.emit(.changed(change)) }
        }
    }
}
