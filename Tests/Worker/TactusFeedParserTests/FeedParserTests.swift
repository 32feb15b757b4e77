import FoundationEssentials
import TactusCore
import TactusFeedParser
import TactusFeedProtocol
import TactusMedia
import TestSupport
import Testing

struct FeedParserTests {
    private func parse(_ bytes: some Sequence<UInt8>) throws -> Feed {
        try FeedParser.parse(Array(bytes), from: "http://feeds.example/show/feed.xml")
    }

    private func parseEpisode(_ elements: String, url: String = "a.mp3") throws -> Feed.Episode {
        let xml = "<rss><channel><item>\(elements)<enclosure url=\"\(url)\"/></item></channel></rss>"
        return try #require(try parse(xml.utf8).episodes.first)
    }

    @Test func episodesWithOneGUIDKeepTheirIdentitiesWhenAnotherIsPublished() throws {
        func parseGUIDs(_ numbers: [Int]) throws -> [String] {
            let items = numbers.map { "<item><guid>show</guid><enclosure url=\"\($0).mp3\"/></item>" }
            return try parse("<rss><channel>\(items.joined())</channel></rss>".utf8).episodes.map(\.guid)
        }
        let guids = try parseGUIDs([3, 2, 2, 1])
        #expect(Set(guids).count == 3)
        #expect(try Array(guids.dropFirst()) == parseGUIDs([2, 1]))
    }

    /// The part of a corpus feed's expected result that Tactus stores.
    private struct Expected: Decodable {
        struct Episode: Decodable {
            struct Enclosure: Decodable { let url: String }
            let title: String
            let published: Int
            let totalTime: Double
            let enclosures: [Enclosure]
        }

        let title: String
        let coverUrl: String?
        let newUrl: String?
        let episodes: [Episode]
    }

    @Test(.enabled(if: Fixtures.hasCorpus, "the corpus is absent"))
    func eachCorpusFeedReadsAsItsPublisherExpects() throws {
        let directory = Fixtures.corpus / "feeds"
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        let names = try Files.list(directory).filter { $0.fileExtension == "rss" }.map(\.stem)
        #expect(names.count > 50)
        for name in names {
            let json = String(decoding: try Files.read(directory / name.appending(suffix: ".json")), as: UTF8.self)
            let expected = try decoder.decode(
                Expected.self, from: Data(json.replacing("file://", with: "http://").utf8))
            let feed = try FeedParser.parse(
                Files.read(directory / name.appending(suffix: ".rss")), from: "http://tests/data/\(name).rss")
            #expect(feed.title ?? name.description == expected.title, "\(name)")
            #expect(feed.imageURL == expected.coverUrl && feed.newURL == expected.newUrl, "\(name)")
            // The corpus drops an untitled episode that has several enclosures. Tactus keeps it.
            guard name != "no_title_multi_enclosure" else { continue }
            let playable = expected.episodes.filter { !$0.enclosures.isEmpty }
            #expect(feed.episodes.map(\.title) == playable.map(\.title), "\(name)")
            #expect(feed.episodes.map(\.audioURL) == playable.map(\.enclosures[0].url), "\(name)")
            #expect(feed.episodes.map { $0.published ?? 0 } == playable.map(\.published), "\(name)")
            #expect(feed.episodes.map { $0.duration ?? 0 } == playable.map(\.totalTime), "\(name)")
        }
    }

    @Test(arguments: [
        ("Tom & Jerry &amp; Co", "Tom & Jerry & Co"), ("a&nbsp;b &eacute;&#x2019;", "a\u{A0}b é’"),
        ("Q&amp;amp;A", "Q&A"), ("<![CDATA[R&B <live>]]>", "R&B <live>"), ("1 < 2", "1 < 2"),
        ("\n  two\r\n  lines\u{1B} ", "two lines"), ("&unknown; &#0;x", "&unknown; x"),
    ])
    func aDefectiveTitleIsRepaired(xml: String, expected: String) throws {
        #expect(try parseEpisode("<title>\(xml)</title>").title == expected)
    }

