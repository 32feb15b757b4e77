import TactusCore
import TactusHTTP

/// The parser of the two authentication schemes that docs/web-api.md describes.
extension HTTPRequest {
    /// Returns the members of the credential that the kiosk checks, or nil if the request has none.
    /// A signature still lacks its `content`, which needs the body.
    func parseCredential() -> [String: JSON]? {
        let words = self[header: "Authorization"]?.split(separator: " ").map(String.init) ?? []
        guard words.count == 2 else { return nil }
        if words[0].lowercased() == "bearer" { return ["token": .string(words[1])] }
        let signature = self[header: "Tactus-Signature"]?.split(separator: " ").map(String.init) ?? []
        guard words[0].lowercased() == "tactus", signature.count == 2 else { return nil }
        return ["client": .string(words[1]), "ticket": .string(signature[0]), "hmac": .string(signature[1])]
    }

    /// Returns the text that a signature covers: each field of the request, after its length in bytes and a colon.
    /// - Parameter path: The components of the path after `/api/v1`.
    func makeSignedContent(path: [Path], body: [UInt8]) -> String {
        let queryFields = query.sorted { $0.key < $1.key }.flatMap { [$0.key, $0.value] }
        let pathText = path.map { String(decoding: $0.bytes, as: UTF8.self) }.joined(separator: "/")
        let fields = [method, pathText] + queryFields + [String(decoding: body, as: UTF8.self)]
        return fields.map { "\($0.utf8.count):\($0)" }.joined()
    }
}
