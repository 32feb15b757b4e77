import FoundationEssentials

/// What shairport-sync writes to its metadata pipe.
package enum AirPlayMetadata {
    package static func item(_ code: String, _ data: [UInt8] = []) -> [UInt8] {
        let digits = code.utf8.map { String($0, radix: 16) }.joined()
        let body = data.isEmpty ? "" : "\n<data encoding=\"base64\">\n\(Data(data).base64EncodedString())</data>"
        return Array(
            "<item><type>73736e63</type><code>\(digits)</code><length>\(data.count)</length>\(body)</item>\n".utf8)
    }
}
