import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText

struct CaptionsTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        [
            "WEBVTT\n\nNOTE a remark\n\n00:01.000 --> 00:04.000 line:0\n<v Guide>Fog &amp; tide\n",
            "1\r\n00:00:01,000 --> 00:00:02,500\r\n{\\an8}One\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\nTwo",
        ].map { Array($0.utf8) }
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let captions = try? Captions(TextFile(input)) else { return false }
        let starts = captions.cues.map(\.start)
        try require(starts == starts.sorted(), "the cues are in order")
        for cue in captions.cues.prefix(20) {
            try require(cue.start >= 0 && cue.end > cue.start && cue.end.isFinite, "a cue lasts for a while")
            try require(!captions.text(at: cue.start).isEmpty, "a cue shows from its start")
        }
        return true
    }
}
