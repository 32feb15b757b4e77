import TactusCore
import TactusDecoding
import TactusMedia

/// The reader of the audio files in one directory, which applies the CUE sheets beside them.
final class DirectoryReader {
    /// The result of reading one audio file.
    enum Outcome {
        case tracks([CatalogueTrack])
        /// The file's content is invalid.
        case unplayable(Message)
        /// An I/O or permission error occurred, so the file's stored tracks may still be valid.
        case unreadable(Message)
    }

    var prefetcher: TagPrefetcher?
    /// The errors in the CUE sheets.
    private(set) var errors: [FileError] = []

    private var invalidSheets: Set<Path> = []
    private let context: DirectoryContext
    private let jobContext: JobContext
    private let tagReader: TagReader
    /// The `CueImage` and its CUE sheet for each audio file that a sheet refers to, by the audio file's path.
    private var images: [Path: (image: CueImage, sheet: MusicFile)] = [:]

    /// Parses `cueSheets`. If several name one file, the first that splits it takes precedence.
    init(_ directory: Path, cueSheets: [MusicFile], jobContext: JobContext) {
        let textDecoder = jobContext.job.textDecoder
        context = DirectoryContext(directory, roots: jobContext.job.roots, textDecoder: textDecoder)
        self.jobContext = jobContext
        tagReader = TagReader(textDecoder: textDecoder)
        let finder = FileFinder(textDecoder: textDecoder)
        for sheet in cueSheets {
            let (sheetImages, errors) = CueImage.images(
                in: directory / sheet.name, textDecoder: textDecoder, finder: finder)
            recordErrors(errors, in: sheet)
            for image in sheetImages where images[image.file]?.image.entries.count ?? 0 < min(2, image.entries.count) {
                images[image.file] = (image, sheet)
            }
        }
    }

    /// Returns a hash of all the inputs of the tracks of `file`: its status, its CUE sheet and the code page.
    func fingerprint(of file: MusicFile) -> Int {
        let sheetFingerprint = images.isEmpty ? nil : images[context.path / file.name]?.sheet.fingerprint.value
        return file.fingerprint.mixing(jobContext.job.textDecoder.codePage.utf8).mixing(sheetFingerprint ?? 0).value
    }

    /// Reads the tracks of `file`. A sheet that does not split the file supplies tags only if the file has no title.
    func read(_ file: MusicFile) throws -> Outcome {
        let sheetEntry = images[context.path / file.name]
        if let (image, sheet) = sheetEntry, image.entries.count > 1 {
            return try read(file, as: image) { recordErrors([$0], in: sheet) }
        }
        return try readWhole(file) { whole, tags in
            if let image = CueImage.embedded(in: whole.track.path, tags: tags) {
                return split(whole, of: file, as: image) { recordErrors([$0], in: file) }
            }
            var tagged = whole
            if let image = sheetEntry?.image, tags.title == nil {
                image.applyTags(&tagged, as: image.entries[0])
                // A ripper's sheet may hold placeholders, so it fills only what the file lacks.
                for tag in Tag.allCases where tags[tag] != nil { tagged.track[tag] = whole.track[tag] }
                if tags.album != nil { tagged.track.albumArtist = whole.track.albumArtist }
            }
            return [tagged]
        }
    }

    /// Reads the tracks into which `image` splits `file`.
    func read(_ file: MusicFile, as image: CueImage, reportError: (Message) -> Void) throws -> Outcome {
        try readWhole(file) { whole, _ in split(whole, of: file, as: image, reportError: reportError) }
    }

    private func split(_ whole: CatalogueTrack, of file: MusicFile, as image: CueImage, reportError: (Message) -> Void)
        -> [CatalogueTrack]
    {
        var whole = whole
        // The duration from the tags is only an estimate for some files, and must not exclude the later tracks.
        if image.entries.contains(where: { $0.start ?? 0 >= whole.track.duration ?? .infinity }),
            let decoder = try? openDecoder(at: whole.track.path)
        {
            let frameCount = decoder.isFrameCountEstimated ? nil : decoder.frameCount
            whole.track.duration = frameCount.map { Double($0) / Double(decoder.format.rate) }
        }
        var parts = image.split(whole, reportError: reportError)
        for index in parts.indices {
            parts[index].track.book = context.book(
                containing: parts[index].track, file: file, taggedAlbum: parts[index].track.album)
        }
        return parts.isEmpty ? [whole] : parts
    }

    private func readWhole(_ file: MusicFile, splitting: (CatalogueTrack, FileTags) -> [CatalogueTrack]) throws
        -> Outcome
    {
        let path = context.path / file.name
        if let reason = try jobContext.exclusionReason(toOpening: path) { return .unreadable(reason) }
        switch prefetcher?.take(file, in: context.path) ?? tagReader.result(for: path) {
        case .failure(.unreadable(let reason)): return .unreadable(reason)
        case .failure(let error): return .unplayable(error.message)
        case .success(let tags):
            var entry = context.track(for: file, tags: tags)
            entry.fingerprint = fingerprint(of: file)
            return .tracks(splitting(entry, tags))
        }
    }

    /// Records only the first error of each sheet, since one error tends to repeat throughout it.
    private func recordErrors(_ reasons: [Message], in sheet: MusicFile) {
        if let reason = reasons.first, invalidSheets.insert(sheet.name).inserted {
            errors.append(FileError(context.path / sheet.name, reason))
        }
    }
}
