import TactusCore

/// Derived titles and credits for classical music.
extension Track {
    /// The work that contains this track: the work tag, or else "Sonata" for the title "Sonata: I. Allegro".
    package var work: String? {
        if let tagged = self[.work] { return tagged }
        guard let title = title?.utf8, let colon = title.lastIndex(of: UInt8(ascii: ":")) else { return nil }
        let rest = title[colon...].dropFirst().drop { $0 == UInt8(ascii: " ") }
        let numeral = rest.prefix { "IVX".utf8.contains($0) }
        guard !numeral.isEmpty, rest[numeral.endIndex...].starts(with: ". ".utf8) else { return nil }
        return String(title[..<colon])?.trimmed
    }

    /// The title without the name of the work, for a row beneath the work's heading.
    package var movementTitle: String {
        if let name = self[.movement] {
            let numeral = self[.movementNumber].flatMap { Int($0.prefix(while: \.isNumber)) }.flatMap(Self.romanNumeral)
            return numeral.map { name.hasPrefix($0 + ".") ? name : "\($0). \(name)" } ?? name
        }
        guard let work, displayTitle.hasPrefix(work) else { return displayTitle }
        let rest = displayTitle.dropFirst(work.count).drop(while: \.isWhitespace)
        guard let separator = rest.first, ":-–—,".contains(separator), rest.count > 2 else { return displayTitle }
        return rest.dropFirst().trimmed
    }

    /// The title including the name of the work, for a track that is shown by itself.
    package var fullTitle: String {
        guard let work = self[.work], self[.movement] != nil, !displayTitle.hasPrefix(work) else { return displayTitle }
        return "\(work): \(movementTitle)"
    }

    /// The soloists, the ensemble and the conductor.
    package var performers: [String] {
        [.performer, .ensemble, .conductor].compactMap { self[$0] }.flatMap(Tag.values)
    }

    private static func romanNumeral(_ number: Int) -> String? {
        let units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
        return (1..<40).contains(number) ? String(repeating: "X", count: number / 10) + units[number % 10] : nil
    }
}
