import Synchronization

/// A small cache from a value to its index in a long array.
///
/// The player looks up the same few entries repeatedly, and a full index would have to be rebuilt on every edit.
final class IndexCache<Value: Hashable & Sendable>: Sendable {
    private static var capacity: Int { 128 }

    private let indexes = Mutex<[Value: Int]>([:])

    func index(of value: Value, in values: [Value]) -> Int? {
        indexes.withLock { indexes in
            if let cached = indexes[value], values.indices.contains(cached), values[cached] == value { return cached }
            if indexes.count > Self.capacity { indexes = [:] }
            indexes[value] = values.firstIndex(of: value)
            return indexes[value]
        }
    }

    /// Caches the known `index` of `value`, ahead of a likely lookup.
    func store(_ value: Value, at index: Int) {
        indexes.withLock { indexes in
            if indexes.count > Self.capacity { indexes = [:] }
            indexes[value] = index
        }
    }
}
