import CUchardet
import Glibc

/// A decoder for external text, such as tags, file names and playlists. It reads valid UTF-8 as such, and other
/// text in a legacy code page. uchardet detects wide encodings, and iconv converts.
package struct TextDecoder: Hashable, Codable, Sendable {
    /// The default of `library.code_page`: Windows Western European.
    package static let defaultCodePage = "CP1252"
    /// The decoder for text to which `library.code_page` does not apply.
    package static let standard = TextDecoder(codePage: defaultCodePage)

    private static let utf8ByteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

    /// The iconv name of the encoding of text that is not UTF-8.
    package let codePage: String

    package init(codePage: String) { self.codePage = codePage }

    /// Whether iconv knows `codePage`.
    package var isSupported: Bool { !codePage.isEmpty && Self.convertToUTF8([], from: codePage) != nil }

    /// Decodes a tag, a name or a line. Bytes that `codePage` does not define are dropped.
    package func decode(_ bytes: some Collection<UInt8>) -> String {
        let text = Array(bytes.dropFirst(bytes.starts(with: Self.utf8ByteOrderMark) ? 3 : 0))
        return String(validating: text, as: UTF8.self)
            ?? String(decoding: Self.convertToUTF8(text, from: codePage) ?? [], as: UTF8.self)
    }

    /// Decodes a whole file, which may also be UTF-16 or UTF-32 with a byte-order mark.
    package func decodeFile(_ bytes: [UInt8]) -> String { decode(Self.convertWideToUTF8(bytes)) }

    /// Returns `bytes` as UTF-8 if they start with the byte-order mark of UTF-16 or UTF-32, and otherwise unchanged.
    package static func convertWideToUTF8(_ bytes: [UInt8]) -> [UInt8] {
        let detector = uchardet_new()
        defer { uchardet_delete(detector) }
        // uchardet gets only the first 4 bytes, since it misdetects UTF-8 text with one "ö" as a legacy code page.
        let mark = bytes.prefix(4).map { CChar(truncatingIfNeeded: $0) }
        uchardet_handle_data(detector, mark, mark.count)
        uchardet_data_end(detector)
        let encoding = String(cString: uchardet_get_charset(detector))
        let isWide = encoding.hasPrefix("UTF-16") || encoding.hasPrefix("UTF-32")
        return isWide ? convertToUTF8(bytes, from: encoding) ?? [] : bytes
    }

    /// Returns nil if iconv does not know `encoding`. GLib's `g_convert` would stop at the first undefined byte.
    private static func convertToUTF8(_ bytes: [UInt8], from encoding: String) -> [UInt8]? {
        let converter = iconv_open("UTF-8//IGNORE", encoding)
        guard Int(bitPattern: converter) != -1 else { return nil }
        defer { iconv_close(converter) }

        var input = bytes
        // No input byte yields more than four bytes of UTF-8.
        var output = [UInt8](repeating: 0, count: 4 * bytes.count + 8)
        var unreadCount = input.count
        var freeCount = output.count
        input.withUnsafeMutableBytes { input in
            output.withUnsafeMutableBytes { output in
                var source = input.bindMemory(to: CChar.self).baseAddress
                var target = output.bindMemory(to: CChar.self).baseAddress
                // iconv returns after each internal block in which it has dropped a byte.
                var previousUnreadCount = Int.max
                while unreadCount > 0, unreadCount < previousUnreadCount {
                    previousUnreadCount = unreadCount
                    iconv(converter, &source, &unreadCount, &target, &freeCount)
                }
                iconv(converter, nil, nil, &target, &freeCount)
            }
        }
        return Array(output.dropLast(freeCount))
    }
}
