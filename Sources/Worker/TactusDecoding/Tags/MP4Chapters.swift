import TactusMedia
import TactusText

extension MP4Movie {
    /// Returns the chapters in Apple's text track, or else those in Nero's list.
    func chapters(textDecoder: TextDecoder) throws(MediaError) -> [Chapter] {
        let references = try audioTrack?.box.find("tref", "chap")?.table(columns: 1, skipping: 0) ?? []
        for track in tracks where references.contains([track.id]) {
            guard try track.box.find("mdia", "hdlr")?.bytes().has("vide", at: 8) == false else { continue }
            let chapters = try Self.chapters(in: track, textDecoder: textDecoder)
            if !chapters.isEmpty { return chapters }
        }
        return try neroChapters(textDecoder: textDecoder)
    }

    /// Returns the chapters of a text track, in which each sample is a title and lasts as long as its chapter.
    private static func chapters(in track: Track, textDecoder: TextDecoder) throws(MediaError) -> [Chapter] {
        guard let tables = try track.box.find("mdia", "minf", "stbl") else { return [] }
        let runs = try tables.find("stts")?.table(columns: 2) ?? []
        let lengths = runs.lazy.flatMap { repeatElement($0[1], count: Int($0[0])) }
        var chapters: [Chapter] = []
        var start: Int64 = 0
        for (offset, length) in zip(try sampleOffsets(in: tables), lengths) {
            let count = try tables.file.bytes(at: offset, count: 2).bigEndian(at: 0, size: 2)
            let title = textDecoder.decodeFile(try tables.file.bytes(at: offset + 2, count: Int(count)))
            chapters.append(Chapter(title: title, start: Double(start) / Double(track.timescale)))
            start += length
        }
        return chapters
    }

    private static func sampleOffsets(in tables: MP4Box) throws(MediaError) -> [Int64] {
        guard let sizes = try tables.find("stsz")?.bytes() else { return [] }
        let short = try tables.find("stco")?.table(columns: 1)
        let long = try tables.find("co64")?.table(columns: 1, size: 8)
        var runs = try tables.find("stsc")?.table(columns: 3)[...] ?? []
        let sharedSize = sizes.bigEndian(at: 4, size: 4)
        var samplesInChunk: Int64 = 0
        var offsets: [Int64] = []
        for (number, chunk) in zip(Int64(1)..., short ?? long ?? []) {
            if runs.first?[0] == number { samplesInChunk = runs.removeFirst()[1] }
            var offset = min(chunk[0], tables.file.size)
            for _ in 0..<min(Int(samplesInChunk), FileTags.chapterLimit - offsets.count) {
                let size = sharedSize > 0 ? sharedSize : sizes.bigEndian(at: 12 + 4 * offsets.count, size: 4)
                offsets.append(offset)
                offset += size
            }
        }
        return offsets
    }

    private func neroChapters(textDecoder: TextDecoder) throws(MediaError) -> [Chapter] {
        guard let list = try box.find("udta", "chpl")?.bytes() else { return [] }
        var chapters: [Chapter] = []
        var offset = list.first == 0 ? 5 : 9
        while offset + 9 <= list.count {
            let title = Array(list.dropFirst(offset + 9).prefix(Int(list[offset + 8])))
            let start = Double(list.bigEndian(at: offset, size: 8)) / 1e7
            chapters.append(Chapter(title: textDecoder.decode(title), start: start))
            offset += 9 + title.count
        }
        return chapters
    }
}
