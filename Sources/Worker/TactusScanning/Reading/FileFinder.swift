import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// The resolver of file references in playlists and CUE sheets, which may have been written on another system.
final class FileFinder {
    private let textDecoder: TextDecoder
    /// The entries of each listed directory, by lowercase name. `String` keys equate NFC and NFD.
    private var directories: [Path: [String: Path]] = [:]
    /// The audio files of the last directory that `audioFile` searched, by lowercase stem.
    private var audioFileCache: (directory: Path, byStem: [String: Path])?

    init(textDecoder: TextDecoder) { self.textDecoder = textDecoder }

    /// Returns the existing path that `reference` resolves to, allowing for case, backslashes and percent-encoding.
    /// - Parameter roots: Further base directories, for a path from another machine.
    func find(_ reference: Path, from directory: Path, roots: [Path] = []) -> Path? {
        let withForwardSlashes = Path(bytes: reference.bytes.map { $0 == UInt8(ascii: "\\") ? UInt8(ascii: "/") : $0 })
        let variants = [reference, withForwardSlashes, Path(bytes: PercentEncoding.decode(withForwardSlashes.bytes))]
        for variant in variants {
            let path = variant.isAbsolute ? variant : directory / variant
            if let found = existingPath(path) ?? match(variant.components, from: variant.isAbsolute ? "/" : directory) {
                return found
            }
        }
        let hasDriveLetter = withForwardSlashes.bytes.dropFirst().starts(with: ":/".utf8)
        guard withForwardSlashes.isAbsolute || hasDriveLetter || withForwardSlashes.bytes.starts(with: "~/".utf8) else {
            // MPD's playlists are relative to the music directory, and a moved playlist to its former directory.
            for variant in variants.dropFirst() {
                let components = Array(variant.components.drop { $0 == ".." || $0 == "." })
                for root in components.count > 1 ? roots : [] {
                    if let found = match(components, from: root), !Files.isDirectory(found) { return found }
                }
            }
            return nil
        }
        // Matches suffixes of a path like "D:\Music\Song.flac", longest first. A bare name must be in `directory`.
        let components = withForwardSlashes.components
        let bases = [directory, directory.parent] + roots
        for count in (1...max(1, min(components.count, LibraryLimits.directoryDepth))).reversed()
        where !components.isEmpty {
            for base in count == 1 ? [directory] : bases {
                if let found = match(components.suffix(count), from: base), !Files.isDirectory(found) { return found }
            }
        }
        return nil
    }

    /// Reads the playlist `file`, in which a line that starts with `#` is an entry if it names an audio file that exists.
    func readPlaylist(_ file: Path) throws(TactusError) -> Playlist {
        try Playlist(contentsOf: file, textDecoder: textDecoder) { find(Path($0), from: file.parent) != nil }
    }

    /// Returns the audio file for `reference`. Besides what `find` tries, it tries the file name alone, and with
    /// any other audio extension.
    func audioFile(like reference: Path, from directory: Path) -> Path? {
        guard !reference.isEmpty else { return nil }
        if let found = find(reference, from: directory), MusicFile.Kind(found) ?? .audio == .audio,
            !Files.isDirectory(found)
        {
            return found
        }
        let name = Path(bytes: reference.bytes.split(separator: UInt8(ascii: "\\")).last ?? []).name
        if audioFileCache?.directory != directory {
            let files = names(in: directory).values.filter { MusicFile.Kind($0) == .audio }.sorted()
            audioFileCache = (directory, Dictionary(files.map { (key($0.stem), $0) }) { first, _ in first })
        }
        let exact = names(in: directory)[key(name)].flatMap { MusicFile.Kind($0) == .audio ? $0 : nil }
        return (exact ?? audioFileCache?.byStem[key(name.stem)]).map { directory / $0 }
    }

    private func existingPath(_ path: Path) -> Path? {
        guard Files.exists(path) else { return nil }
        return Files.exists(path.normalized) ? path.normalized : try? Files.resolve(path)
    }

    /// Follows `components` from `start`, ignoring case and Unicode normalization.
    private func match(_ components: [Path], from start: Path) -> Path? {
        var path = start
        for component in components {
            guard let next = existingPath(path / component) ?? names(in: path)[key(component)].map({ path / $0 }) else {
                return nil
            }
            path = next
        }
        return path
    }

    private func names(in directory: Path) -> [String: Path] {
        if let cached = directories[directory] { return cached }
        if directories.count > 500 { directories = [:] }
        let names = Dictionary(((try? Files.list(directory)) ?? []).map { (key($0), $0) }) { first, _ in first }
        directories[directory] = names
        return names
    }

    private func key(_ name: Path) -> String { textDecoder.decode(name.bytes).trimmed.lowercased() }
}
