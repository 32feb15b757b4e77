import TactusCore
import TactusMedia
import TactusText

/// A reader of a file's tags and audio properties, which decodes no audio.
package struct TagReader: Sendable {
    private let textDecoder: TextDecoder

    /// - Parameter textDecoder: Decodes the 8-bit text in ID3 and RIFF tags.
    package init(textDecoder: TextDecoder = .standard) { self.textDecoder = textDecoder }

    /// Returns the tags of `path`. Throws if its headers show that it has no audio.
    package func read(_ path: Path) throws(MediaError) -> FileTags {
        var tags = try readEvenWithoutAudio(path)
        guard let rate = tags.rate else { throw .noSamples }
        // Reading the CUESHEET block reopens the file, so it is skipped if a track number rules out a CUE image.
        if tags.cueSheet == nil, tags.track == nil, path.fileExtension == "flac" {
            tags.cueSheet = FLACCueSheet.text(in: path, rate: rate)
        }
        return tags
    }

    package func readEvenWithoutAudio(_ path: Path) throws(MediaError) -> FileTags {
        let file = try MediaFile(path)
        let raw = try RawTags(file, textDecoder: textDecoder, keeping: nil)
        raw.measureChainDuration(of: file)
        return FileTags(raw)
    }

    /// Returns the tags of `path` without loading its pictures, which saves memory during playback.
    package func readWithoutPictures(_ path: Path, keepsLyrics: Bool = false) throws(MediaError) -> FileTags {
        try readWithoutPictures(OpenFile(path), keepsLyrics: keepsLyrics)
    }

    func readWithoutPictures(_ source: OpenFile, keepsLyrics: Bool = false) throws(MediaError) -> FileTags {
        let file = try MediaFile(hidingPicturesIn: source)
        return FileTags(try RawTags(file, textDecoder: textDecoder, keeping: keepsLyrics ? .lyrics : nil))
    }

    package func comments(in path: Path) throws(MediaError) -> [FileComment] {
        let raw = try RawTags(MediaFile(hidingPicturesIn: OpenFile(path)), textDecoder: textDecoder, keeping: .everyTag)
        return Set(raw.tags.flatMap(\.keys)).sorted().flatMap { name in
            raw.values(name).map { FileComment(name: name, value: $0) }
        }
    }

    /// Returns the bytes of the front cover, or else of the first picture.
    package func embeddedPicture(in path: Path) throws(MediaError) -> [UInt8]? {
        try RawTags(MediaFile(path), textDecoder: textDecoder, keeping: .picture).picture?.bytes
    }
}
