import TactusCore

/// The routing table of the control socket, which maps the first one or two words of a request to a handler.
///
/// A route with no `scope` is available only to connections that are not restricted.
@MainActor
package final class ControlRoutes {
    package typealias Handler<Result> = @MainActor (ControlRequest) async throws -> Result

    /// Replaces the redacted URLs among the arguments of a route with no scope, before its handler runs.
    package var resolveURLs: (@MainActor ([Path]) async throws -> [Path])?
    /// Emits the id of a connection once it has closed and its last handler has returned.
    package let disconnections = Signal<Int>()

    private var routes: [String: (handler: Handler<WireReply>, scope: ControlScope?)] = [:]

    package init() {
        register("version") { _ in VersionReply(version: CurrentProcess.version, protocol: ControlProtocol.version) }
    }

    /// Adds a route whose result is the value that `handler` returns.
    package func register<Result: Encodable>(
        _ name: String, scope: ControlScope? = nil, _ handler: @escaping Handler<Result>
    ) {
        routes[name] = ({ WireReply(try await handler($0)) }, scope)
    }

    /// Adds a route whose result is null.
    package func register(_ name: String, scope: ControlScope? = nil, _ handler: @escaping Handler<Void>) {
        register(name, scope: scope) { request -> JSON in
            try await handler(request)
            return .null
        }
    }

    /// Adds a route whose reply has an attachment.
    package func register<Result>(
        _ name: String, scope: ControlScope? = nil, _ handler: @escaping Handler<AttachedReply<Result>>
    ) {
        let encode: Handler<WireReply> = { request in
            let reply = try await handler(request)
            return WireReply(reply.result, attachment: reply.attachment)
        }
        routes[name] = (encode, scope)
    }

    /// Runs the route that the first arguments of `request` name, for a connection that is restricted to `scope`.
    func dispatch(_ request: ControlRequest, scope: ControlScope?) async throws -> WireReply {
        let words = request.arguments
        for length in [2, 1] where words.count >= length {
            let name = words[..<length].map(\.description).joined(separator: " ")
            guard let route = routes[name], scope == nil || scope == route.scope else { continue }
            request.arguments.removeFirst(length)
            if let resolveURLs, route.scope == nil, request.arguments.contains(where: \.isRedacted) {
                request.arguments = try await resolveURLs(request.arguments)
            }
            return try await route.handler(request)
        }
        if let scope {
            throw TactusError("this connection is only for the \(scope.rawValue).", code: .permissionDenied)
        }
        let name = Path(bytes: words.first?.bytes.prefix(40) ?? [])
        throw TactusError.usage("the kiosk knows no request '\(name)'. Is it an older version?")
    }
}
