import TactusCore
import TactusMedia
import TestSupport
import Testing

@testable import TactusDecoding

struct HTTPClientTests {
    private func getErrorCode(of request: HTTPRequest) -> ErrorCode? {
        do { _ = try HTTPClient().send(request) } catch { return error.code }
        return nil
    }

    @Test(arguments: [
        "0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.31.0.1", "192.168.1.1", "239.255.255.250",
        "::", "::1", "fe80::1", "fd12::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::192.168.0.1",
    ])
    func aLocalRangeIsReserved(text: String) { #expect(IPAddress(text)?.isReserved == true) }

    @Test(arguments: ["192.0.2.1", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.1"])
    func otherRangesAreNotReserved(text: String) { #expect(IPAddress(text)?.isReserved == false) }

    @Test(arguments: ["127.0.0.1", "localhost", "2130706433"])
    func theInternetScopeNeverConnectsToALocalServer(host: String) throws {
        let server = try LoopbackServer { _, client in client.send(chunk: [1]) }
        #expect(
            getErrorCode(of: HTTPRequest(url: "http://\(host):\(server.port)/", scope: .internet)) == .permissionDenied)
        #expect(server.requests.isEmpty)
    }

    @Test(arguments: [(301, true), (302, false)])
    func aLocalFirstHostMayRedirectLocally(status: Int, isPermanent: Bool) throws {
        let target = try LoopbackServer { _, client in client.send(chunk: [7]) }
        let server = try LoopbackServer { _, client in
            client.begin("HTTP/1.0 \(status) Moved", "Location: \(target.address)/new", "Content-Length: 0")
        }
        let response = try HTTPClient().send(HTTPRequest(url: server.address + "/old", scope: .ofFirstHost))
        #expect(response.body == [7])
        #expect(response.url == target.address + "/new")
        #expect(response.isURLPermanent == isPermanent)
        #expect(response.scope == .any)
    }

    @Test func anUnchangedDocumentHasNoResponse() throws {
        let server = try LoopbackServer { request, client in
            #expect(!request.head.contains("Range") && request.head.contains("gzip"))
            client.begin(request.head.contains("If-None-Match: a") ? "HTTP/1.0 304 Not Modified" : "HTTP/1.0 200 OK")
        }
        var request = HTTPRequest(url: server.address, scope: .any)
        #expect(try HTTPClient().sendConditional(request) != nil)
        request.headers["If-None-Match"] = "a"
        #expect(try HTTPClient().sendConditional(request) == nil)
    }

    @Test func aRequestWithABodyIsAPost() throws {
        let server = try LoopbackServer { request, client in client.send(chunk: Array(request.head.utf8)) }
        var request = HTTPRequest(url: server.address, scope: .any)
        request.body = "<a/>"
        let head = String(decoding: try HTTPClient().send(request).body, as: UTF8.self)
        #expect(head.hasPrefix("POST ") && head.contains("Content-Length: 4"))
    }

    @Test func aLargeOrLateResponseIsRefused() throws {
        let server = try LoopbackServer { request, client in
            request.path == "/large" ? client.send(chunk: [UInt8](repeating: 0, count: 2 << 20)) : client.stall()
        }
        var request = HTTPRequest(url: server.address + "/large", scope: .any)
        request.maxSize = 1 << 20
        #expect(getErrorCode(of: request) == .limitExceeded)
        request.url = server.address + "/late"
        request.timeout = .milliseconds(1)
        #expect(getErrorCode(of: request) == .timedOut)
    }
}
