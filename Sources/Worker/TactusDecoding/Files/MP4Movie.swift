/// The `moov` box of an MP4 file and its tracks, from which the exact length and the chapters are read.
struct MP4Movie {
    struct Track {
        let box: MP4Box
        let id: Int64
        let isAudio: Bool
        /// The number of ticks per second.
        let timescale: Int64
        let durationTicks: Int64
    }

    let box: MP4Box
    let tracks: [Track]

    init?(_ file: MediaFile) throws(MediaError) {
        guard let box = try MP4Box(file).find("moov") else { return nil }
        var tracks: [Track] = []
        for track in try box.children("trak", limit: 64) {
            guard let header = try track.find("tkhd")?.bytes(), let media = try track.find("mdia", "mdhd")?.bytes(),
                let handler = try track.find("mdia", "hdlr")?.bytes(), media.fieldAfterDates > 0
            else { continue }
            tracks.append(
                Track(
                    box: track, id: header.fieldAfterDates, isAudio: handler.has("soun", at: 8),
                    timescale: media.fieldAfterDates,
                    durationTicks: media.bigEndian(at: 8 + 2 * media.timeSize, size: media.timeSize)))
        }
        self.box = box
        self.tracks = tracks
    }

    var audioTrack: Track? { tracks.first(where: \.isAudio) }

    /// Returns the number of packets in all tracks, from their sample size tables.
    func packetCount() throws(MediaError) -> Int64 {
        var count: Int64 = 0
        for track in tracks {
            guard let sizes = try track.box.find("mdia", "minf", "stbl", "stsz") else { continue }
            let header = try box.file.bytes(at: sizes.contents.lowerBound, count: 12)
            // A track with a fixed packet size is uncompressed. It is skipped, since FFmpeg indexes it in large groups.
            if header.bigEndian(at: 4, size: 4) == 0 { count += header.bigEndian(at: 8, size: 4) }
        }
        return count
    }

    /// Returns the audio track's length in ticks, after its edit list has removed priming and padding.
    func editedLength() throws(MediaError) -> Int64? {
        // The header of a fragmented file covers only its first fragment.
        guard let audioTrack, audioTrack.durationTicks > 0, try box.find("mvex") == nil else { return nil }
        guard let edits = try audioTrack.box.find("edts", "elst")?.bytes() else { return audioTrack.durationTicks }
        guard edits.bigEndian(at: 4, size: 4) == 1, let scale = try box.find("mvhd")?.bytes().fieldAfterDates, scale > 0
        else { return nil }
        let rest = audioTrack.durationTicks - edits.bigEndian(at: 8 + edits.timeSize, size: edits.timeSize)
        let tick = Double(audioTrack.timescale) / Double(scale)
        let edited = Double(edits.bigEndian(at: 8, size: edits.timeSize)) * tick
        guard rest > 0 else { return nil }
        // `edited` is often rounded to a millisecond, so the exact `rest` is used if it ends within one `tick`.
        return edited == 0 || edited + tick > Double(rest) ? rest : Int64(edited.rounded())
    }
}

extension [UInt8] {
    /// The size of a time field: 8 bytes in version 1 of a box, and otherwise 4.
    fileprivate var timeSize: Int { first == 1 ? 8 : 4 }

    /// The field after a header box's two dates: a timescale, or a track id.
    fileprivate var fieldAfterDates: Int64 { bigEndian(at: 4 + 2 * timeSize, size: 4) }
}
