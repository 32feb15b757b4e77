import TactusCore

/// A cache of the latest replies of a server. Concurrent requests for one key share a request to the server.
@MainActor final class ReplyCache<Key: Hashable, Value> {
    private static var maxCount: Int { 8 }
    private static var maxAge: Duration { .seconds(1800) }

    private let scheduler: any Scheduler
    private let loadEnds = Signal<Void>()
    private var loadingKeys: Set<Key> = []
    /// The replies, newest first.
    private var entries: [(key: Key, value: Value, time: Duration)] = []

    init(scheduler: any Scheduler) { self.scheduler = scheduler }

    /// The cached replies of any age, newest first.
    var values: [Value] { entries.map(\.value) }

    /// Returns the cached reply for `key` if it is recent, and otherwise the result of `load`.
    func getValue(for key: Key, load: @MainActor () async throws -> Value) async throws -> Value {
        while loadingKeys.contains(key) { try await loadEnds.next() }
        if let entry = entries.first(where: { $0.key == key }), scheduler.now - entry.time < Self.maxAge {
            return entry.value
        }
        loadingKeys.insert(key)
        defer {
            loadingKeys.remove(key)
            loadEnds.emit()
        }
        let value = try await load()
        entries = [(key, value, scheduler.now)] + entries.filter { $0.key != key }.prefix(Self.maxCount - 1)
        return value
    }
}
