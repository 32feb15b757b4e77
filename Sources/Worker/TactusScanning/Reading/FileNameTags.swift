import TactusCore
import TactusMedia

/// The tags inferred from a file name such as "03 - Artist - Title", "2-03 Title" or "03. Title".
struct FileNameTags: Equatable {
    var disc: Int?
    var number: Int?
    var artist: String?
    var title: String

    private static let separators = " -_.)"

    init(_ stem: String) {
        let name = stem.contains(" ") ? stem : String(stem.map { $0 == "_" ? " " : $0 }).trimmed
        title = name.nonEmpty ?? stem
        var parts = name.split(separator: " ").split(separator: "-").map { $0.joined(separator: " ") }
        guard !parts.isEmpty else { return }
        if let (numbers, rest) = Self.leadingNumbers(in: parts[0]) {
            disc = numbers.count == 2 ? numbers[0] : nil
            number = numbers.last
            parts = (rest.isEmpty ? [] : [rest]) + parts.dropFirst()
            if parts.count > 1 { artist = parts.removeFirst() }
        } else if parts.count > 1 {
            artist = parts.removeFirst()
            // "Artist - Album - 03 - Title"
            if let index = parts.dropLast().firstIndex(where: { $0.count <= 3 && $0.allSatisfy(\.isWholeNumber) }) {
                number = Int(parts[index])
                parts.removeFirst(index + 1)
            }
        }
        if !parts.isEmpty { title = parts.joined(separator: " - ") }
    }

    /// Parses a leading track number, or disc and track numbers. A number of over three digits, such as a year, is
    /// neither.
    private static func leadingNumbers(in text: String) -> (numbers: [Int], rest: String)? {
        let prefix = text.prefix { $0.isASCII && ($0.isNumber || $0 == "-") }
        let digits = prefix.split(separator: "-")
        let rest = text[prefix.endIndex...]
        guard (1...2).contains(digits.count), digits.allSatisfy({ $0.count <= 3 }), prefix.first != "-",
            prefix.last == "-" || rest.first.map(separators.contains) ?? true
        else { return nil }
        return (digits.compactMap { Int($0) }, String(rest.drop(while: separators.contains)))
    }
}
