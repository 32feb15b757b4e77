import TactusCore
import TactusMedia
import TactusText

/// Chapters that are kept in text tags, or that TagLib does not read.
extension RawTags {
    /// TagLib's name for the tag that stores the chapters of OverDrive audiobooks.
    static let overDriveKey = "OVERDRIVE MEDIAMARKERS"

    /// The chapters in Vorbis comments: `CHAPTER001=00:12:30.500` and `CHAPTER001NAME`.
    var commentChapters: [Chapter] {
        Set(tags.lazy.flatMap(\.keys).filter { $0.utf8.starts(with: "CHAPTER".utf8) }).sorted().compactMap { key in
            guard key.last?.isNumber == true,
                let start = values(key).first.flatMap(Self.parseSeconds)
            else { return nil }
            return Chapter(title: values(key + "NAME").first ?? "", start: start)
        }
    }

    /// The chapters in `<Markers><Marker><Name>One</Name><Time>0:00.000</Time></Marker></Markers>`. Publishers do not
    /// always escape the names, so an XML parser would reject some books.
    var overDriveChapters: [Chapter] {
        var chapters: [Chapter] = []
        var title = ""
        var start: Double?
        for element in (values(Self.overDriveKey).first ?? "").utf8.split(separator: UInt8(ascii: "<")) {
            let (name, content) = String(decoding: element, as: UTF8.self).cut(at: ">")
            switch name.lowercased() {
            case "name": title = content.decodingEntities.trimmed
            case let cdata where cdata.hasPrefix("![cdata["): title = String(name.dropFirst(8).dropLast(2))
            case "time": start = Self.parseSeconds(content)
            case "/marker":
                if let start = start.take() { chapters.append(Chapter(title: title, start: start)) }
                title = ""
            default: break
            }
        }
        return chapters
    }

    /// Whether the header of the WMA file `file` has a marker object. FFmpeg is loaded only for those that do.
    static func hasASFMarkers(_ file: MediaFile) throws(MediaError) -> Bool {
        let markerGUIDPrefix: [UInt8] = [0x01, 0xCD, 0x87, 0xF4, 0x51, 0xA9, 0xCF, 0x11]
        var offset: Int64 = 30
        for _ in 0..<min(64, try file.bytes(at: 24, count: 4).littleEndian(at: 0, size: 4)) {
            let header = try file.bytes(at: offset, count: 24)
            if header.starts(with: markerGUIDPrefix) { return true }
            offset += header.littleEndian(at: 16, size: 4)
        }
        return false
    }

    private static func parseSeconds(_ text: String) -> Double? { Timestamp.parseSeconds(text.utf8) ?? Double(text) }
}
