import Glibc
import TactusCatalogue
import TactusCore
import TactusMedia
import TactusPlaylists

/// The name and `stat` data of an audio file, a CUE sheet or a playlist.
struct MusicFile {
    enum Kind {
        case audio, cueSheet, playlist

        init?(_ name: Path) {
            switch name.fileExtension {
            case let suffix where MediaFileNames.audioExtensions.contains(suffix): self = .audio
            case let suffix where Playlist.fileExtensions.contains(suffix): self = .playlist
            case "cue": self = .cueSheet
            default: return nil
            }
        }
    }

    let name: Path
    let kind: Kind
    let size: Int
    let modifiedSeconds: Int
    let fingerprint: FileFingerprint

    init(name: Path, kind: Kind, status: stat) {
        self.name = name
        self.kind = kind
        size = Int(status.st_size)
        modifiedSeconds = status.st_mtim.tv_sec
        // Tag editors can preserve a file's size and mtime, but not its ctime.
        fingerprint = FileFingerprint().mixing(size).mixing(modifiedSeconds).mixing(status.st_mtim.tv_nsec)
            .mixing(status.st_ctim.tv_sec).mixing(status.st_ctim.tv_nsec)
    }
}

extension FileVersion {
    /// Reads the current version of the file at `path`. Returns nil if the file is missing.
    package init?(of path: Path) {
        var status = stat()
        guard path.withCString({ stat($0, &status) }) == 0 else { return nil }
        let file = MusicFile(name: path.name, kind: .audio, status: status)
        self.init(fingerprint: file.fingerprint.value, modifiedSeconds: file.modifiedSeconds)
    }
}

/// A hash that detects changes of files. Unlike `Hasher` it has no random seed, so it can be stored.
struct FileFingerprint: Equatable {
    private(set) var value = 1

    func mixing(_ number: Int) -> FileFingerprint {
        let product = UInt64(truncatingIfNeeded: value ^ number) &* 0x9E37_79B9_7F4A_7C15
        return FileFingerprint(value: Int(truncatingIfNeeded: product ^ (product >> 29)))
    }

    func mixing(_ bytes: some Sequence<UInt8>) -> FileFingerprint { bytes.reduce(mixing(-1)) { $0.mixing(Int($1)) } }
}
