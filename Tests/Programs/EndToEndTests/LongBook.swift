/// An audiobook that no encoder has to spend hours on: one silent AAC packet, over and over.
enum LongBook {
    /// - Parameter short: A silent mono M4B at 44.1 kHz from ffmpeg, which lends its packet and its headers.
    static func m4b(hours: Int, like short: [UInt8]) -> [UInt8] {
        func words(_ numbers: Int...) -> [UInt8] {
            numbers.flatMap { number in [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) } }
        }
        func number(_ bytes: ArraySlice<UInt8>) -> Int { bytes.reduce(0) { $0 << 8 | Int($1) } }
        func box(_ name: String, _ parts: [UInt8]...) -> [UInt8] {
            parts.reduce(into: words(parts.reduce(8) { $0 + $1.count }) + name.utf8) { $0.append(contentsOf: $1) }
        }
        func taken(_ name: String) -> [UInt8] {
            let start = (short.ranges(of: name.utf8).last?.lowerBound ?? 4) - 4
            return Array(short[start...].prefix(number(short[start..<start + 4])))
        }
        func repeated(_ bytes: [UInt8], _ count: Int) -> [UInt8] {
            var all = bytes
            while all.count < bytes.count * count { all += all }
            all.removeLast(all.count - bytes.count * count)
            return all
        }
        let (count, size, start) = (hours * 155_000, number(taken("stsz").suffix(4)), taken("ftyp"))
        let chunks = (0..<count / 1000).flatMap { words(start.count + 8 + $0 * 1000 * size) }
        let tables = box(
            "stbl", taken("stsd"), box("stts", words(0, 1, count, 1024)), box("stsc", words(0, 1, 1, 1000, 1)),
            box("stsz", words(0, 0, count), repeated(words(size), count)), box("stco", words(0, count / 1000), chunks))
        let media = box(
            "mdia", box("mdhd", words(1 << 24, 0, 0, 0, 0, 44100, count >> 22, count << 10, 0x55C4_0000)),
            box("hdlr", words(0, 0), Array("soun".utf8), words(0, 0, 0, 0)),
            box("minf", taken("smhd"), taken("dinf"), tables))
        let milliseconds = words(count * 1_024_000 / 44100)
        var (movie, track) = (taken("mvhd"), taken("tkhd"))
        movie.replaceSubrange(24..<28, with: milliseconds)
        track.replaceSubrange(28..<32, with: milliseconds)
        let edits = box("edts", box("elst", words(0, 1), milliseconds, words(0, 0x10000)))
        return start + box("mdat", repeated(Array(taken("mdat").suffix(size)), count))
            + box("moov", movie, box("trak", track, edits, media))
    }
}
