import FoundationEssentials

/// A parser for shairport-sync's metadata pipe, whose items have a fixed form that only resembles XML:
///
///     <item><type>636f7265</type><code>6d696e6d</code><length>2</length>
///     <data encoding="base64">
///     SGk=</data></item>
package struct AirPlayMetadataParser: Sendable {
    /// A change that the sender has reported.
    package enum Event: Equatable, Sendable {
        case began, ended
        /// shairport-sync has exited. The pipe's reader reports this, not the parser.
        case pipeClosed
        case sender(String)
        /// A new track. A `nil` field is absent, and replaces the previous value.
        case song(title: String?, artist: String?, album: String?, duration: Double?)
        /// The cover image, which is empty if there is none.
        case picture(Data)
        case progress(position: Double, duration: Double)
        /// The sender's volume, from 0 to 1.
        case volume(Double)
    }

    /// The size above which an item is discarded. It allows for a picture of 6 MB.
    private static let maxItemLength = 8 << 20
    private static let itemTerminator = Array("</item>".utf8)

    private var buffer: [UInt8] = []
    private var fields: [String: Data] = [:]

    package init() {}

    /// Parses `bytes`, which may be split at any offset, and returns the events that they complete.
    package mutating func parse(_ bytes: [UInt8]) -> [Event] {
        var events = [Event]()
        var start = 0
        var searched = max(0, buffer.count - Self.itemTerminator.count)
        buffer += bytes
        while let end = buffer[searched...].firstRange(of: Self.itemTerminator) {
            if let (code, data) = Self.item(in: buffer[start..<end.lowerBound]), let event = makeEvent(code, data) {
                events.append(event)
            }
            start = end.upperBound
            searched = end.upperBound
        }
        if start > 0 { buffer = Array(buffer[start...]) }
        if buffer.count > Self.maxItemLength { buffer = [] }
        return events
    }

    private static func item(in bytes: ArraySlice<UInt8>) -> (code: String, data: Data)? {
        func text(after tag: String) -> ArraySlice<UInt8>? {
            bytes.prefix(200).firstRange(of: tag.utf8).map {
                bytes[$0.upperBound...].prefix { $0 != UInt8(ascii: "<") }
            }
        }
        guard let digits = text(after: "<code>"), let code = UInt32(String(decoding: digits, as: UTF8.self), radix: 16)
        else { return nil }
        let encoded = text(after: "\"base64\">")?.filter { $0 > UInt8(ascii: " ") } ?? []
        let name = withUnsafeBytes(of: code.bigEndian) { String(decoding: $0, as: UTF8.self) }
        return (encoded.isEmpty ? Data() : Data(base64Encoded: Data(encoded))).map { (name, $0) }
    }

    private mutating func makeEvent(_ code: String, _ data: Data) -> Event? {
        func text(_ data: Data) -> String { String(decoding: data.prefix(2048), as: UTF8.self) }
        switch code {
        case "pbeg": return .began
        case "pend": return .ended
        case "snam": return .sender(text(data))
        case "PICT": return .picture(data)
        case "mdst": fields = [:]
        case "minm", "asar", "asal", "astm": fields[code] = Data(data.prefix(2048))
        case "mden":
            let milliseconds = fields["astm"]?.prefix(4).reduce(0) { $0 * 256 + Double($1) }
            return .song(
                title: fields["minm"].map(text), artist: fields["asar"].map(text), album: fields["asal"].map(text),
                duration: milliseconds.map { $0 / 1000 })
        case "pvol":
            // The level is -30 to 0 dB, or -144 for mute.
            let level = Double(text(data).prefix { $0 != "," })
            return level.flatMap { $0.isFinite ? .volume(max(0, min(1, 1 + $0 / 30))) : nil }
        case "prgr":
            // The RTP timestamps of the start, the current position and the end, which wrap around.
            let timestamps = text(data).split(separator: "/").compactMap { UInt32($0) }
            guard timestamps.count == 3 else { return nil }
            func seconds(to timestamp: UInt32) -> Double {
                max(0, Double(Int32(bitPattern: timestamp &- timestamps[0])) / 44100)
            }
            return .progress(position: seconds(to: timestamps[1]), duration: seconds(to: timestamps[2]))
        default: break
        }
        return nil
    }
}
