import TactusCore
import Testing

@Suite struct URLRedactionTests {
    @Test(arguments: [
        ("http://me:secret@host/live", "http://***@host/live"),
        ("https://secret@host:8443", "https://***@host:8443"),
        ("http://me:se@cret@host/a@b", "http://***@host/a@b"),
        ("http://me:open secret@host/a", "http://***@host/a"),
        ("http://me:se/c?r#et@host/a", "http://***@host/a"),
        ("http://me:secret@[::1]:80/a", "http://***@[::1]:80/a"),
        ("http://me:secr", "http://***"),
        ("rtsp://me:secret@host/a", "rtsp://***@host/a"),
        ("http://host/a?format=mp3&Token=secret&x=secret", "http://host/a?format=mp3&Token=***&x=***"),
        ("http://host/a?name=a b&key=se cret", "http://host/a?name=a b&key=***"),
        ("http://host/a?secret", "http://host/a?***"),
        ("http://host/a?c2VjcmV0c2VjcmV0Cg==", "http://host/a?***"),
        (
            "http://host/a?id=s24939&stationId=1234&stream_id=f3a9c07d",
            "http://host/a?id=s24939&stationId=1234&stream_id=***"
        ),
        ("http://host/a?pin=1234", "http://host/a?pin=***"),
        ("http://host/a?type=mp3;key=secret", "http://host/a?type=***"),
        ("http://host/a;jsessionid=secret?t=secret#key=secret", "http://host/a;jsessionid=***?t=***#key=***"),
        ("http://host/a?stream=http://me:secret@other/", "http://host/a?stream=***"),
        ("http://proxy/http://me:secret@host/a", "http://proxy/http://***@host/a"),
    ])
    func credentialsAreMasked(url: String, expected: String) {
        #expect(Path(url).redacted.description == expected)
        #expect(url.redacted == expected && expected.redacted == expected)
        #expect("cannot play \(Path(url)): 404".redactingURLs == "cannot play \(expected): 404")
        #expect(Path(expected).isRedacted && !Path(url).isRedacted)
    }

    @Test(arguments: [
        "http://host:8000/;stream.mp3", "http://[::1]:8000/a?sid=1&format=aac#Jazz", "nfs://host:/export",
        "https://host/@user/episode.mp3", "/music/Who?key=value", "/music/http://me:x@host", "", "http://",
    ])
    func otherPathsAreUnchanged(text: String) { #expect(Path(text).redacted == Path(text)) }

    @Test func errorsAndTheLogAreRedacted() {
        let message = "'http://me:secret@host/a' and https://host/b?key=secret, both failed"
        let expected = "'http://***@host/a' and https://host/b?key=***, both failed"
        #expect(TactusError("\(message)").description == expected)
        Log.info(message)
        #expect(Log.recent.contains { $0.message == expected })
    }

    @Test func onlyAUniqueOriginalIsFound() throws {
        let urls: [Path] = ["http://a:1@host/x", "http://b:2@host/x", "http://a:1@host/y", "http://a:1@host/y"]
        #expect(try Path("http://***@host/y").findOriginal(among: urls) == urls[2])
        for url: Path in ["http://***@host/x", "http://***@host/z"] {
            #expect(throws: TactusError.self) { try url.findOriginal(among: urls) }
        }
    }
}
