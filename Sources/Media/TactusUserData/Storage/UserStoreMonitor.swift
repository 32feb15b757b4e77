import TactusCore

/// The main-actor owner of a `UserStore`. It publishes the store's events as signals, and retries its failed writes.
@MainActor package final class UserStoreMonitor {
    /// A weak reference that the store's event handler can capture before the monitor is initialised.
    @MainActor private final class WeakReference {
        weak var monitor: UserStoreMonitor?
    }

    package let userStore: UserStore
    /// The faults of unsaved files, then those of unreadable files.
    package private(set) var faults: [StorageFault] = []
    package let faultChanges = Signal<Void>()
    /// Emits after each change to the saved playlists or stations.
    package let listChanges = Signal<Void>()
    package let renames = Signal<[Rename]>()

    private let saver: Saver

    /// - Parameter clock: The scheduler of the retries.
    package init(stateDirectory: Path, clock: any Scheduler) {
        let reference = WeakReference()
        saver = Saver(queue: BackgroundQueue(name: "retry"), clock: clock)
        userStore = UserStore(stateDirectory: stateDirectory) { event in
            Task { @MainActor in reference.monitor?.handle(event) }
        }
        reference.monitor = self
    }

    /// Retries the pending writes once, and blocks until that is done or `timeout` passes.
    package func flush(timeout: Duration) {
        scheduleRetry()
        saver.flush(timeout: timeout)
    }

    private func handle(_ event: UserStore.Event) {
        switch event {
        case .listsChanged: listChanges.emit()
        case .renamed(let list): renames.emit(list)
        case .faultsChanged:
            faults = userStore.files.faults
            scheduleRetry()
            faultChanges.emit()
        }
    }

    private func scheduleRetry() {
        guard !userStore.files.pendingContents.isEmpty else { return }
        saver.save { [files = userStore.files] in try files.retryPendingWrites() }
    }
}
