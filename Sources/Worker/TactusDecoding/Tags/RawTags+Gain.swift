import Glibc

/// Gains that are kept in a stream's header rather than in a tag.
extension RawTags {
    func readOpusGain(in header: [UInt8]) {
        guard header.has("OpusHead") else { return }
        outputGain = Double(Int16(truncatingIfNeeded: header.littleEndian(at: 16, size: 2))) / 256
    }

    /// Reads the track gain that LAME stores in the first frame, unless a tag has a gain.
    func readLAMEGain(in file: MediaFile) throws(MediaError) {
        guard values("REPLAYGAIN_TRACK_GAIN").isEmpty, values("REPLAYGAIN_ALBUM_GAIN").isEmpty else { return }
        let frame = try file.bytes(at: Container.endOfID3Tags(in: file), count: 200)
        let headerOffset = frame.xingHeaderOffset.map { $0 + 120 }
        guard let headerOffset, frame.has("LAME", at: headerOffset) else { return }
        // The field has 3 bits for the gain's type, 3 for its origin, a sign bit, and 9 for tenths of a decibel.
        let peak = frame.bigEndian(at: headerOffset + 11, size: 4)
        let field = frame.bigEndian(at: headerOffset + 15, size: 2)
        // LAME writes the maximum, 51 dB, for silence, so that value is ignored.
        guard field >> 13 == 1, field >> 10 & 7 != 0, field & 0x1FF < 510 else { return }
        add(gain: Double(field & 0x1FF) / (field & 0x200 == 0 ? 10 : -10), peak: Double(peak) / 0x1p23, of: "TRACK")
    }

    /// Reads the gains in Musepack 8's second packet, which TagLib ignores. They are in 256ths of a decibel.
    func readMusepackGain(in file: MediaFile) throws(MediaError) {
        let header = try file.bytes(at: Container.endOfID3Tags(in: file), count: 64)
        let headerOffset = 4 + Int(header.bigEndian(at: 6, size: 1))
        guard header.has("RG\u{C}\u{1}", at: headerOffset) else { return }
        for (scope, offset) in [("TRACK", headerOffset + 4), ("ALBUM", headerOffset + 8)] {
            let loudness = header.bigEndian(at: offset, size: 2)
            let peak = header.bigEndian(at: offset + 2, size: 2)
            guard loudness != 0 else { continue }
            add(
                gain: 64.82 - Double(loudness) / 256, peak: peak == 0 ? 0 : pow(10, Double(peak) / 5120) / 32768,
                of: scope)
        }
    }

    private func add(gain: Double, peak: Double, of scope: String) {
        add(String(gain), for: "REPLAYGAIN_\(scope)_GAIN", tag: tags.count)
        add(String(peak), for: "REPLAYGAIN_\(scope)_PEAK", tag: tags.count)
    }
}
