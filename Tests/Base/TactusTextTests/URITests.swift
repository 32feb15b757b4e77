import TactusText
import Testing

@Suite struct URITests {
    @Test(arguments: [
        ("b c.mp3", "http://u:p@host/lists/b%20c.mp3"), ("../b%2F.mp3?x=1", "http://u:p@host/b%2F.mp3?x=1"),
        ("//other/b.mp3", "http://other/b.mp3"), ("/100%.mp3", "http://u:p@host/100%.mp3"),
    ])
    func aReferenceResolves(reference: String, expected: String) {
        #expect(URI.resolve(reference, relativeTo: "http://u:p@host/lists/a.m3u?key=a/b") == expected)
    }

    @Test(arguments: [
        ("https://HOST/b?c", true), ("http://host/a", false), ("https://host:8443/a", false),
        ("https://host@other/a", false), ("a", false),
    ])
    func originsCompareBySchemeHostAndPort(url: String, expected: Bool) {
        #expect(URI.haveSameOrigin(url, "https://host/a") == expected)
    }
}
