import TactusMedia

/// The number of an RFID tag as its reader reports it, or the kernel's name of a button, such as `KEY_PROG1`.
package struct RFIDTagID: Hashable, Codable, Sendable, CustomStringConvertible {
    package let description: String

    /// Parses `text`, ignoring case, colons, hyphens and spaces. Fails unless 1 to 64 letters, digits or `_` remain.
    package init?(_ text: String) {
        description = text.uppercased().filter { !":- ".contains($0) }
        guard (1...64).contains(description.utf8.count),
            description.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_") })
        else { return nil }
    }
}

/// A player command that a tag can trigger. The raw values are stored, and are arguments of `tactus card assign`.
package enum RFIDAction: String, CaseIterable, Codable, Sendable {
    case toggle, next, previous, louder, quieter, mute, shuffle, sleep, stop
}

/// The association of a tag or a button with music or an action.
package struct RFIDBinding: Equatable, Codable, Sendable {
    package enum Target: Equatable, Codable, Sendable {
        case music(SavedMediaReference)
        case action(RFIDAction)
    }

    private enum CodingKeys: String, CodingKey {
        case id
        case target = "purpose"
    }

    package let id: RFIDTagID
    package var target: Target
}
