import TactusCore

/// The wire format of the control socket, which docs/control-socket.md describes.
///
/// A request is one line of percent-encoded words, such as `seek +30`. A reply is one line of JSON, followed by an
/// attachment of `bytes` raw bytes.
package enum ControlProtocol {
    package static let version = 1
    package static let maxRequestSize = 4 << 20
    package static let maxReplySize = 256 << 20
    /// The number of rows in a reply. A long list is sent in pages, so that encoding it never delays a frame.
    package static let pageLength = 250
    package static let maxSearchResultCount = 10_000

    static let newline = UInt8(ascii: "\n")

    static func encodeLine(for words: [Path]) -> [UInt8] {
        words.map { PercentEncoding.encode($0.bytes) }.joined(separator: " ").utf8 + [newline]
    }

    static func decodeWords(in line: ArraySlice<UInt8>) -> [Path] {
        (line.last == UInt8(ascii: "\r") ? line.dropLast() : line)
            .split(separator: UInt8(ascii: " "), omittingEmptySubsequences: false)
            .map { Path(bytes: $0.contains(UInt8(ascii: "%")) ? PercentEncoding.decode($0) : Array($0)) }
    }
}

/// The line of JSON that begins each reply.
struct ReplyHeader<Result> {
    var ok: Bool
    var result: Result?
    /// The length of the attachment in bytes.
    var bytes: Int?
    /// Whether more replies to the same request follow.
    var more: Bool?
    var error: String?
    var code: ErrorCode?
    /// The exit status for a command that fails with this error.
    var exit: Int32?
}

extension ReplyHeader: Encodable where Result: Encodable {}
extension ReplyHeader: Decodable where Result: Decodable {}

/// An encoded reply: its header line and its attachment.
struct WireReply {
    let bytes: [UInt8]

    init(_ result: some Encodable, attachment: [UInt8] = [], continues: Bool = false) {
        let header = ReplyHeader(ok: true, result: result, bytes: attachment.count, more: continues)
        bytes = header.jsonText.utf8 + [ControlProtocol.newline] + attachment
    }

    init(error: TactusError) {
        let header = ReplyHeader<JSON>(
            ok: false, error: error.description, code: error.code, exit: error.code.exitStatus)
        bytes = header.jsonText.utf8 + [ControlProtocol.newline]
    }
}

/// A subset of the routes, to which a connection is restricted before it is passed to a process that faces the network.
/// A connection with no scope may use every route.
package enum ControlScope: String, Sendable {
    /// Screenshots and touches by coordinates, which grant no more access than the touchscreen itself.
    case screen
    /// Requests of the web API, each of which carries its own token.
    case web
}
