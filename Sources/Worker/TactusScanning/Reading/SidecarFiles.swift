import TactusCore
import TactusMedia

/// A finder of sidecar files in one directory, which share an audio file's stem, such as `Loom.txt` for `Loom.mp3`.
struct SidecarFiles {
    private let directory: Path
    private let names: [Path]

    init(in directory: Path) {
        self.directory = directory
        names = ((try? Files.list(directory)) ?? []).sorted()
    }

    /// Returns the sidecar of `file` that has one of `extensions`. Without `Loom.vtt`, it accepts names such as
    /// `Loom.en.vtt`, `Loom.mp3.vtt` and `Loom.vtt.vtt`. Among several languages it prefers the directory's, or else
    /// English.
    func find(for file: Path, endingIn extensions: some Collection<String>) -> Path? {
        let stem = file.stem.description.lowercased()
        let candidates = names.filter { extensions.contains($0.fileExtension) }
        if let exact = candidates.first(where: { $0.stem.description.lowercased() == stem }) {
            return directory / exact
        }
        let suffixed = candidates.filter { name in
            name.stem.stem.description.lowercased() == stem && name.stem.fileExtension.first?.isLetter == true
                // `Loom.live.lrc` belongs to `Loom.live.mp3`, if there is one.
                && !names.contains { $0.stem == name.stem && MediaFileNames.audioExtensions.contains($0.fileExtension) }
        }
        guard suffixed.count > 1 else { return suffixed.first.map { directory / $0 } }
        let language = SpokenLanguage(directoryName: directory.name.description).code ?? "en"
        let name =
            suffixed.first { SpokenLanguage(directoryName: $0.stem.fileExtension).code == language } ?? suffixed.first
        return name.map { directory / $0 }
    }
}
