import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// An audio file, with the entries of the CUE sheet that split it into tracks.
struct CueImage {
    let file: Path
    let sheet: CueSheet
    let entries: [CueSheet.Entry]

    /// Parses the CUE sheet at `path`. Returns an image for each file that it names, in order, and the sheet's errors.
    static func images(in path: Path, textDecoder: TextDecoder, finder: FileFinder) -> (
        images: [CueImage], errors: [Message]
    ) {
        let sheet: CueSheet
        do { sheet = try CueSheet(contentsOf: path, textDecoder: textDecoder) } catch { return ([], [error.message]) }
        var errors: [Message] = sheet.entries.filter { $0.start == nil }.map {
            "track \($0.number) has no INDEX 01 with a time as MM:SS:FF"
        }
        var groups: [[CueSheet.Entry]] = []
        for entry in sheet.entries where entry.start != nil {
            if groups.last?.last?.file == entry.file {
                groups[groups.count - 1].append(entry)
            } else {
                groups.append([entry])
            }
        }
        // In a sheet with one file for each track, a file is played whole, including its pregap.
        for index in groups.indices where groups.count > 1 && groups[index].count == 1 { groups[index][0].start = 0 }
        let images = groups.compactMap { entries -> CueImage? in
            // The image may have been renamed or converted from WAV since the sheet was written.
            let names = [Path(entries[0].file)] + (groups.count == 1 ? [path.stem, path.name] : [])
            guard let file = names.lazy.compactMap({ finder.audioFile(like: $0, from: path.parent) }).first else {
                errors.append("it names \"\(entries[0].file)\", which is not there")
                return nil
            }
            return CueImage(file: file, sheet: sheet, entries: entries)
        }
        return (images, errors)
    }

    /// Returns the image for the CUE sheet in the `tags` of `file`, or nil unless that sheet has several tracks in one
    /// file.
    static func embedded(in file: Path, tags: FileTags) -> CueImage? {
        guard let text = tags.cueSheet, let sheet = try? CueSheet(TextFile(Array(text.utf8))) else { return nil }
        let entries = sheet.entries.filter { $0.start != nil }
        // Some rippers leave the whole disc's sheet in each of its tracks.
        let isImage = Set(entries.map(\.file)).count == 1 && entries.last?.start ?? 0 < tags.duration ?? .infinity
        return entries.count > 1 && isImage ? CueImage(file: file, sheet: sheet, entries: entries) : nil
    }

    /// Splits `whole` into the sheet's tracks. Each ends where the next starts, so that playback is gapless.
    func split(_ whole: CatalogueTrack, reportError: (Message) -> Void) -> [CatalogueTrack] {
        var validEntries: [(entry: CueSheet.Entry, start: Double)] = []
        for entry in entries {
            guard let start = entry.start, start > validEntries.last?.start ?? -1,
                start < whole.track.duration ?? .infinity
            else {
                reportError("track \(entry.number) starts out of order, or after the end of \(file.name)")
                continue
            }
            validEntries.append((entry, start))
        }
        let ends = validEntries.dropFirst().map { Optional($0.start) } + [nil]
        return zip(validEntries, ends).map { cue, end in
            var part = whole
            applyTags(&part, as: cue.entry)
            part.track.span = cue.start == 0 && end == nil ? nil : Track.Span(start: cue.start, end: end)
            part.track.duration = (end ?? whole.track.duration).map { $0 - cue.start }
            return part
        }
    }

    /// Overwrites the tags of `part` with those that `entry` has.
    func applyTags(_ part: inout CatalogueTrack, as entry: CueSheet.Entry) {
        let normalize = DirectoryContext.normalizeTag
        let track = part.track
        part.track.title = normalize(entry.title) ?? (entries.count == 1 ? track.title : "Track \(entry.number)")
        part.track.artist = normalize(entry.artist) ?? track.artist
        part.track.album = normalize(entry.album) ?? track.album
        part.track.albumArtist = normalize(entry.albumArtist) ?? track.albumArtist
        for (list, credit) in Tag.artistLists where part.track[credit] != track[credit] { part.track[list] = nil }
        part.track.genre = normalize(entry.genre) ?? track.genre
        part.track.date = normalize(entry.date) ?? track.date
        part.track.number = entry.number
        part.track.disc =
            sheet.disc ?? track.disc
            ?? [part.track.album, file.stem.description].lazy.compactMap { $0.flatMap(DiscName.init) }.first?.number
        part.track[.composer] = normalize(entry.composer) ?? track[.composer]
    }
}
