import TactusCore
import TactusHost

/// Operations on the block of lines that a `BoardProfile` adds to a file, between two marker comments.
extension TextLines {
    /// Returns the name of the profile of `kind` whose block the file contains.
    func profileName(of kind: BoardProfile.Kind) -> String? {
        lines.first { $0.hasPrefix(kind.beginMarker) }?.dropFirst(kind.beginMarker.count).trimmed
    }

    /// Removes the block of `kind`, and returns its line index, or `nil` if there is none.
    mutating func removeBlock(of kind: BoardProfile.Kind) throws(TactusError) -> Int? {
        guard let first = lines.firstIndex(where: { $0.hasPrefix(kind.beginMarker) }) else { return nil }
        guard let last = lines[first...].firstIndex(where: { $0.trimmed == kind.endMarker }) else {
            throw TactusError("the line '\(kind.endMarker)' is missing. Put it back after the lines that Tactus wrote.")
        }
        lines.removeSubrange(first...last)
        return first
    }

    mutating func insertBlock(_ body: [String], for profile: BoardProfile, at index: Int) {
        let block: [String] = [profile.kind.beginMarker + profile.name] + body + [profile.kind.endMarker]
        lines.insert(contentsOf: block, at: index)
    }
}

extension BoardProfile.Kind {
    fileprivate var beginMarker: String { "# Begin tactus \(rawValue): " }
    fileprivate var endMarker: String { "# End tactus \(rawValue)" }
}
