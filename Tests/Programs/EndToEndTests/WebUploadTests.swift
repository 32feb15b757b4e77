import TactusCore
import TestSupport
import Testing

@Suite struct WebUploadTests {
    @Test func anInterruptedUploadResumesWhileItsOldConnectionIsStillOpen() throws {
        let fixture = try WebFixture()
        let content = (0..<1 << 18).map { UInt8(truncatingIfNeeded: $0 &* 31 &+ $0 >> 8) }
        let half = content.count / 2
        let request = "PUT music/New/long.flac?upload=a"
        func fetchOffset(_ request: String, as token: String? = nil) throws -> Int? {
            try fixture.send(request + "&check=\(content.count)", as: token).json["offset"].int
        }
        let before = try fixture.files
        let stalled = try fixture.sendHead(request, headers: ["Expect": "100-continue"], length: content.count)
        #expect(try stalled.readUntil("100 Continue"))
        try stalled.write(Array(content[..<half]))
        #expect(try waitUntil { try fetchOffset(request) == half } && fixture.files == before)
        #expect(try fetchOffset(request + "b") == 0 && fetchOffset(request, as: fixture.makeToken("other")) == 0)
        #expect(try fixture.send(request + "&offset=\(half + 1)").status == 416)

        let offset = half - 100
        #expect(try fixture.send(request + "&offset=\(offset)", body: Array(content[offset...])).status == 201)
        try? stalled.write([UInt8](repeating: 0, count: half))
        _ = try stalled.readUntil("never")
        #expect(try Files.read(fixture.music.path / "New/long.flac") == content)
        // A client that missed the response finds the upload complete, and no conflict with its own file.
        #expect(
            try fetchOffset(request) == content.count
                && fixture.send(request + "&offset=\(content.count)").status == 201)
    }

    @Test func aDiscardedUploadStartsAgain() throws {
        let fixture = try WebFixture()
        let request = "PUT music/cut.flac?upload=a"
        let socket = try fixture.sendHead(request, length: 2000)
        try socket.write([UInt8](repeating: 1, count: 1000))
        #expect(try waitUntil { try fixture.send(request + "&check=2000").json["offset"].int == 1000 })
        try fixture.send(request + "&discard=true")
        #expect(try fixture.send(request + "&check=2000").json["offset"].int == 0)
        withExtendedLifetime(socket) {}
    }

    @Test func onlyUsableTypesAreAcceptedAndARefusalSaysWhy() throws {
        let fixture = try WebFixture()
        for name in ["a.FLAC", "a.m4b", "cover.jpg", "a.cue", "a.lrc", "a.m3u8", "a.en.vtt", "ParametricEQ.txt"] {
            #expect(try fixture.send("PUT music/New/" + name).status == 201, "\(name)")
        }
        let before = try fixture.files
        let reasons = [
            "a.zip": "Unpack", "a.m4p": "copy-protected", "a.heic": "JPEG", "a.flac.exe": "audio", "flac": "audio",
        ]
        for (name, reason) in reasons {
            let response = try fixture.send("PUT music/New/" + name)
            #expect(response.status == 415 && response.json["message"].string?.contains(reason) == true, "\(name)")
        }
        // A device without system slots refuses an update before its body is sent.
        #expect(try fixture.send("PUT update?check=1000").status == 422 && fixture.files == before)
    }
}
