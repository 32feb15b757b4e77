import CTagLib
import Glibc
import TactusCore
import TactusMedia
import TactusText

/// The tags, chapters, picture and audio properties of a file, as stored.
final class RawTags {
    /// Content that is dropped unless it is requested, to save memory.
    enum Extra { case picture, lyrics, everyTag }

    /// The values of each tag in the file by TagLib's property name, with the most trusted tag first.
    var tags: [[String: [String]]] = []
    var chapters: [Chapter] = []
    var hasPicture = false
    /// The front cover, or else the first picture. It is stored only if `extra` is `.picture`.
    var picture: (bytes: [UInt8], isFrontCover: Bool)?
    var duration: Double?
    var rate: Int?
    var channels: Int?
    var bits: Int?
    /// The gain in decibels that every Opus decoder applies before any ReplayGain.
    var outputGain = 0.0

    let extra: Extra?
    /// The source of the bytes that TagLib asks for.
    private var reader: ByteReader
    private let textDecoder: TextDecoder
    private var isOgg = false
    private var readError: MediaError?

    init(_ file: MediaFile, textDecoder: TextDecoder, keeping extra: Extra?) throws(MediaError) {
        let container = try Container(of: file)
        reader = file.read
        self.textDecoder = textDecoder
        self.extra = extra
        isOgg = container.isOgg
        // FFmpeg is slower and larger, so it reads only the files that TagLib does not support or rejects.
        if [.dsf, .dsdiff].contains(container), let dsd = try DSDFile(file) {
            read(dsd, in: file)
            if dsd.audioRange == nil { readAudio(from: try Demuxer(file, container: container)) }
        } else if let format = container.tagLibFormat, readWithTagLib(format, size: file.size) {
            if container == .mp4 { chapters = try MP4Movie(file)?.chapters(textDecoder: textDecoder) ?? [] }
            if container == .asf, try Self.hasASFMarkers(file) {
                chapters = (try? Demuxer(file, container: container))?.chapters ?? []
            }
            // TagLib reports no audio properties for a truncated file.
            if rate == nil, let demuxer = try? Demuxer(file, container: container) { readAudio(from: demuxer) }
            if container == .mpeg { try readLAMEGain(in: file) }
            if container == .musepack8 { try readMusepackGain(in: file) }
            if container == .opus { readOpusGain(in: try file.bytes(at: 28, count: 19)) }
        } else if readError == nil {
            readWithFFmpeg(try Demuxer(file, container: container))
        }
        if let readError { throw readError }
        // OverDrive markers replace a single chapter, since converters add one that spans the whole file.
        if chapters.count <= 1, case let markers = overDriveChapters, markers.count > chapters.count {
            chapters = markers
        }
        if chapters.isEmpty { chapters = commentChapters }
    }

    /// Reads a tag that is in memory and not part of a file.
    init(_ bytes: [UInt8], format: TagLibFormat, textDecoder: TextDecoder) {
        reader = bytes.read
        self.textDecoder = textDecoder
        extra = nil
        _ = readWithTagLib(format, size: Int64(bytes.count))
    }

    /// Sets `duration` to that of all links of `file`, if that is a chained Ogg file. TagLib measures only one.
    func measureChainDuration(of file: MediaFile) {
        guard isOgg, let links = try? file.findOggLinks(progress: { true }), links.count > 1,
            let chain = try? OggDecoder(file, progress: { true }), let frames = chain.frameCount
        else { return }
        duration = Double(frames) / Double(chain.format.rate)
    }

    /// Returns the values of `key` in the first tag that has any.
    func values(_ key: String) -> [String] {
        for tag in tags { if let values = tag[key] { return values } }
        return []
    }

