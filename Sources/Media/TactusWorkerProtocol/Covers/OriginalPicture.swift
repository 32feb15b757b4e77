/// The bytes of a picture file, not decoded.
package struct OriginalPicture: Equatable, Sendable {
    package enum Format: String { case avif, bmp, gif, jpeg, png, webp }

    package let bytes: [UInt8]

    package init(bytes: [UInt8]) { self.bytes = bytes }

    /// The format, detected from the signature. The MIME type in a tag is often wrong.
    package var format: Format? {
        let signatures: [(text: String, offset: Int, format: Format)] = [
            ("PNG", 1, .png), ("GIF8", 0, .gif), ("WEBP", 8, .webp), ("ftypavif", 4, .avif), ("BM", 0, .bmp),
        ]
        if bytes.starts(with: [0xFF, 0xD8]) { return .jpeg }
        return signatures.first { bytes.dropFirst($0.offset).starts(with: $0.text.utf8) }?.format
    }

    package var mimeType: String? { format.map { "image/\($0.rawValue)" } }
}
