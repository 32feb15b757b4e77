import TactusCore
import TactusFeedParser

struct FeedTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        [
            """
            <?xml version="1.0" encoding="windows-1252"?><rss xmlns:i="http://www.itunes.com/dtds/podcast-1.0.dtd">
            <channel><title>A & B&nbsp;&#x41;</title><i:image href="a.jpg"/><!-- c --><item><guid>1</guid>
            <pubDate>Mon, 06 Jul 2020 04:00:00 -0500</pubDate><i:duration>1:02:03.5</i:duration>
            <description><p>One<br><script>x</script></description><enclosure url="a.mp3" type="audio/mpeg"/>
            <psc:chapters><psc:chapter start="1:00" title="C"/></psc:chapters></item></channel></rss>
            """,
            """
            <feed xmlns="http://www.w3.org/2005/Atom" xml:base="http://b.example/"><entry><title type="html">
            <![CDATA[<b>A</b>]]></title><published>2020-07-06T04:00:00Z</published>
            <link rel="enclosure" href="a.ogg"/></entry></feed>
            """,
        ].map { Array($0.utf8) }
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let feed = try? FeedParser.parse(input, from: "http://a.example/feed") else { return false }
        for episode in feed.episodes {
            try require(episode.audioURL.lowercased().hasPrefix("http"), "an episode's audio is on the web")
            try require(episode.duration?.isFinite != false, "a duration is finite")
        }
        return true
    }
}
