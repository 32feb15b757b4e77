import TactusCore
import TactusText
import Testing

@MainActor @Suite struct SignedRequestTests {
    @Test func ticketExpiresAfterTwoMinutes() async throws {
        let fixture = try await FrontEndFixture()
        let socket = try SocketDriver(fixture: fixture)
        let key = try await fixture.clients.add("test", as: .owner).sha256
        func sendGET(_ path: Path, _ parameters: JSON = [:], as credential: JSON = [:]) async throws -> JSON {
            socket.send(["api", Path(credential.jsonText), "en", "GET", Path(parameters.jsonText), path])
            return try await socket.receive()
        }
        let identity = try await sendGET("identity", ["client": key.sha256, "nonce": "0a"])
        let body = try JSON(parsing: try #require(identity["json"].string).utf8)
        let ticket = try #require(body["ticket"].string)
        let content = "3:GET5:queue0:"
        let credential: JSON = [
            "client": key.sha256, "ticket": ticket, "content": content,
            "hmac": "\(ticket) \(content)".computeHMAC(key: key),
        ]
        fixture.clock.advance(by: .seconds(119))
        #expect(try await sendGET("queue", as: credential)["status"].int == 200)
        fixture.clock.advance(by: .seconds(1))
        #expect(try await sendGET("queue", as: credential)["status"].int == 401)
    }
}
