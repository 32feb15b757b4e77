import CQREncode

/// The modules of a QR code, for a renderer to draw.
package struct QRCode: Equatable {
    /// The width of the quiet zone that must surround the code, in modules.
    package static let margin = 4

    /// Whether each module is dark, row by row. It is empty if the text is too long to encode.
    package private(set) var rows: [[Bool]] = []

    package init(_ text: String) {
        guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return }
        defer { QRcode_free(code) }
        let side = Int(code.pointee.width)
        rows = (0..<side).map { y in (0..<side).map { code.pointee.data[y * side + $0] & 1 != 0 } }
    }
}
