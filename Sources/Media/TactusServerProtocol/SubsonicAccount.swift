import TactusCore
import TactusText

/// An account on a Subsonic or OpenSubsonic server.
package struct SubsonicAccount: Codable, Equatable, Sendable {
    /// The proof of identity that each request carries.
    package enum Credential: Codable, Equatable, Sendable {
        /// The MD5 digest of the password and `salt`. The salt never changes, so that a cover's URL is a cache key.
        case token(String, salt: String)
        /// The password itself, for a server that has no token authentication.
        case password(String)

        /// Returns a token for `password`, with a random salt.
        package static func makeToken(password: String) -> Credential {
            let salt = String(UInt64.random(in: 1 << 60 ... .max), radix: 16)
            return .token((password + salt).md5, salt: salt)
        }
    }

    /// The URL to which `/rest/METHOD.view` is appended.
    package let url: String
    package let user: String
    package let credential: Credential

    package init(url: String, user: String, credential: Credential) {
        self.url = url
        self.user = user
        self.credential = credential
    }

    /// Returns the URL that calls the API's `method` with `parameters`. It contains the credential.
    package func makeURL(_ method: String, _ parameters: [(String, String)] = []) -> String {
        // Tokens came with version 1.13.0, and a server refuses a client whose version is later than its own.
        let authentication: [(String, String)] =
            switch credential {
            case .token(let token, let salt): [("t", token), ("s", salt), ("v", "1.13.0")]
            case .password(let password): [("p", "enc:" + password.utf8.map(\.hexDigits).joined()), ("v", "1.10.2")]
            }
        let query = ([("u", user), ("c", "Tactus"), ("f", "json")] + authentication + parameters).map {
            "\($0)=\(URI.escape($1))"
        }
        return "\(url)/rest/\(method).view?\(query.joined(separator: "&"))"
    }
}
