import TactusCore
import TestSupport

/// A public audio file, with what mutagen, ffprobe and flac found in it.
struct CorpusFile: CustomStringConvertible {
    let description: String
    let expected: JSON

    var path: Path { Fixtures.corpus / Path(description) }

    static let all: [CorpusFile] = {
        let files = (try? JSON(parsing: Files.read(Fixtures.corpus / "expected.json")))?["files"].object ?? [:]
        return files.filter { $0.value["decodes"] != .null }.sorted { $0.key < $1.key }
            .map { CorpusFile(description: $0.key, expected: $0.value) }
    }()
}
