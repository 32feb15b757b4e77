import TactusCore

/// A value with a binary encoding. The saved queue stores these encodings, so they must never change. Malformed bytes
/// decode as nil.
package protocol BinaryCodable: Equatable {
    var binaryForm: [UInt8] { get }
    init?(binaryForm: ArraySlice<UInt8>)
}

extension String: BinaryCodable {
    package var binaryForm: [UInt8] { Array(utf8) }
    package init(binaryForm: ArraySlice<UInt8>) { self.init(decoding: binaryForm, as: UTF8.self) }
}

extension Path: BinaryCodable {
    package var binaryForm: [UInt8] { bytes }
    package init(binaryForm: ArraySlice<UInt8>) { self.init(bytes: binaryForm) }
}

/// An integer is encoded as decimal text.
extension Int: BinaryCodable {
    package var binaryForm: [UInt8] { description.binaryForm }
    package init?(binaryForm: ArraySlice<UInt8>) { self.init(String(binaryForm: binaryForm)) }
}

/// A time in seconds is encoded as the eight bytes of a little-endian double.
extension Double: BinaryCodable {
    package var binaryForm: [UInt8] { Swift.withUnsafeBytes(of: bitPattern.littleEndian, Array.init) }

    package init?(binaryForm: ArraySlice<UInt8>) {
        self.init(bitPattern: binaryForm.reversed().reduce(0) { $0 << 8 | UInt64($1) })
        guard binaryForm.count == 8, (0...1e9).contains(self) else { return nil }
    }
}

/// A span is encoded as its start, followed by its end if it has one.
extension Track.Span: BinaryCodable {
    package var binaryForm: [UInt8] { start.binaryForm + (end?.binaryForm ?? []) }

    package init?(binaryForm: ArraySlice<UInt8>) {
        guard let start = Double(binaryForm: binaryForm.prefix(8)) else { return nil }
        self.init(start: start, end: Double(binaryForm: binaryForm.dropFirst(8)))
    }
}

/// A key is encoded as its volume, a zero byte and its relative path.
extension Track.Key: BinaryCodable {
    package var binaryForm: [UInt8] { (volume + "\0").binaryForm + relativePath.bytes }

    package init?(binaryForm: ArraySlice<UInt8>) {
        guard let zero = binaryForm.firstIndex(of: 0) else { return nil }
        self.init(
            volume: String(binaryForm: binaryForm[..<zero]), relativePath: Path(binaryForm: binaryForm[(zero + 1)...]))
    }
}

/// An origin is encoded as its provider, a space and its kind.
extension Track.Origin: BinaryCodable {
    package var binaryForm: [UInt8] { "\(provider.rawValue) \(kind.rawValue)".binaryForm }

    package init?(binaryForm: ArraySlice<UInt8>) {
        let names = binaryForm.split(separator: UInt8(ascii: " ")).map { String(binaryForm: $0) }
        guard names.count == 2, let kind = MediaKind(rawValue: names[1]) else { return nil }
        self.init(provider: ProviderID(rawValue: names[0]), kind: kind)
    }
}

/// Tags are encoded as two fields each: the name, then the text. Decoding skips unknown tags.
extension [Tag: String]: BinaryCodable {
    package var binaryForm: [UInt8] {
        Tag.allCases.reduce(into: []) { bytes, tag in
            guard let text = self[tag] else { return }
            bytes.append(field: tag.rawValue.binaryForm)
            bytes.append(field: text.binaryForm)
        }
    }

    package init(binaryForm: ArraySlice<UInt8>) {
        self.init()
        var rest = binaryForm
        while let name: String = rest.takeField(), let text: String = rest.takeField() {
            if let tag = Tag(rawValue: name) { self[tag] = text }
        }
    }
}
