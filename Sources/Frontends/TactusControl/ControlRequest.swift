import TactusCore

/// A request from a client of the control socket. The client's next request waits until its handler has returned.
@MainActor
package final class ControlRequest {
    /// The words after the route's name.
    package internal(set) var arguments: [Path]
    /// The id of the client's connection, which is unique in the process.
    package let connectionID: Int
    /// Whether the handler's task is cancelled when the client disconnects. It defaults to false, so that a command
    /// takes effect even if its client does not wait for the reply.
    package var isCancellable = false { didSet { session?.cancelRequestIfDisconnected() } }
    private weak var session: ControlSession?

    init(arguments: [Path], session: ControlSession) {
        self.arguments = arguments
        self.session = session
        connectionID = session.id
    }

    /// The arguments, decoded as UTF-8.
    package var texts: [String] { arguments.map(\.description) }

    /// Returns the argument at `index`, converted by `parse`.
    ///
    /// - Throws: A usage error that quotes `expected`, if the argument is missing or `parse` returns nil.
    package func argument<Value>(
        _ index: Int, expected: String, _ parse: (String) -> Value?
    ) throws(TactusError) -> Value {
        guard arguments.indices.contains(index) else { throw .usage("expected \(expected).") }
        let text = arguments[index].description
        guard let value = parse(text) else { throw .usage("expected \(expected), not '\(text.redacted.prefix(100))'.") }
        return value
    }

    /// Parses the first argument as `on`, `off` or `toggle`. No argument means `toggle`, which gives `!isOn`.
    package func switchArgument(isOn: Bool) throws(TactusError) -> Bool {
        if arguments.isEmpty { return !isOn }
        let values: [String: Bool] = ["on": true, "off": false, "toggle": !isOn]
        return try argument(0, expected: "on, off or toggle") { values[$0] }
    }

    /// Returns the range of `ControlProtocol.pageLength` row indexes that starts at the first argument.
    package func parsePage() throws(TactusError) -> Range<Int> {
        let start = Int(try argument(0, expected: "the index of the first row") { UInt32($0) })
        return start..<start + ControlProtocol.pageLength
    }

    /// Sends `result` as an interim reply, and makes the request cancellable.
    package func stream(_ result: some Encodable) {
        isCancellable = true
        session?.sendInterimReply(WireReply(result, continues: true))
    }

    /// Retains `subscriptions` until the client disconnects, and then throws `CancellationError`.
    package func waitUntilClosed(retaining subscriptions: Subscription...) async throws {
        isCancellable = true
        defer { withExtendedLifetime(subscriptions) {} }
        try await Promise<Void>().value
    }
}

/// The result of a route together with raw bytes, which follow its line of JSON.
package struct AttachedReply<Result: Encodable> {
    package let result: Result
    package let attachment: [UInt8]

    package init(_ result: Result, attachment: [UInt8] = []) {
        self.result = result
        self.attachment = attachment
    }
}

extension AttachedReply where Result == JSON {
    /// Makes a reply whose result is null.
    package init(attachment: [UInt8]) { self.init(.null, attachment: attachment) }
}
