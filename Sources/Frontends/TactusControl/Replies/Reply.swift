/// The result of a request, in a type that the server and its clients share. Its properties are the keys of the JSON,
/// in snake case.
package protocol Reply: Codable, Sendable {}

/// The result of `version`.
package struct VersionReply: Reply {
    package let version: String
    package let `protocol`: Int
}

/// A result that is one line of text, such as a step of `test audio`.
package struct MessageReply: Reply {
    package let message: String

    package init(_ message: String) { self.message = message }
}
