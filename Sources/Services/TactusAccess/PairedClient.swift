import TactusCore
import TactusText

/// A device that holds a token for the web API.
package struct PairedClient: Equatable, Codable, Sendable {
    package enum Role: String, Codable, Sendable { case owner, guest }

    package let name: String
    package let role: Role
    /// The SHA-256 of the token. It is also the key of `sign`, so no backup or report may include it.
    let digest: String

    /// The public identifier, by which the client asks for a signature without sending its token.
    package var id: String { digest.sha256 }

    /// Returns the HMAC of `message`, which only this device and the holder of the token can compute.
    package func sign(_ message: String) -> String { message.computeHMAC(key: digest) }
}

/// A single-use pairing code in two forms. Using either form invalidates both.
package struct PairingCode: Sendable {
    /// The long form, for a link or a QR code.
    package let link: String
    /// The form for typing, such as `7K2M-QX4D`.
    package let short: String

    /// Returns whether `text` matches either form. `short` ignores case and punctuation, and maps O to 0 and I, L to 1.
    func matches(_ text: String) -> Bool {
        func normalize(_ code: String) -> String {
            let digits: [Character: Character] = ["O": "0", "I": "1", "L": "1"]
            return String(code.uppercased().filter { $0.isLetter || $0.isNumber }.map { digits[$0] ?? $0 })
        }
        return text.matches(secret: link) || normalize(text).matches(secret: normalize(short))
    }
}
