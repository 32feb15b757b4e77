import CMicroHTTPD
import Glibc
import TactusCore

/// The request line and headers of an HTTP request. It is valid only until its response has been returned.
package struct HTTPRequest {
    package let method: String
    /// The components of the path. They are split before they are percent-decoded, so one can contain a slash.
    package let path: [Path]
    private let connection: OpaquePointer?

    init(_ connection: OpaquePointer?, method: String, url: Path) {
        self.connection = connection
        self.method = method
        path = url.bytes.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).dropFirst().map {
            Path(bytes: PercentEncoding.decode($0))
        }
    }

    package subscript(header name: String) -> String? { String(library: tactus_http_header(connection, name)) }

    package var query: [String: String] {
        var parameters: [String: String] = [:]
        withUnsafeMutablePointer(to: &parameters) {
            let collect: MHD_KeyValueIterator = { context, _, name, value in
                let texts = [name, value].map {
                    String(decoding: PercentEncoding.decode((String(library: $0) ?? "").utf8), as: UTF8.self)
                }
                context?.assumingMemoryBound(to: [String: String].self).pointee[texts[0]] = texts[1]
                return tactus_http_go_on()
            }
            tactus_http_arguments(connection, collect, $0)
        }
        return parameters
    }

    /// Whether the client has closed its end of the connection.
    package var isClientDisconnected: Bool {
        var byte: UInt8 = 0
        return recv(tactus_http_socket(connection), &byte, 1, Int32(MSG_PEEK | MSG_DONTWAIT)) == 0
    }

    /// The value of `Content-Length`, or nil for a chunked body.
    package var bodyLength: Int? {
        self[header: "Transfer-Encoding"] == nil ? Int(self[header: "Content-Length"] ?? "0") : nil
    }
}
