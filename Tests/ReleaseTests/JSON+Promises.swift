import TactusCore

/// A pinned answer is JSON in which `<string>`, `<number>` and `<bool>` stand for any value of that type, or null.
extension JSON {
    /// The keys and types, without the values. A null says only that its key is there.
    var shape: JSON {
        switch self {
        case .null: .string("<any>")
        case .bool: .string("<bool>")
        case .number: .string("<number>")
        case .string: .string("<string>")
        case .array(let values): .array(values.map(\.shape).reduce([]) { $0.contains($1) ? $0 : $0 + [$1] })
        case .object(let members): .object(members.mapValues(\.shape))
        }
    }

    /// Only the members with these names, at any depth, and what leads to them.
    func keeping(_ names: Set<String>) -> JSON {
        if let array { return .array(array.map { $0.keeping(names) }.filter { $0 != .null }) }
        let kept = (object ?? [:]).compactMap { name, value -> (String, JSON)? in
            if names.contains(name) { return (name, value) }
            let inner = value.keeping(names)
            return inner == .null || inner == .array([]) ? nil : (name, inner)
        }
        return kept.isEmpty ? .null : .object(Dictionary(uniqueKeysWithValues: kept))
    }

    /// Returns the differences from the pinned answer. An object may have gained members, and unless `exactly`, an
    /// array may have gained elements.
    func breaches(of pinned: JSON, exactly: Bool, at place: String = "") -> [String] {
        switch (pinned, self) {
        case (.object(let wanted), .object(let found)):
            return wanted.flatMap { name, value in
                found[name]?.breaches(of: value, exactly: exactly, at: "\(place).\(name)")
                    ?? ["\(place).\(name) is missing"]
            }
        case (.array(let wanted), .array(let found)) where !exactly:
            return wanted.filter { row in !found.contains { $0.breaches(of: row, exactly: false).isEmpty } }
                .map { "\(place) has nothing like \($0)" }
        case (.array(let wanted), .array(let found)) where wanted.count == found.count:
            return found.indices.flatMap { found[$0].breaches(of: wanted[$0], exactly: true, at: "\(place)[\($0)]") }
        case (.string(let type), _) where type.hasPrefix("<") && (type == "<any>" || self == .null || shape == pinned):
            return []
        default: return self == pinned ? [] : ["\(place) is \(self), not \(pinned)"]
        }
    }
}
