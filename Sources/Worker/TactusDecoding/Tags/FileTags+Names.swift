import TactusCore
import TactusMedia

/// Tags whose meaning depends on the file's other tags.
extension FileTags {
    /// Sets the work from `contentGroup`, which is ID3's `TIT1`. iTunes has stored a work there since version 12.5, and
    /// other taggers store the grouping, so it is a work only with a movement tag or a title that starts with it.
    mutating func readWork(fromContentGroup contentGroup: String) {
        guard self[.work] == nil,
            self[.movement] != nil || self[.movementNumber] != nil || titleNamesMovement(of: contentGroup)
        else { return }
        self[.work] = contentGroup
        if self[.grouping] == contentGroup { self[.grouping] = nil }
    }

    /// Splits the value of `tag` where ID3v2.3, which has no lists, joined names with slashes.
    /// A slash that the value of `credit` has too, as in "AC/DC", belongs to the name.
    mutating func splitNames(in tag: Tag, creditedIn credit: Tag) {
        guard let joined = self[tag], joined.contains("/"), !joined.contains(";"), let credited = self[credit] else {
            return
        }
        var names: [String] = []
        for part in joined.split(separator: "/").prefix(Self.valueLimit) {
            if let last = names.last, credited.contains(last + "/" + part) {
                names[names.count - 1] = last + "/" + part
            } else {
                names.append(String(part))
            }
        }
        // A slash with a space beside it belongs to one name, since taggers join names without spaces.
        guard names.allSatisfy({ $0 == $0.trimmed }) || names.allSatisfy({ credited.contains($0.trimmed) }) else {
            return
        }
        if !names.isEmpty { self[tag] = names.map(\.trimmed).joined(separator: "; ") }
    }

    /// Whether the title is `work`, alone or followed by punctuation or a numeral. "Party Time" does not match "Party".
    private func titleNamesMovement(of work: String) -> Bool {
        guard let title, title.lowercased().hasPrefix(work.lowercased()) else { return false }
        let rest = title.dropFirst(work.count)
        guard let word = rest.split(separator: " ").first, let first = word.first else { return true }
        if ":-–—,.;/".contains(first) { return true }
        let isNumeral = word.last == "." && word.dropLast().allSatisfy { "IVX".contains($0) || $0.isNumber }
        return rest.first == " " && (isNumeral || ["op.", "no.", "in"].contains(word.lowercased()))
    }
}
