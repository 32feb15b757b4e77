import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText

struct LyricsTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        ["[ar:Tern]\n[offset:-200]\n[00:01.50][1:02:03,4]One <00:02.00>two\n[0:3:20]", "[Chorus]\nOne\n\nTwo"].map {
            Array($0.utf8)
        }
    }

    func run(_ input: [UInt8]) throws -> Bool {
        let lines = Lyrics(TextFile(input)).lines
        let starts = lines.compactMap(\.start)
        try require(starts.isEmpty || starts.count == lines.count, "all lines are timed, or none")
        try require(starts == starts.sorted() && starts.allSatisfy { $0.isFinite && $0 >= 0 }, "the times are in order")
        return !lines.isEmpty
    }
}
