import TactusCore
import TactusText

/// The rules that derive an album's artist from the credits of its tracks.
package enum AlbumArtist {
    /// The words that introduce a guest artist, in lower case.
    private static let featuringMarkers: Set<String> = ["feat", "feat.", "ft.", "featuring"]

    /// Returns the artist of an album from its tracks' `albumArtists` tags, or else from their `artists` tags.
    package static func derive(albumArtists: [String], artists: [String]) -> String? {
        findDominantName(in: albumArtists) ?? findDominantName(in: artists)
    }

    /// Returns `credit` without its guest artists: "A" for "A feat. B" and for "A (ft. B)".
    package static func removeGuests(from credit: String) -> String {
        let marker = credit.split(separator: " ").dropFirst().dropLast().first { word in
            featuringMarkers.contains(word.drop { $0 == "(" || $0 == "[" }.lowercased())
        }
        return marker.map { credit[..<$0.startIndex].trimmed } ?? credit
    }

    /// Returns the name with which more than half of `credits` start, or else "Various artists". Guest artists
    /// therefore do not make a compilation.
    private static func findDominantName(in credits: [String]) -> String? {
        guard Set(credits).count > 1 else { return credits.first }
        let counts = Dictionary(credits.map { (removeGuests(from: $0), 1) }, uniquingKeysWith: +)
        let mostFrequent = counts.max { ($0.value, $1.key) < ($1.value, $0.key) }?.key
        let shortest = counts.keys.min { ($0.count, $0) < ($1.count, $1) }
        let dominant = [mostFrequent, shortest].compactMap { $0 }.first { name in
            let prefix = name.folded + " "
            let matches = counts.filter { ($0.key.folded.map { $0 == ";" ? " " : $0 } + " ").starts(with: prefix) }
            return matches.values.reduce(0, +) * 2 > credits.count
        }
        return dominant ?? LibraryItem.variousArtists
    }
}
