import Glibc
import TactusControl
import TactusCore
import TactusText
import TestSupport
import Testing

/// The tests of a pairing that outlasts the device's address. Two ports of loopback stand for two addresses.
@Suite struct WebAddressTests {
    @Test func theDeviceSignsItsOwnHostsAndATransferCodeWorksOnce() throws {
        let fixture = try WebFixture()
        let key = fixture.token.sha256
        let request = "GET identity?client=\(key.sha256)&nonce=0a1b"
        let identity = try fixture.send(
            request, as: "", headers: ["Host": "10.9.8.7", "Origin": "http://10.9.8.6:8080"]
        ).json
        let hosts = identity["hosts"].array?.compactMap(\.string) ?? []
        #expect(hosts.contains("127.0.0.1:\(fixture.port)") && !hosts.contains { $0.contains("10.9.8") })
        #expect(identity["proof"].string == (["0a1b"] + hosts).joined(separator: " ").computeHMAC(key: key))
        #expect(try fixture.send("GET identity?client=\(key)&nonce=0a1b", as: "").status == 401)
        #expect(try fixture.send(request, as: "", headers: ["Origin": "http://evil.example"]).status == 403)
        #expect(try fixture.send("GET status", headers: ["Origin": "http://10.9.8.6:8080"]).status == 403)

        #expect(try fixture.post("transfer", ["token": "wrong"], as: "").status == 401)
        let code = try fixture.post("transfer", ["token": fixture.token], as: "").json["code"]
        #expect(try fixture.post("pair", ["code": code], as: "").json["token"].string == fixture.token)
        #expect(try fixture.post("pair", ["code": code], as: "").status == 401)
    }

    @Test func signatureCoversTheWholeRequest() throws {
        let fixture = try WebFixture()
        let key = fixture.token.sha256
        let identity = try fixture.send("GET identity?client=\(key.sha256)&nonce=0a", as: "").json
        let ticket = try #require(identity["ticket"].string)
        func send(_ line: String, body: String = "", signing content: String, with ticket: String) throws -> Int {
            let signature = "\(ticket) " + "\(ticket) \(content)".computeHMAC(key: key)
            let headers = ["Authorization": "Tactus " + key.sha256, "Tactus-Signature": signature]
            return try fixture.send(line, as: "", headers: headers, body: Array(body.utf8)).status
        }
        let search = "3:GET7:library5:count1:16:search4:Grö0:"
        #expect(try send("GET library?search=Gr%C3%B6&count=1", signing: search, with: ticket) == 200)
        #expect(try send("GET library?search=Gr%C3%B6&count=2", signing: search, with: ticket) == 401)
        #expect(try send("GET backup", signing: search, with: ticket) == 401)
        #expect(try send("PUT music/a.flac", body: "a", signing: search, with: ticket) == 401)
        #expect(try send("PUT music/a.flac", body: "a", signing: "3:PUT12:music/a.flac0:", with: ticket) == 201)

        let stop = #"{"command":"stop"}"#
        let signedStop = "4:POST6:player18:" + stop
        #expect(try send("POST player", body: stop, signing: signedStop, with: ticket) == 200)
        #expect(try send("POST player", body: #"{"command":"next"}"#, signing: signedStop, with: ticket) == 401)
        #expect(try send("POST player?value=1", body: stop, signing: signedStop, with: ticket) == 401)
        #expect(try send("POST player", body: stop, signing: signedStop, with: "9" + ticket) == 401)
        try fixture.kiosk.run("web", "revoke", "test")
        #expect(try send("POST player", body: stop, signing: signedStop, with: ticket) == 401)
    }

    @Test(.enabled(if: Fixtures.hasTool("chromium"), "needs chromium"))
    func thePageMovesToTheDevicesNameAndToATypedAddress() throws {
        let fixture = try WebFixture()
        let page = RemotePage(browser: try Chromium(resolvesLocalNames: true))
        try page.pair(with: fixture)
        try page.waitFor("location.hostname.endsWith('.local')")
        let bookmark = try #require(try page.browser.evaluate("location.origin + '/'").string)
        try page.browser.navigate(to: "about:blank")
        let newPort = try LoopbackServer.freePort()
        try fixture.kiosk.run("config", "set", "web.listen", "127.0.0.1:\(newPort)")

        // The bookmark opens from the cache, although nothing serves its address.
        try page.browser.navigate(to: bookmark)
        try page.waitForText("does not answer")
        try page.press("Find the device")
        try page.answerPrompt("127.0.0.1:\(newPort)", pressing: "Connect")
        try page.waitFor("location.port == \(newPort) && document.body.innerText.includes('Salt')")
        #expect(try fixture.kiosk.json("web", "list")["devices"].listTexts("name") == ["test", "Linux"])
    }

    @Test(.enabled(if: Fixtures.hasTool("chromium"), "needs chromium"))
    func aHostThatTakesTheAddressAndRelaysTheChallengeGetsNoToken() throws {
        let fixture = try WebFixture()
        let browser = try Chromium()
        let page = RemotePage(browser: browser)
        // A device that loses its address closes no connection, so the page must not see the end of its event stream.
        let script = """
            const read = ReadableStreamDefaultReader.prototype.read;
            const hang = () => new Promise(() => {});
            ReadableStreamDefaultReader.prototype.read = function () {
                return read.call(this).then(result => result.done ? hang() : result, hang);
            };
            """
        try browser.call("Page.enable", [:])
        try browser.call("Page.addScriptToEvaluateOnNewDocument", ["source": script])
        try page.pair(with: fixture)
        let newPort = try LoopbackServer.freePort()
        try fixture.kiosk.run("config", "set", "web.listen", "127.0.0.1:\(newPort)")
        let impostor = try ListeningSocket("127.0.0.1:\(fixture.port)")
        try page.press("Queue")
        var receivedText = ""
        var relayedCount = 0

        // The device refuses the relayed request. Its answer to the challenge that follows is signed, but names
        // another host, to which the page then moves.
        let hasMoved = try waitUntil(timeout: .seconds(60)) {
            if let request = try relayRequest(from: impostor, toPort: Int(newPort)) {
                receivedText += request
                relayedCount += 1
            }
            return try page.browser.evaluate("location.port").string == "\(newPort)"
        }
        try page.waitForText("Salt")
        let token = try #require(try page.browser.evaluate("localStorage.token").string)
        #expect(hasMoved && relayedCount > 0 && !receivedText.contains(token) && !receivedText.contains(token.sha256))
    }

    /// Passes one waiting request of `listener` to `port`, and its response back. Returns the request, if there was one.
    private func relayRequest(from listener: ListeningSocket, toPort port: Int) throws -> String? {
        guard case let raw = accept(listener.descriptor.raw, nil, nil), raw >= 0 else { return nil }
        let client = FileDescriptor(owning: raw)
        guard client.waitUntilReadable(timeout: .seconds(2)), let request = try? client.read(upTo: 1 << 16),
            !request.isEmpty
        else { return nil }
        let text = String(decoding: request, as: UTF8.self)
        let device = try LoopbackPort.connect(to: port)
        try device.write(Array(text.replacing("Connection: keep-alive", with: "Connection: close").utf8))
        while let bytes = try? device.read(upTo: 1 << 16), !bytes.isEmpty { try? client.write(bytes) }
        return text
    }
}
