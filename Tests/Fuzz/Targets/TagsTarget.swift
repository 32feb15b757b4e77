import TactusCore
import TactusDecoding
import TactusMedia
import TactusText
import TactusWorkerProtocol
import TestSupport

@testable import TactusScanning

/// The text of tags, as `KEY=VALUE` lines in a sound FLAC file. Each value also serves as a file's name.
struct TagsTarget: FuzzTarget {
    private let path: Path

    init(directory: Path) { path = directory / "tagged.flac" }

    var seeds: [[UInt8]] {
        [
            "TITLE=2-03. Tern - Größe\nARTIST=The Terns\nALBUM=Salt (Disc 2 of 3)\nGENRE=Tern - Salt - 03 - Deep",
            "TRACKNUMBER=3/12\nDISCNUMBER=02\nDATE=2019-01-02\nCOMPILATION=yes\nALBUMARTIST=CD1",
            "REPLAYGAIN_TRACK_GAIN=-3,26 dB\nREPLAYGAIN_TRACK_PEAK=0.98\nR128_ALBUM_GAIN=-512",
            "CHAPTER001=00:12:30.500\nCHAPTER001NAME=One\nCHAPTER002=5",
        ].map(\.bytes)
    }

    func run(_ input: [UInt8]) throws -> Bool {
        let fields = input.lines.map { TextDecoder(codePage: "SHIFT_JIS").decode($0).cut(at: "=") }
        for (_, value) in fields { _ = (FileNameTags(value), DiscName(value), SortKey.ignoringArticle(value)) }
        try Files.write(TaggedAudio.flac(Dictionary(fields.map { ($0.head, $0.tail) }) { $1 }), to: path)
        guard let tags = try? TagReader().read(path) else { return false }
        _ = tags.year
        try requireEqual(try WorkerMessage(kind: 0, encoding: tags).decode(FileTags.self), as: tags)
        return true
    }
}
