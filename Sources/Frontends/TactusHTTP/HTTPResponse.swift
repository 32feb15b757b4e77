import CMicroHTTPD

/// An HTTP response, whose body is complete or is streamed by `nextChunk`.
package struct HTTPResponse {
    /// The state of a streamed body, which libmicrohttpd retains.
    private final class Stream {
        let next: () -> [UInt8]?
        var unsent: ArraySlice<UInt8>

        init(_ first: [UInt8], next: @escaping () -> [UInt8]?) {
            unsent = first[...]
            self.next = next
        }
    }

    package var status: UInt32
    package var headers: [String: String]
    package var body: [UInt8]
    /// Blocks until it can return more of the body, or returns nil at its end. If this is nil, `body` is complete.
    package var nextChunk: (() -> [UInt8]?)?

    package init(status: UInt32 = 200, headers: [String: String], body: [UInt8]) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    package static func text(_ text: String, status: UInt32 = 200) -> HTTPResponse {
        HTTPResponse(status: status, headers: ["Content-Type": "text/plain; charset=utf-8"], body: Array(text.utf8))
    }

    func send(on connection: OpaquePointer?) -> MHD_Result {
        guard let response = nextChunk.map(makeStreamingResponse) ?? tactus_http_response(body, body.count) else {
            return tactus_http_hang_up()
        }
        defer { MHD_destroy_response(response) }
        for (name, value) in headers { MHD_add_response_header(response, name, value) }
        return MHD_queue_response(connection, status, response)
    }

    private func makeStreamingResponse(_ next: @escaping () -> [UInt8]?) -> OpaquePointer? {
        let read: MHD_ContentReaderCallback = { context, _, buffer, capacity in
            guard let stream = context.map({ Unmanaged<Stream>.fromOpaque($0).takeUnretainedValue() }),
                let bytes = stream.unsent.isEmpty ? stream.next()?[...] : stream.unsent
            else { return tactus_http_end_of_stream() }
            UnsafeMutableRawBufferPointer(start: buffer, count: capacity).copyBytes(from: bytes.prefix(capacity))
            stream.unsent = bytes.dropFirst(capacity)
            return min(capacity, bytes.count)
        }
        return tactus_http_stream(read, Unmanaged.passRetained(Stream(body, next: next)).toOpaque()) {
            $0.map { Unmanaged<Stream>.fromOpaque($0).release() }
        }
    }
}
