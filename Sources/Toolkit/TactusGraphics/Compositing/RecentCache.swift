/// An approximate LRU cache with a cost limit.
///
/// Entries are in two generations. When the young one is full it becomes the old one, and the previous old one is
/// dropped.
package struct RecentCache<Key: Hashable, Value> {
    private let budget: Int
    private let cost: (Value) -> Int
    private var young: [Key: Value] = [:]
    private var old: [Key: Value] = [:]
    private var youngCost = 0

    package init(budget: Int, cost: @escaping (Value) -> Int) {
        self.budget = budget
        self.cost = cost
    }

    /// The cached value for `key`. Reading it does not mark the entry as recently used.
    package subscript(key: Key) -> Value? { young[key] ?? old[key] }

    package mutating func value(for key: Key, make: () -> Value) -> Value {
        if let value = young[key] { return value }
        let value = old.removeValue(forKey: key) ?? make()
        if youngCost + cost(value) > budget / 2 { (old, young, youngCost) = (young, [:], 0) }
        young[key] = value
        youngCost += cost(value)
        return value
    }
}
