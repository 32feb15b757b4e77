import CEvdev
import TactusCore

/// A device and its events, in the text format of `evemu-record`.
package struct Recording: Equatable {
    package var device = DeviceDescription()
    /// The events, with non-decreasing times relative to the first.
    package var events: [RawEvent] = []

    package init(parsing text: String) throws(TactusError) {
        var reader = Reader()
        for (index, line) in text.lines.enumerated() {
            guard reader.read(line.trimmed) else {
                throw TactusError("line \(index + 1) is not in the evemu format: \(line.prefix(60))")
            }
        }
        guard !reader.device.name.isEmpty else {
            throw TactusError(
                "it describes no device; a recording starts with an N: line, as 'tactus touch record' writes")
        }
        device = reader.device
        events = reader.events
    }

    /// The lines that describe a device, which come before its events.
    package static func header(for device: DeviceDescription) -> [String] {
        var lines = [
            "# EVEMU 1.3", "N: \(device.name.printable)",
            "I: " + device.identity.map { hex($0, 4) }.joined(separator: " "),
        ]
        lines += maskLines("P:", device.properties)
        lines += maskLines("B: 00", Set(device.codes.keys).union([0]))
        for (type, codes) in device.codes.sorted(by: { $0.key < $1.key }) {
            lines += maskLines("B: \(hex(type, 2))", codes)
        }
        for (code, axis) in device.axes.sorted(by: { $0.key < $1.key }) {
            lines.append(
                "A: \(hex(code, 2)) \(axis.minimum) \(axis.maximum) \(axis.fuzz) \(axis.flat) \(axis.resolution)")
        }
        return lines
    }

    package static func line(for event: RawEvent) -> String {
        "E: \(event.time.seconds.formatted(decimals: 6)) \(hex(event.type, 4)) \(hex(event.code, 4)) \(event.value)"
            + "\t# \(RawEvent.name(type: Int(event.type), code: Int(event.code)))"
    }

    /// Formats `members` as a hexadecimal bit mask, with eight bytes after `prefix` on each line.
    private static func maskLines(_ prefix: String, _ members: Set<Int>) -> [String] {
        (0...(members.max() ?? 0) / 64).map { line in
            let bytes = (0..<8).map { byte in
                (0..<8).reduce(0) { members.contains(line * 64 + byte * 8 + $1) ? $0 | 1 << $1 : $0 }
            }
            return prefix + " " + bytes.map { hex($0, 2) }.joined(separator: " ")
        }
    }

    private static func hex(_ value: some BinaryInteger, _ digits: Int) -> String {
        let text = String(value, radix: 16)
        return String(repeating: "0", count: max(0, digits - text.count)) + text
    }
}

/// The state of the parser of the evemu format.
private struct Reader {
    var device = DeviceDescription()
    var events: [RawEvent] = []
    private var start: Duration?
    /// The number of capability-mask bytes read so far, by event type.
    private var maskLengths: [Int: Int] = [:]

    /// Parses one line, and returns whether it is valid.
    mutating func read(_ line: String) -> Bool {
        if line.isEmpty || line.hasPrefix("#") { return true }
        let rest = line.dropFirst(2)
        let words = rest.prefix { $0 != "#" }.split(whereSeparator: \.isWhitespace)
        switch line.prefix(2) {
        case "N:":
            // Some recordings describe their device twice.
            device = DeviceDescription(name: rest.trimmed)
            maskLengths = [:]
        case "I:":
            device.identity = words.compactMap { UInt16($0, radix: 16) }
            return device.identity.count == 4
        case "P:":
            guard let members = members(of: words[...], mask: -1) else { return false }
            device.properties.formUnion(members)
        case "B:":
            guard let type = words.first.flatMap({ UInt8($0, radix: 16) }).map({ Int($0) }),
                let members = members(of: words.dropFirst(), mask: type)
            else { return false }
            if type != EV_SYN, !members.isEmpty { device.codes[type, default: []].formUnion(members) }
        case "A:": return readAxis(words)
        case "E:": return readEvent(words)
        // LED and switch states are ignored.
        case "L:", "S:": break
        default: return false
        }
        return true
    }

    private mutating func members(of words: ArraySlice<Substring>, mask: Int) -> [Int]? {
        let bytes = words.compactMap { UInt8($0, radix: 16) }
        let first = maskLengths[mask, default: 0] * 8
        maskLengths[mask, default: 0] += bytes.count
        guard bytes.count == words.count, first + bytes.count * 8 <= Int(KEY_MAX) + 1 else { return nil }
        func isSet(_ bit: Int) -> Bool { bytes[bit / 8] & (1 << UInt8(bit % 8)) != 0 }
        return (0..<bytes.count * 8).filter(isSet).map { first + $0 }
    }

    /// Parses an `A:` line. The resolution field is optional, since version 1.2 of the format added it.
    private mutating func readAxis(_ words: [Substring]) -> Bool {
        let numbers = words.dropFirst().compactMap { Int32($0) }
        guard (5...6).contains(words.count), numbers.count == words.count - 1, let code = UInt8(words[0], radix: 16),
            code <= ABS_MAX
        else { return false }
        device.axes[Int(code)] = .init(
            minimum: numbers[0], maximum: numbers[1], fuzz: numbers[2], flat: numbers[3],
            resolution: numbers.dropFirst(4).first ?? 0)
        return true
    }

    private mutating func readEvent(_ words: [Substring]) -> Bool {
        let clock = words.first?.split(separator: ".", omittingEmptySubsequences: false) ?? []
        guard words.count == 4, clock.count == 2, let seconds = UInt32(clock[0]), let microseconds = UInt32(clock[1]),
            let type = UInt16(words[1], radix: 16), let code = UInt16(words[2], radix: 16), let value = Int32(words[3])
        else { return false }
        let time = Duration.seconds(seconds) + .microseconds(microseconds)
        let start = start ?? time
        self.start = start
        events.append(
            RawEvent(time: max(time - start, events.last?.time ?? .zero), type: type, code: code, value: value))
        return true
    }
}
