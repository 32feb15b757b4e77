import Synchronization
import TactusCore

/// A write-behind cache for the `UserStore` documents that the kiosk keeps in memory.
///
/// The store retries a failed write, and `UserStoreMonitor` reports it. The writer thread starts on first use.
@MainActor package final class DocumentCache {
    /// The latest write of each document, so that a burst of changes encodes the document once.
    private final class LatestWrites: Sendable {
        let byName = Mutex<[Path: @Sendable () throws -> Void]>([:])

        func run(named name: Path) throws { try byName.withLock { $0[name] }?() }
    }

    /// An encoder of each document's in-memory value, by file. Backups use them, since the file may be out of date.
    package private(set) var encoders: [Path: @Sendable () throws -> [UInt8]] = [:]

    private let store: UserStore?
    private let latestWrites = LatestWrites()
    private let queue = BackgroundQueue(name: "documents")

    /// - Parameter store: The backing store. With nil, every document is empty and nothing is written.
    package init(store: UserStore?) { self.store = store }

    /// Reads `document`, or returns its empty value if that fails. Blocks, so call it only at start-up.
    package func load<Value>(_ document: UserStore.Document<Value>) -> Value {
        try? store?.applyRevocations(to: document)
        let value = (try? store?.read(document)) ?? document.empty
        if value != document.empty { addEncoder(of: value, as: document) }
        return value
    }

    /// Returns whether `load` found the file of `document` unreadable.
    package func isUnreadable<Value>(_ document: UserStore.Document<Value>) -> Bool {
        store?.files.faults.contains { $0.kind == .unreadable && $0.file.stem == document.name } == true
    }

    /// Writes `value` in the background.
    package func save<Value>(_ value: Value, as document: UserStore.Document<Value>) {
        guard let store else { return }
        addEncoder(of: value, as: document)
        let write: @Sendable () throws -> Void = { try store.write(value, to: document) }
        latestWrites.byName.withLock { $0[document.name] = write }
        queue.enqueue { [latestWrites, name = document.name] in try? latestWrites.run(named: name) }
    }

    /// Waits until the latest saved value of `document` is on disk, and throws if it cannot be written.
    package func waitUntilSaved<Value>(_ document: UserStore.Document<Value>) async throws {
        guard store != nil else { return }
        // The store skips a value that it has written already, and retries one whose write failed.
        try await queue.runToCompletion { [latestWrites, name = document.name] in try latestWrites.run(named: name) }
    }

    /// Runs `work` in the background after all earlier writes, for documents that are too large to keep in memory.
    ///
    /// - Returns: The result of `work`, or nil if there is no store.
    package func withStore<Value: Sendable>(_ work: @escaping @Sendable (UserStore) throws -> Value) async throws
        -> Value?
    {
        guard let store else { return nil }
        return try await queue.runToCompletion { try work(store) }
    }

    /// Runs `work` in the background after all earlier writes, and does not wait for it.
    package func enqueue(_ work: @escaping @Sendable (UserStore) -> Void) {
        if let store { queue.enqueue { work(store) } }
    }

    /// Blocks until every queued write has been passed to the store, or `timeout` elapses.
    package func flush(timeout: Duration = .seconds(3)) { queue.drain(timeout: timeout) }

    private func addEncoder<Value>(of value: Value, as document: UserStore.Document<Value>) {
        guard let store, document.isCached else { return }
        encoders[store.file(of: document)] = { try document.encode(value) }
    }
}