    func add(_ value: String, for key: String, tag: Int) {
        while tags.count <= tag { tags.append([:]) }
        // ID3 names the instrument in the key, where Vorbis comments put it after the name.
        if key.hasPrefix("PERFORMER:") {
            return add("\(value) (\(key.cut(at: ":").tail.lowercased()))", for: "PERFORMER", tag: tag)
        }
        // Lyrics have keys such as LYRICS and UNSYNCEDLYRICS, and ID3 appends a description.
        let isLyrics = extra == .lyrics && key.cut(at: ":").head.hasSuffix("LYRICS")
        let isRequested = extra == .everyTag && tags[tag].count < FileTags.commentLimit
        guard isLyrics || isRequested || FileTags.keys.contains(key) || key.hasPrefix("CHAPTER") else { return }
        let key = isLyrics ? "LYRICS" : key
        let limit =
            isLyrics || key == "CUESHEET" || key == Self.overDriveKey ? FileTags.longTextLimit : FileTags.textLimit
        let value = value.utf8.count > limit ? String(value.trimmed.unicodeScalars.prefix(limit)) : value.trimmed
        if !value.isEmpty { Self.append(value, to: &tags[tag][key, default: []]) }
    }

    private static func append(_ value: String, to values: inout [String]) {
        if values.count < FileTags.valueLimit, !values.contains(value) { values.append(value) }
    }

    func add(picture bytes: UnsafeRawBufferPointer, isFrontCover: Bool) {
        hasPicture = true
        guard extra == .picture, picture == nil || isFrontCover && picture?.isFrontCover == false else { return }
        picture = (Array(bytes), isFrontCover)
    }

    /// Reads a DSF or DSDIFF file. TagLib 1 supports neither, so it is given only the ID3 tag.
    private func read(_ dsd: DSDFile, in file: MediaFile) {
        if let tag = dsd.id3 {
            let slice = file.slice(tag)
            reader = slice.read
            _ = readWithTagLib(.mpeg, size: slice.size)
        }
        let lastTag = tags.count
        for (key, text) in dsd.texts { add(textDecoder.decode(text), for: key, tag: lastTag) }
        // The PCM rate after conversion, which yields one sample for every 8 DSD bits.
        rate = dsd.rate / 8
        channels = dsd.channels
        bits = nil
        duration = Double(dsd.length) * 8 / Double(dsd.rate)
    }

    private func readWithTagLib(_ format: TagLibFormat, size: Int64) -> Bool {
        var visitor = TagLibVisitor(
            context: Unmanaged.passUnretained(self).toOpaque(),
            read: { tags, offset, buffer, count in
                unretained(tags, as: RawTags.self).read(at: offset, into: .init(start: buffer, count: count))
            },
            decode_text: { tags, bytes, count in
                let bytes = UnsafeBufferPointer(start: bytes, count: count)
                return strdup(unretained(tags, as: RawTags.self).textDecoder.decode(bytes))
            },
            field: { tags, tag, key, value in
                unretained(tags, as: RawTags.self).add(String(cString: value), for: String(cString: key), tag: Int(tag))
            },
            picture: { tags, isFrontCover, bytes, count in
                unretained(tags, as: RawTags.self).add(
                    picture: .init(start: bytes, count: count), isFrontCover: isFrontCover)
            },
            chapter: { tags, start, title in
                let chapter = Chapter(title: String(cString: title), start: Double(start) / 1000)
                unretained(tags, as: RawTags.self).chapters.append(chapter)
            })
        var audio = TagLibAudio()
        guard tactus_taglib_visit(format, size, &visitor, &audio) else { return false }
        func known(_ value: Int32) -> Int? { value > 0 ? Int(value) : nil }
        duration = known(audio.milliseconds).map { Double($0) / 1000 }
        rate = known(audio.rate)
        channels = known(audio.channels)
        bits = known(audio.bits)
        return true
    }

    private func read(at offset: Int64, into buffer: UnsafeMutableRawBufferPointer) -> Int {
        do {
            return try reader(offset, buffer)
        } catch {
            readError = error
            return 0
        }
    }
}

extension Container {
    fileprivate var tagLibFormat: TagLibFormat? {
        switch self {
        case .aiff: .aiff
        case .ape: .ape
        case .asf: .asf
        case .flac: .flac
        case .mp4: .mp4
        case .mpeg: .mpeg
        case .musepack7, .musepack8: .musepack
        case .oggFLAC: .oggFlac
        case .opus: .opus
        case .speex: .speex
        case .trueAudio: .trueAudio
        case .vorbis: .vorbis
        case .wav: .wav
        case .wavPack: .wavPack
        case .ac3, .adts, .caf, .dsdiff, .dsf, .matroska, .ogg, .rf64, .tak, .wave64: nil
        }
    }
}
