import CMicroHTTPD
import Glibc
import Synchronization
import TactusCore

/// The handler's decision about a request whose headers have arrived.
package enum HTTPDisposition {
    /// Sends the response without reading the body.
    case respond(HTTPResponse)
    /// Calls `consume` with each chunk of the body, and then sends the result of `finish`. If `consume` throws, the
    /// connection is closed. The deadline does not apply if `isUntimed`.
    case receive(isUntimed: Bool, consume: ([UInt8]) throws -> Void, finish: () -> HTTPResponse)
}

/// A libmicrohttpd server that runs until the process exits. `handle` runs on the connection's thread, and may block.
package final class HTTPServer: Sendable {
    /// The state of a request, which libmicrohttpd retains between its callbacks.
    private final class RequestState {
        let disposition: HTTPDisposition

        init(_ disposition: HTTPDisposition) { self.disposition = disposition }
    }

    /// The time limit for a request and its response. libmicrohttpd's own timeout restarts with every byte.
    private static let timeout = Duration.seconds(60)

    private let listener: FileDescriptor
    private let handle: @Sendable (HTTPRequest) -> HTTPDisposition
    /// The deadline of each socket, except those that carry an untimed body or a stream.
    private let deadlines = Mutex<[Int32: Duration]>([:])

    package init(
        _ listener: FileDescriptor, maxConnectionCount: Int,
        handle: @escaping @Sendable (HTTPRequest) -> HTTPDisposition
    ) throws {
        self.listener = listener
        self.handle = handle
        let onAccess: MHD_AccessHandlerCallback = { context, connection, url, method, _, chunk, length, state in
            guard let server = HTTPServer.unwrap(context), let url, let method, let length, let state else {
                return tactus_http_hang_up()
            }
            guard let requestState = state.pointee else {
                let request = HTTPRequest(connection, method: String(cString: method), url: Path(cString: url))
                return server.beginRequest(request, on: connection, storing: &state.pointee)
            }
            let bytes = Array(UnsafeRawBufferPointer(start: chunk, count: length.pointee))
            length.pointee = 0
            return server.continueRequest(
                Unmanaged<RequestState>.fromOpaque(requestState).takeUnretainedValue(), with: bytes, on: connection)
        }
        let onCompletion: MHD_RequestCompletedCallback = { context, connection, state, _ in
            state?.pointee.map { Unmanaged<RequestState>.fromOpaque($0).release() }
            state?.pointee = nil
            HTTPServer.unwrap(context)?.setDeadline(connection, isTimed: true)
        }
        let onConnection: MHD_NotifyConnectionCallback = { context, connection, _, code in
            HTTPServer.unwrap(context)?.setDeadline(connection, isTimed: tactus_http_has_started(code) != 0)
        }
        let context = Unmanaged.passRetained(self).toOpaque()
        guard
            tactus_start_http(listener.raw, UInt32(maxConnectionCount), onAccess, onCompletion, onConnection, context)
                != nil
        else {
            throw TactusError("cannot start the web server on descriptor \(listener.raw).")
        }
    }

    /// Closes each connection whose deadline has passed, and never returns.
    package func run() -> Never {
        while true {
            Thread.sleep(for: Self.timeout / 4)
            deadlines.withLock {
                for (socket, deadline) in $0 where deadline < .uptime { shutdown(socket, Int32(SHUT_RDWR)) }
            }
        }
    }

    private static func unwrap(_ context: UnsafeMutableRawPointer?) -> HTTPServer? {
        context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func setDeadline(_ connection: OpaquePointer?, isTimed: Bool) {
        let socket = tactus_http_socket(connection)
        deadlines.withLock { $0[socket] = isTimed ? .uptime + Self.timeout : nil }
    }

    private func beginRequest(
        _ request: HTTPRequest, on connection: OpaquePointer?, storing state: inout UnsafeMutableRawPointer?
    ) -> MHD_Result {
        let disposition = handle(request)
        // Responding in the first callback closes the connection, which is worthwhile only to avoid reading a body.
        if case .respond(let response) = disposition, request.bodyLength != 0 { return response.send(on: connection) }
        if case .receive(isUntimed: true, _, _) = disposition { setDeadline(connection, isTimed: false) }
        state = Unmanaged.passRetained(RequestState(disposition)).toOpaque()
        return tactus_http_go_on()
    }

    private func continueRequest(_ requestState: RequestState, with bytes: [UInt8], on connection: OpaquePointer?)
        -> MHD_Result
    {
        let response: HTTPResponse
        switch requestState.disposition {
        case .respond(let ready): response = ready
        case .receive(_, _, let finish) where bytes.isEmpty: response = finish()
        case .receive(_, let consume, _):
            return (try? consume(bytes)) == nil ? tactus_http_hang_up() : tactus_http_go_on()
        }
        setDeadline(connection, isTimed: response.nextChunk == nil)
        return response.send(on: connection)
    }
}
