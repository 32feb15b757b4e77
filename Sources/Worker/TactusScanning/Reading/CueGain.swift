import TactusCore
import TactusMedia

extension FileTags {
    /// Returns the gains of the track at `span` in the CUE image `file`, which has these tags. The CUE sheet's values
    /// take precedence.
    package func replayGain(of span: Track.Span, in file: Path) -> ReplayGain {
        let finder = FileFinder(textDecoder: .standard)
        let sheets = ((try? Files.list(file.parent)) ?? []).filter { $0.fileExtension == "cue" }.sorted()
        let sheetImages = sheets.lazy.flatMap {
            CueImage.images(in: file.parent / $0, textDecoder: .standard, finder: finder).images
        }
        let image = sheetImages.first { $0.file == file } ?? CueImage.embedded(in: file, tags: self)
        guard let entryGain = image?.entries.first(where: { $0.start == span.start })?.replayGain else {
            return replayGain
        }
        var gains = replayGain
        // The file's track gain was measured over the whole image, so it is the album gain.
        if gains.albumGain == nil {
            gains.albumGain = gains.trackGain
            gains.albumPeak = gains.trackPeak
        }
        if entryGain.albumGain != nil {
            gains.albumGain = entryGain.albumGain
            gains.albumPeak = entryGain.albumPeak
        }
        if entryGain.trackGain != nil {
            gains.trackGain = entryGain.trackGain
            gains.trackPeak = entryGain.trackPeak
        }
        return gains
    }
}
