import TactusCore
import TactusDecoding
import TactusMedia
import TactusPlaylists
import TactusText
import TactusTimedText

extension TrackExtras {
    /// Reads the lyrics, captions and chapters of `track`. Timed lyrics take precedence over plain ones, and then a
    /// sidecar file over tags.
    init(reading track: Track, textDecoder: TextDecoder) {
        self.init()
        var candidates: [Lyrics] = []
        let sidecars = SidecarFiles(in: track.path.parent)
        if let file = sidecars.find(for: track.path, endingIn: ["lrc"]) {
            do { candidates.append(try Lyrics(contentsOf: file, textDecoder: textDecoder)) } catch {
                self.error = "\(file.name): \(error.message)"
            }
        }
        if let file = sidecars.find(for: track.path, endingIn: Captions.fileExtensions) {
            // `ExhibitReader` reports errors in captions.
            captions = (try? Captions(TextFile(sidecar: file, textDecoder: textDecoder))) ?? Captions()
        }
        do {
            let tags = try TagReader(textDecoder: textDecoder).readWithoutPictures(track.path, keepsLyrics: true)
            chapters = track.span == nil ? tags.chapters : []
            for text in tags.lyrics where !candidates.contains(where: \.isTimed) {
                candidates.append(Lyrics(TextFile(Array(text.utf8))))
            }
        } catch {
            self.error = TactusError(error).message
        }
        let best = candidates.first(where: \.isTimed) ?? candidates.first { !$0.lines.isEmpty } ?? Lyrics()
        lyrics = track.span.map(best.clipped) ?? best
    }
}
