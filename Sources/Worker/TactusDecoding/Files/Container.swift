/// The kinds of audio file that Tactus opens. This list is also FFmpeg's allow-list.
package enum Container: CaseIterable, Sendable {
    case ac3, adts, aiff, ape, asf, caf, dsdiff, dsf, flac, matroska, mp4, mpeg, musepack7, musepack8
    case ogg, oggFLAC, opus, rf64, speex, tak, trueAudio, vorbis, wav, wave64, wavPack

    private static let signatures: [(text: StaticString, offset: Int, container: Container)] = [
        ("fLaC", 0, .flac), ("ftyp", 4, .mp4), ("moov", 4, .mp4), ("MAC ", 0, .ape), ("wvpk", 0, .wavPack),
        ("RF64", 0, .rf64), ("BW64", 0, .rf64), ("WAVE", 8, .wav), ("AIFF", 8, .aiff), ("AIFC", 8, .aiff),
        ("MP+", 0, .musepack7), ("MPCK", 0, .musepack8), ("TTA1", 0, .trueAudio), ("tBaK", 0, .tak),
        ("caff", 0, .caf), ("DSD ", 0, .dsf), ("FRM8", 0, .dsdiff), ("riff.", 0, .wave64),
    ]
    private static let binarySignatures: [(bytes: [UInt8], container: Container)] = [
        ([0x30, 0x26, 0xB2, 0x75], .asf), ([0x1A, 0x45, 0xDF, 0xA3], .matroska), ([0x0B, 0x77], .ac3),
    ]
    private static let oggSignatures: [(text: StaticString, container: Container)] = [
        ("\u{1}vorbis", .vorbis), ("OpusHead", .opus), ("\u{7F}FLAC", .oggFLAC), ("Speex", .speex),
    ]

    init(of file: MediaFile) throws(MediaError) {
        let start = try Self.endOfID3Tags(in: file)
        let head = try file.bytes(at: start, count: 320)
        if head.has("OggS") {
            let firstPacket = 27 + Int(head.bigEndian(at: 26, size: 1))
            self = Self.oggSignatures.first { head.has($0.text, at: firstPacket) }?.container ?? .ogg
        } else if let match = Self.signatures.first(where: { head.has($0.text, at: $0.offset) }) {
            self = match.container
        } else if let match = Self.binarySignatures.first(where: { head.starts(with: $0.bytes) }) {
            self = match.container
        } else if let frame = try FrameHeader.first(in: file, from: start) {
            self = frame.container
        } else if try file.bytes(at: file.size - 128, count: 3).has("TAG") || start > 0 {
            self = .mpeg
        } else {
            throw .notAudio
        }
    }

    /// The name of FFmpeg's demuxer.
    var demuxerName: String {
        switch self {
        case .ac3: "ac3"
        case .adts: "aac"
        case .aiff: "aiff"
        case .ape: "ape"
        case .asf: "asf"
        case .caf: "caf"
        case .dsdiff: "iff"
        case .dsf: "dsf"
        case .flac: "flac"
        case .matroska: "matroska"
        case .mp4: "mov"
        case .mpeg: "mp3"
        case .musepack7: "mpc"
        case .musepack8: "mpc8"
        case .ogg, .oggFLAC, .opus, .speex, .vorbis: "ogg"
        case .rf64, .wav: "wav"
        case .tak: "tak"
        case .trueAudio: "tta"
        case .wave64: "w64"
        case .wavPack: "wv"
        }
    }

    /// Whether the format has no seek index, so that seeking needs a `PacketIndex`.
    var lacksIndex: Bool { [.ac3, .adts, .wavPack].contains(self) }

    var isOgg: Bool { demuxerName == "ogg" }

    /// Whether a WAV file is shorter than its header states, which FFmpeg ignores.
    func isTruncated(_ file: MediaFile) throws(MediaError) -> Bool {
        guard self == .wav else { return false }
        let declared = try file.bytes(at: 4, count: 4).littleEndian(at: 0, size: 4)
        // A program writing to a pipe cannot know the size, and writes a placeholder of 0x7FFF0000 or more.
        return declared < 0x7FFF_0000 && declared > file.size + 64
    }

    static func endOfID3Tags(in file: MediaFile) throws(MediaError) -> Int64 {
        var offset: Int64 = 0
        for _ in 0..<16 {
            guard let length = try file.bytes(at: offset, count: 10).getID3Length(at: 0) else { break }
            offset += Int64(length)
        }
        return offset
    }
}

extension [UInt8] {
    /// Returns the length, with header and footer, of the ID3v2 tag at `offset`, or nil if no tag starts there.
    func getID3Length(at offset: Int) -> Int? {
        guard offset + 10 <= count, has("ID3", at: offset) else { return nil }
        return Int(syncsafeInteger(at: offset + 6)) + (self[offset + 5] & 0x10 == 0 ? 10 : 20)
    }
}