    @Test func aBareAmpersandInAURLIsKept() throws {
        #expect(
            try parseEpisode("", url: "http://a.example/a b.mp3?x=1&y=2&amp;copy=3").audioURL
                == "http://a.example/a%20b.mp3?x=1&y=2&copy=3")
    }

    @Test func eachEncodingReadsTheSame() throws {
        func makeFeed(_ encoding: String, title: [UInt8]) -> [UInt8] {
            Array("\n\n<?xml version=\"1.0\" encoding=\"\(encoding)\"?><rss><channel><title>".utf8) + title
                + "</title></channel></rss>\n<!-- cached -->junk".utf8
        }
        #expect(try parse(makeFeed("windows-1252", title: [0xE9, 0x92])).title == "é’")
        #expect(try parse(makeFeed("UTF-8", title: [0xE9, 0x92])).title == "é’")
        #expect(try parse(makeFeed("ISO-8859-1", title: Array("é’".utf8))).title == "é’")
        #expect(try parse(makeFeed("windows-1251", title: [0xDF])).title == "Я")
        let wide = String(decoding: makeFeed("UTF-16", title: Array("é’".utf8)), as: UTF8.self).utf16
        #expect(try parse([0xFF, 0xFE] + wide.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }).title == "é’")
    }

    @Test(arguments: [
        "Mon, 06 Jul 2020 04:00:00 GMT", "Tuesday, 6 July 2020 00:00 EDT", "mar., 06 Jul 20 09:30:00 +0530",
        "July 5, 2020 23:00:00 -05:00", "2020-07-06T06:00:00.250+02:00", "2020-07-06 04:00:00Z",
    ])
    func eachFormOfDateReadsTheSame(date: String) throws {
        #expect(try parseEpisode("<pubDate>\(date)</pubDate>").published == 1_594_008_000)
    }

    @Test(
        arguments: [
            ("3725", 3725), ("62:05", 3725), ("1:02:05.5", 3725.5), ("62 min", 3720), ("0", nil), ("1e999:", 1),
            ("soon", nil), ("99999999999", nil),
        ] as [(String, Double?)])
    func aDurationIsInSeconds(text: String, expected: Double?) throws {
        #expect(try parseEpisode("<itunes:duration>\(text)</itunes:duration>").duration == expected)
    }

    @Test func notesBecomePlainText() throws {
        let html = "<p>One &amp;amp; <b>two</b><br>three</p><script>x()</script><ul><li>a &lt; b</ul>"
        #expect(try parseEpisode("<description>\(html)</description>").notes == "One & two\nthree\na < b")
    }

    @Test func chaptersAreSortedWhateverTheirPrefix() throws {
        let episode = try parseEpisode(
            """
            <c:chapters xmlns:c="http://podlove.org/simple-chapters">
            <c:chapter start="01:30.5" title="B"/><c:chapter start="0" title="A"/><c:chapter title="C"/></c:chapters>
            """)
        #expect(episode.chapters == [Chapter(title: "A", start: 0), Chapter(title: "B", start: 90.5)])
    }

    @Test func onlyWebAudioIsAnEpisodeAndEachHasItsOwnGUID() throws {
        let urls = ["file:///etc/passwd", "ftp://a.example/a.mp3", "cover.jpg", "1.mp3", "2.mp3", "2.mp3"]
        let items = urls.map { "<item><guid>same</guid><enclosure url=\"\($0)\"/></item>" }.joined()
        let episodes = try parse("<rss><channel>\(items)</channel></rss>".utf8).episodes
        #expect(episodes.map(\.title) == ["1", "2"])
        #expect(Set(episodes.map(\.guid)).count == 2)
    }

    @Test func entitiesAreNotExpandedAndDepthIsLimited() throws {
        let declaration = #"<!DOCTYPE rss [<!ENTITY a SYSTEM "file:///etc/hostname"><!ENTITY b "xx">]>"#
        #expect(try parse("\(declaration)<rss><channel><title>&a;&b;</title></channel></rss>".utf8).title == "&a;&b;")
        #expect { try parse(("<rss>" + String(repeating: "<a>", count: 100)).utf8) } throws: {
            TactusError($0).code == .limitExceeded
        }
    }

    @Test(arguments: ["", "<html><body>Sign in</body></html>", "<rss><channel><item>", "{\"feed\": 1}"])
    func anotherDocumentIsAnError(text: String) {
        #expect { try parse(text.utf8) } throws: { TactusError($0).code == .invalidData }
    }
}
